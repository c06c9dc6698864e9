"""The states of every occurrence that was ever encoded, in large parts that never change.

A part is two files. `<name>.states` holds rows of (planes, width) numbers, one row per piece.
`<name>.arrow` lists its occurrences and is written last, so a part is whole once that exists.
Names are random: any number of jobs can write at once, without locks.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from typetoken.core.errors import DamagedFileError
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.workspace import Workspace

ENTRY = np.dtype([("id", "u8"), ("row", "i8"), ("pieces", "i4"), ("crc", "u4"), ("part", "i4")])
PART_COLUMNS = ("id", "row", "pieces", "crc")


def parts_in(folder: Path, suffix: str) -> list[str]:
    return sorted(p.stem for p in folder.glob(f"*{suffix}") if re.fullmatch("[0-9a-f]{32}", p.stem))


@dataclass(frozen=True)
class StoreContents:
    parts: list[str]
    entries: np.ndarray  # of ENTRY
    ids: np.ndarray  # the entries' ids, ascending

    def find(self, ids: np.ndarray) -> np.ndarray:
        """The entry of each occurrence, or -1."""
        if not len(self.ids):
            return np.full(len(ids), -1)
        positions = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return np.where(self.ids[positions] == ids, positions, -1)


class Store(BaseModel):
    key: str  # stands for the weights, the precision, the planes and the forward pass's version
    precision: str
    planes: list[str]
    depth: int
    width: int

    @property
    def folder(self) -> Path:
        return Path(Workspace.STORES, self.key)

    @property
    def row_bytes(self) -> int:
        return len(self.planes) * self.width * (4 if self.precision == "float32" else 2)

    def data(self, part: str) -> Path:
        return self.folder / f"{part}.states"

    def listing(self, part: str) -> Path:
        return self.folder / f"{part}.arrow"

    def libraries(self, part: str) -> dict[str, str]:
        """The releases that computed a part's states. Parts written by 0.2.0 do not say."""
        return read_facts(self.listing(part), "part").get("libraries", {})

    def contents(self) -> StoreContents:
        names = parts_in(self.folder, ".arrow")
        parts = [name for name in names if self.data(name).exists()]
        listed = [self.entries(part, number) for number, part in enumerate(parts)]
        entries = np.concatenate([np.empty(0, ENTRY), *listed])
        entries = entries[np.argsort(entries["id"], kind="stable")]
        return StoreContents(parts, entries, np.ascontiguousarray(entries["id"]))

    def entries(self, part: str, number: int = 0) -> np.ndarray:
        table = read_table(self.listing(part), "part")
        entries = np.full(len(table), number, ENTRY)
        for column in PART_COLUMNS:
            entries[column] = table[column].to_numpy()
        expected = int(entries["pieces"].sum()) * self.row_bytes
        if (size := self.data(part).stat().st_size) != expected:
            raise DamagedFileError(self.data(part), f"it has {size:,} bytes, not {expected:,}")
        return entries
