"""The step that downloads an encoder, or looks into its folder, and writes its card."""

from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.families import FAMILIES, Card, family_in, has_safetensors
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.sources.locate import Locator


def fetch_encoder(
    card: Path, model: str, revision: str | None, content: str, allow_pickle: bool = False
) -> None:
    write_stored(card, fetched(model, revision, content, allow_pickle).model_dump())


def fetched(model: str, revision: str | None, content: str, allow_pickle: bool) -> Card:
    """The encoder's card. `content` is a local folder's hash, or empty for the hub."""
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
