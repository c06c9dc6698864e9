"""The step that downloads an encoder, or looks into its folder, and writes its card."""

from contextlib import suppress
from pathlib import Path

from typetoken.config.encoders import SENSE_ENCODER
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.embeddings.encoders.adapters import (
    DESCRIPTION,
    Adapter,
    adapter_revision,
    is_adapter,
    local_folder,
)
from typetoken.embeddings.encoders.families import (
    FAMILIES,
    TUNED,
    Card,
    family_in,
    has_safetensors,
    has_tokenizer,
)
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.sources.locate import Located, Locator


def fetch_encoder(
    card: Path, model: str, revision: str | None, content: str, allow_pickle: bool = False
) -> None:
    write_stored(card, fetched(model, revision, content, allow_pickle).model_dump())


def fetched_now(model: str, revision: str | None = None, allow_pickle: bool = False) -> Card:
    """Outside a run. What the hub's cache has is taken from there, which needs no network."""
    if model != SENSE_ENCODER and (folder := local_folder(model)).is_dir():
        return fetched(str(folder), revision, local_source(model, "encoder").identity, allow_pickle)
    if cached := _cached(model, revision):
        card = fetched(str(cached), None, cached.name, allow_pickle)
        return card.model_copy(update={"model": model})
    return fetched(model, revision, "", allow_pickle)


def local_source(model: str, config_key: str, locator: Locator | None = None) -> Located:
    """A folder with the hash of the files that matter."""
    patterns = FAMILIES[family_in(folder := Path(model).expanduser())].files_in(folder)
    return (locator or Locator()).locate_folder(model, config_key, patterns)


def _cached(model: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # no name on the hub
        needed = ("config.json", "model.safetensors")
        paths = [try_to_load_from_cache(model, name, revision=revision) for name in needed]
        if all(isinstance(path, str) for path in paths):
            folder = Path(str(paths[0])).parent
            return folder if has_tokenizer(folder) else None
    return None


def fetched(model: str, revision: str | None, content: str, allow_pickle: bool) -> Card:
    """The encoder's card. `content` is a local folder's hash, or empty for the hub."""
    if is_adapter(folder := local_folder(model)):
        return _with_base(model, folder)
    folder = Path(model) if content else _download(model, revision, FAMILIES["transformers"].files)
    family = FAMILIES[reader := family_in(folder)]
    if family.pickles and not has_safetensors(folder):
        if not allow_pickle:
            raise InputError(
                f"The encoder {model} has no .safetensors weights. If it has a pytorch_model.bin "
                "from a source that you trust, set 'allow_pickle: true'."
            )
        folder = folder if content else _download(model, folder.name, family.pickles)
        if not any(any(folder.glob(pattern)) for pattern in family.pickles):
            raise InputError(f"The encoder {model} has no weights. Get the whole folder again.")
    return Card(
        model=model,
        folder=str(folder),
        revision=content or folder.name,
        reader=reader,
        **family.describe(folder, model),
    )


def _with_base(model: str, folder: Path) -> Card:
    adapter = Adapter.read(folder / DESCRIPTION)
    base, commit = adapter.base, adapter.revision
    if not (Path(base).is_dir() or _cached(base, commit)):
        size = " of 1.1 GB" if model == SENSE_ENCODER else ""
        log.warning(f"{model} builds on {base}, a download{size} from the model hub.")
    own = {"model": model, "revision": adapter_revision(folder), "reader": TUNED}
    return fetched_now(base, commit).model_copy(update=own)


def is_fetched(
    card: Path, model: str, revision: str | None, content: str, allow_pickle: bool = False
) -> bool:
    """Whether another release's card still holds. Its `revision` keeps its states in use.

    0.2.0 hashed every file of a local folder, and misread some families.
    """
    old = Card.read(card)
    folder = Path(old.folder)
    # If the hub's cache was emptied, only a reader that the card itself states can be trusted.
    reader = family_in(folder) if folder.is_dir() else read_stored(card).get("reader")
    if old.model != model or reader != old.reader:
        return False
    if content:
        return old.revision in (content, Locator().locate_folder(model, model).identity)
    named = folder.parents[1] / "refs" / (revision or "")
    commit = named.read_text() if named.is_file() else revision
    return old.revision.startswith(commit or "")


def _download(model: str, revision: str | None, files: tuple[str, ...]) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    try:
        # A mirror's index may name another commit than the one whose files it holds.
        commit = Path(hf_hub_download(model, "config.json", revision=revision)).parent.name
        folder = snapshot_download(
            model, revision=commit, allow_patterns=list(files), ignore_patterns="*/*"
        )
        return Path(folder)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        if isinstance(error, OSError) and error.errno:
            raise
        raise InputError(
            f"The encoder '{model}' is no folder here and cannot be fetched from the model hub "
            f"({type(error).__name__}). Check its name and the connection; for a gated model, "
            "run 'hf auth login'."
        ) from None
