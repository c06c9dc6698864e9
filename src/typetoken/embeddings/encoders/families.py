"""The families of encoders. A folder belongs to the first that fits it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from typetoken.embeddings.encoders import folders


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

    def files_in(self, folder: Path) -> tuple[str, ...]:
        return self.files if folders.has_safetensors(folder) else self.files + self.pickles


TRANSFORMERS = Family(
    fits=lambda folder: True,
    describe=folders.describe_transformer,
    opener="typetoken.embeddings.encoders.transformer:open_transformer",
    files=(
        "config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.safetensors",
        "*.safetensors.index.json",
    ),
    libraries=("transformers", "torch"),
    forward_version="f992b2bed377",
    pickles=("pytorch_model*.bin", "pytorch_model.bin.index.json"),
)  # fmt: skip
# Their convolutions or transforms read the padding, whatever the attention mask says.
_READ_PADDING = ("convbert", "fnet", "funnel", "mobilebert", "nystromformer", "yoso")

FAMILIES = {
    "elmo": Family(
        fits=lambda folder: any(folder.glob("*options.json")),
        describe=folders.describe_elmo,
        opener="typetoken.embeddings.encoders.elmo:open_elmo",
        files=("*options.json", "*.hdf5"),
        libraries=("torch",),
        forward_version="f992b2bed377",
        least_work=1,
    ),
    "marks its target": replace(
        TRANSFORMERS,
        fits=folders.has_marks,
        opener="typetoken.embeddings.encoders.marked:open_marked",
        forward_version="marked 1",
    ),
    "own tokenizer": replace(TRANSFORMERS, fits=folders.has_custom_tokenizer, forward_version="2"),
    "reads padding": replace(
        TRANSFORMERS, fits=lambda f: folders.architecture(f) in _READ_PADDING, forward_version="2"
    ),
    "transformers": TRANSFORMERS,
}


def family_in(folder: Path) -> str:
    return next(name for name, family in FAMILIES.items() if family.fits(folder))
