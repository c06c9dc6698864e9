"""The states of every occurrence that was ever encoded, in large parts that never change.

A part is two files. `<name>.states` holds rows of (planes, width) numbers, one row per piece.
`<name>.arrow` lists its occurrences and is written last, so a part is whole once that exists.
Names are random: any number of jobs can write at once, without locks.
A sample's index says where in the parts each word's states lie.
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
import pyarrow as pa
from pydantic import BaseModel

from typetoken.core.errors import DamagedFileError, InputError
from typetoken.core.process import library_versions
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.files import records
from typetoken.files.arrow import read_facts, read_table, write_table
from typetoken.files.atomic import atomic
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.files.workspace import Workspace

ENTRY = np.dtype([("id", "u8"), ("row", "i8"), ("pieces", "i4"), ("crc", "u4"), ("part", "i4")])
PART_COLUMNS = ("id", "row", "pieces", "crc")
INDEX_COLUMNS = ("part", "row", "pieces", "crc")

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
    key: str  # stands for the weights, the forward pass's version, precision, planes and reach
    precision: str
    planes: list[str]
    depth: int
    width: int
    reach: int | None = None  # the words read on each side, unless sentences are read whole
    pooled: bool = False  # all planes are equal
    tuned: bool = False  # for senses

    @property
    def written_planes(self) -> list[str]:
        return self.planes[:1] if self.pooled else self.planes

    @property
    def folder(self) -> Path:
        return Path(Workspace.STORES, self.key)

    @property
    def row_bytes(self) -> int:
        return len(self.written_planes) * self.width * (2 if "16" in self.precision else 4)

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
        self._facts = {"store": store.model_dump(exclude_unset=True), "libraries": releases}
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


def write_index(sample: Path, plan: Path, index_file: Path, summary: Path) -> list[Path]:
    """The step that looks up every sampled occurrence, once the extraction is done."""
    store, sampled = Store(**read_stored(plan)["store"]), Sample.read(sample)
    contents = store.contents()
    positions = contents.find(sampled.ids)
    if (positions < 0).any():
        records.forget(plan)
        plan.unlink()
        raise InputError(f"States have gone missing from {store.folder}. Run again to encode them.")
    entries = contents.entries[positions]
    known = entries["pieces"] > 0
    entries = entries[known]
    words, sizes = np.unique(sampled.owners[known], return_counts=True)
    used, entries["part"] = np.unique(entries["part"], return_inverse=True)
    bounds = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    columns = {"word": pa.array([sampled.words[word] for word in words], pa.string())}
    for name in INDEX_COLUMNS:
        columns[name] = pa.ListArray.from_arrays(bounds, np.ascontiguousarray(entries[name]))
    occurring = int(np.count_nonzero(np.diff(sampled.bounds)))
    counts = {
        "words": len(sampled.words),
        "absent": len(sampled.words) - occurring,
        "unknown": occurring - len(words),
        "occurrences": len(entries),
    }
    parts = [contents.parts[part] for part in used]
    write_table(index_file, "index", columns, store=store.model_dump(), parts=parts)
    libraries = sorted({release for part in parts for release in store.libraries(part).items()})
    facts = {"store": store.key, "precision": store.precision, "libraries": libraries}
    write_stored(summary, facts | counts)
    return [path for part in parts for path in (store.data(part), store.listing(part))]


class WordStates:
    """Reads one word's states at a time."""

    def __init__(self, index: Path) -> None:
        facts, table = read_facts(index, "index"), read_table(index, "index")
        self.store = Store(**facts["store"])
        self.words: list[str] = table["word"].to_pylist()
        self._number = {word: number for number, word in enumerate(self.words)}
        self._paths = [str(self.store.data(part)) for part in facts["parts"]]
        lists = [table[name].combine_chunks() for name in INDEX_COLUMNS]
        self._bounds = lists[0].offsets.to_numpy()
        self._columns = [column.values.to_numpy() for column in lists]

    def __call__(self, word: str) -> tuple[np.ndarray, np.ndarray]:
        """The states as (all pieces, planes, width), and where each occurrence's pieces begin."""
        number = self._number[word]
        return self.read(slice(self._bounds[number], self._bounds[number + 1]))

    def read(self, occurrences: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """The states and bounds of any occurrences, by their positions in the index."""
        columns = (column[occurrences] for column in self._columns)
        return read_states(self.store, self._paths, *columns)


def read_states(
    store: Store, paths: Sequence[str], *columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`columns` are the `INDEX_COLUMNS` of some occurrences, and `paths` are by part."""
    parts, rows, pieces, crcs = columns
    bounds = np.concatenate([[0], np.cumsum(pieces)])
    data = np.empty((bounds[-1], store.row_bytes), np.uint8)
    for part in np.unique(parts):
        with open(paths[part], "rb", buffering=0) as file:
            for i in np.flatnonzero(parts == part):
                target = data[bounds[i] : bounds[i + 1]].data
                size = os.preadv(file.fileno(), [target], int(rows[i]) * store.row_bytes)
                if size != target.nbytes or zlib.crc32(target) != crcs[i]:
                    raise DamagedFileError(paths[part], "its states fail their checksum")
    states = _as_float32(data, store.precision).reshape(len(data), -1, store.width)
    return states.repeat(len(store.planes), 1) if store.pooled else states, bounds


def _as_float32(data: np.ndarray, precision: str) -> np.ndarray:
    if precision == "bfloat16":  # the upper half of a float32
        return np.left_shift(data.view("<u2"), 16, dtype=np.uint32).view(np.float32)
    return data.view("f2" if precision == "float16" else "f4").astype(np.float32, copy=False)
