"""Saves a training's arrays in its job's folder, and restores them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from typetoken.files import records
from typetoken.files.arrays import read_arrays, write_arrays
from typetoken.files.atomic import atomic, remove_drafts
from typetoken.files.saved import STATE

_KIND = "saved state"


def save_state(folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with atomic(folder / STATE, records.is_recorded) as draft:
        write_arrays(draft, _KIND, arrays)
    records.register(folder / STATE)


def restore_state(folder: Path, arrays: Mapping[str, np.ndarray]) -> bool:
    """Fills the arrays, if a state was saved. Any other file in its place is refused."""
    remove_drafts(folder / STATE)
    if exists := (folder / STATE).exists():
        read_arrays(folder / STATE, _KIND, arrays)
        records.register(folder / STATE)  # in case that the job was killed just before that
    return exists
