"""An adapter's folder: the few weights that tune a base encoder for senses, and what they fit."""

from pathlib import Path

from typetoken.config.encoders import SENSE_ENCODER
from typetoken.core.errors import InputError
from typetoken.core.hashing import file_sha256, fingerprint
from typetoken.files.versioned_json import Stored

DESCRIPTION, WEIGHTS = ADAPTER_FILES = "adapter.json", "adapter.safetensors"
_BUILT_IN = Path(__file__).with_name("senses")


class Adapter(Stored):
    base: str  # a name on the hub, or a folder
    revision: str  # the base's
    summed: int  # the top layers, whose sum its head reads


def local_folder(model: str) -> Path:
    """Where an encoder would lie if it is no name on the hub."""
    if model != SENSE_ENCODER and model.startswith("builtin:"):
        raise InputError(f"There is no encoder '{model}'. The built-in one is {SENSE_ENCODER}.")
    return _BUILT_IN if model == SENSE_ENCODER else Path(model).expanduser()


def is_adapter(folder: Path) -> bool:
    return (folder / DESCRIPTION).is_file()


def adapter_revision(folder: Path) -> str:
    """It stands for the base too, which the description names."""
    if missing := [name for name in ADAPTER_FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder} has no {missing[0]}. Get the whole folder again.")
    return fingerprint([file_sha256(folder / name) for name in ADAPTER_FILES])
