"""An encoder's card, and the families of encoders, each recognised by its folder without torch."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.adapters import DESCRIPTION, is_adapter
from typetoken.files.older_releases import upgrade_card
from typetoken.files.versioned_json import read_stored

_TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
TUNED = "tuned for senses"
MARKS = ("<t>", "</t>")
# Nothing but their names tells them from XLM-R.
_TRAINED_WITH_MARKS = re.compile("xl[-_]?(lexeme|durel)", re.I)
MIN_INT8_WIDTH = 256  # a narrower encoder spends its time between the products
# Their convolutions or transforms read the padding, whatever the attention mask says.
_READ_PADDING = ("convbert", "fnet", "funnel", "mobilebert", "nystromformer", "yoso")


class Card(BaseModel):
    """What the study needs to know about a fetched encoder."""

    model: str
    folder: str  # of an adapter, its base's
    revision: str  # the hub's commit, or a hash of a local folder's files
    family: str  # as the model calls its architecture
    depth: int
    width: int
    reader: str  # its entry in FAMILIES

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**upgrade_card(read_stored(path)))

    @property
    def is_tuned(self) -> bool:
        """Whether its distances mean the same for all words."""
        return self.reader == TUNED


def read_json_settings(path: Path) -> dict[str, Any]:
    """A JSON file's content, or nothing if there is no such file."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Get it again.") from None


def elmo_files(folder: Path) -> tuple[Path, Path]:
    """ELMo's options and weights, under their published names or shorter ones."""
    options, weights = sorted(folder.glob("*options.json")), sorted(folder.glob("*.hdf5"))
    weights = [path for path in weights if "weights" in path.name] or weights
    if len(options) != 1 or len(weights) != 1:
        raise InputError(f"{folder} must hold one options.json and one weights.hdf5 of ELMo.")
    return options[0], weights[0]


def describe_elmo(folder: Path, model: str) -> dict[str, Any]:
    options = elmo_files(folder)[0]
    try:
        lstm = json.loads(options.read_bytes())["lstm"]
        return {"family": "elmo", "depth": lstm["n_layers"], "width": 2 * lstm["projection_dim"]}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{options} does not hold ELMo's options ({error}). Get it again."
        ) from None


def architecture(folder: Path) -> str | None:
    config = read_json_settings(folder / "config.json")
    # Older checkpoints, GBERT among them, have no model_type.
    is_bert = re.match(r"Bert(For|Model)", "".join(config.get("architectures") or ()))
    return config.get("model_type") or ("bert" if is_bert else None)


def has_custom_tokenizer(folder: Path) -> bool:
    """Whether it is a BERT whose text BERT's usual tokenizer would split otherwise."""
    if architecture(folder) != "bert":
        return False
    tokenizer_config = read_json_settings(folder / "tokenizer_config.json")
    if not (tokenizer := read_json_settings(folder / "tokenizer.json")):
        named = tokenizer_config.get("tokenizer_class", "BertTok")
        return not named.startswith(("BertTok", "Electra", "DistilBert"))
    if tokenizer["model"].get("type", "WordPiece") != "WordPiece":
        return True
    if (folder / "vocab.txt").exists():
        return False
    normalizer, splitter = tokenizer.get("normalizer") or {}, tokenizer.get("pre_tokenizer") or {}
    usual = ("BertNormalizer", tokenizer_config.get("do_lower_case", True), "BertPreTokenizer")
    return (normalizer.get("type"), normalizer.get("lowercase"), splitter.get("type")) != usual


def has_marks(folder: Path) -> bool:
    """Whether its tokenizer was given marks for a target. Added tokens come first in the files."""
    heads = b""
    for path in folder.glob("*token*.json"):
        with path.open("rb") as file:
            heads += file.read(100_000)
    return all(f'"{mark}"'.encode() in heads for mark in MARKS)


def is_bert_like(folder: Path) -> bool:
    config = read_json_settings(folder / "config.json")
    return (
        architecture(folder) in ("bert", "roberta", "xlm-roberta", "camembert")
        and config.get("hidden_act", "gelu") == "gelu"
        and not config.get("is_decoder")
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def gains_from_int8(card: Card) -> bool:
    return card.width >= MIN_INT8_WIDTH and is_bert_like(Path(card.folder))


def has_safetensors(folder: Path) -> bool:
    return any(folder.glob("*.safetensors"))


def has_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES)


