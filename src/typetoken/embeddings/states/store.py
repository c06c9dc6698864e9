"""The states of every occurrence that was ever encoded, in large parts that never change.

A part is two files. `<name>.states` holds rows of (planes, width) numbers, one row per piece.
`<name>.arrow` lists its occurrences and is written last, so a part is whole once that exists.
Names are random: any number of jobs can write at once, without locks.
"""

import os
import re
import time
import uuid
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from pydantic import BaseModel

from typetoken.core.errors import DamagedFileError
from typetoken.core.process import library_versions
from typetoken.files import records
from typetoken.files.arrow import read_facts, read_table, write_table
from typetoken.files.atomic import atomic
from typetoken.files.workspace import Workspace

ENTRY = np.dtype([("id", "u8"), ("row", "i8"), ("pieces", "i4"), ("crc", "u4"), ("part", "i4")])
PART_COLUMNS = ("id", "row", "pieces", "crc")

PART_BYTES = 2_000_000_000
# The most work that a killed job can lose.
PART_SECONDS = float(os.environ.get("TYPETOKEN_PART_SECONDS", 60))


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


class PartWriter:
    def __init__(self, store: Store, libraries: dict[str, str] | None = None) -> None:
        """`libraries` are the releases that computed the states; by default this process's."""
        self._store = store
        releases = library_versions() if libraries is None else libraries
        self._facts = {"store": store.model_dump(), "libraries": releases}
        self._file: BinaryIO | None = None
        self._entries: list[tuple[int, int, int, int, int]] = []
        self._name, self._rows, self._opened = "", 0, 0.0
        self._intact = True

    def add(self, occurrences: Sequence[tuple[int, int]], rows: np.ndarray) -> None:
        """Occurrences as id and number of pieces, and their pieces as one row of bytes each."""
        if not occurrences or not self._intact:
            return
        self._intact = False  # until this call ends: a failed write leaves the part unusable
        if self._file is None:
            self._store.folder.mkdir(parents=True, exist_ok=True)
            self._name, self._rows, self._opened = uuid.uuid4().hex, 0, time.monotonic()
            self._file = self._store.data(self._name).open("xb")
        self._file.write(rows.data)
        row = 0
        for occurrence, pieces in occurrences:
            crc = zlib.crc32(rows[row : row + pieces].data)
            self._entries.append((occurrence, self._rows + row, pieces, crc, 0))
            row += pieces
        self._rows += row
        full = self._rows * self._store.row_bytes >= PART_BYTES
        if full or time.monotonic() - self._opened >= PART_SECONDS:
            self._seal(self._file)
        self._intact = True

    def _seal(self, file: BinaryIO) -> None:
        file.flush()
        os.fsync(file.fileno())
        file.close()
        entries = np.array(self._entries, ENTRY)
        columns = {name: np.ascontiguousarray(entries[name]) for name in PART_COLUMNS}
        with atomic(self._store.listing(self._name)) as draft:
            write_table(draft, "part", columns, **self._facts)
        self._file, self._entries = None, []
        for path in (self._store.data(self._name), self._store.listing(self._name)):
            records.register(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Keep what is done, also when the job is being cancelled."""
        try:
            if self._file is not None and self._intact:
                self._seal(self._file)
        finally:
            if self._file is not None:
                self._store.data(self._name).unlink(missing_ok=True)