def describe_transformer(folder: Path, model: str) -> dict[str, Any]:
    if not (config := read_json_settings(folder / "config.json")):
        raise InputError(f"The encoder {model} has no config.json. Get the whole folder again.")
    if not (family := architecture(folder)):
        raise InputError(f"config.json of the encoder {model} has no 'model_type'. Add it.")
    if config.get("is_encoder_decoder") or config.keys() & {"decoder_layers", "num_decoder_layers"}:
        raise InputError(
            f"The encoder {model} is a model with a decoder ({family}), which typetoken does not "
            "read. Choose one like BERT."
        )
    if family == "xmod" and not config.get("default_language"):
        raise InputError(
            f"The encoder {model} must be told its language. In a local copy's config.json, set "
            "'default_language' to one of its 'languages', and name that folder."
        )
    if not has_tokenizer(folder):
        raise InputError(
            f"The encoder {model} has no tokenizer of word pieces, such as a tokenizer.json or "
            "vocab.txt. Save its tokenizer beside it, or choose another."
        )
    if _TRAINED_WITH_MARKS.search(Path(model).name) and not has_marks(folder):
        raise InputError(
            f"The encoder {model} reads its target between {' and '.join(MARKS)}, but its "
            "tokenizer lacks these marks. Save the tokenizer that it was trained with beside it."
        )
    return {
        "family": family,
        "depth": _first_present(config, model, "num_hidden_layers", "n_layers", "n_layer"),
        "width": _first_present(config, model, "hidden_size", "dim", "d_model", "n_embd"),
    }


def _first_present(config: dict[str, Any], model: str, *keys: str) -> int:
    for key in keys:
        if key in config:
            return int(config[key])
    raise InputError(f"config.json of the encoder {model} has no '{keys[0]}'. Add it.")


@dataclass(frozen=True)
class Family:
    fits: Callable[[Path], bool]
    describe: Callable[[Path, str], dict[str, Any]]
    opener: str
    files: tuple[str, ...]  # patterns of all that its states depend on
    libraries: tuple[str, ...]
    forward_version: str  # stored states stay valid for as long as it does
    least_work: float = 0  # on a piece, as a share of base BERT's, whatever its depth and width
    pickles: tuple[str, ...] = ()  # patterns of the weights, where there are no safetensors
    pools: bool = False  # one vector stands for every layer

    def files_in(self, folder: Path) -> tuple[str, ...]:
        return self.files if has_safetensors(folder) else self.files + self.pickles


TRANSFORMERS = Family(
    fits=lambda folder: True,
    describe=describe_transformer,
    opener="typetoken.embeddings.encoders.transformer:open_transformer",
    files=(
        "config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.safetensors",
        "*.safetensors.index.json",
    ),
    libraries=("transformers", "torch"),
    forward_version="f992b2bed377",
    pickles=("pytorch_model*.bin", "pytorch_model.bin.index.json"),
)  # fmt: skip

FAMILIES = {
    TUNED: replace(
        TRANSFORMERS,
        fits=is_adapter,
        opener="typetoken.embeddings.encoders.tuned:open_tuned",
        files=(*TRANSFORMERS.files, DESCRIPTION),
        forward_version="tuned 1",
        pools=True,
    ),
    "elmo": Family(
        fits=lambda folder: any(folder.glob("*options.json")),
        describe=describe_elmo,
        opener="typetoken.embeddings.encoders.elmo:open_elmo",
        files=("*options.json", "*.hdf5"),
        libraries=("torch",),
        forward_version="f992b2bed377",
        least_work=1,
    ),
    "marks its target": replace(
        TRANSFORMERS,
        fits=has_marks,
        opener="typetoken.embeddings.encoders.marked:open_marked",
        forward_version="marked 1",
        pools=True,
    ),
    "own tokenizer": replace(TRANSFORMERS, fits=has_custom_tokenizer, forward_version="2"),
    "reads padding": replace(
        TRANSFORMERS, fits=lambda f: architecture(f) in _READ_PADDING, forward_version="2"
    ),
    "transformers": TRANSFORMERS,
}


def family_in(folder: Path) -> str:
    return next(name for name, family in FAMILIES.items() if family.fits(folder))
