"""Where in the store each word's states lie."""

import os
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa

from typetoken.core.errors import DamagedFileError, InputError
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.embeddings.states.store import Store
from typetoken.files import records
from typetoken.files.arrow import read_facts, read_table, write_table
from typetoken.files.versioned_json import read_stored, write_stored

_COLUMNS = ("part", "row", "pieces", "crc")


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
    columns = {"word": pa.array([sampled.words[word] for word in words], pa.string())} | {
        name: pa.ListArray.from_arrays(bounds, np.ascontiguousarray(entries[name]))
        for name in _COLUMNS
    }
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
        self.rows_read = 0
        self._number = {word: number for number, word in enumerate(self.words)}
        self._paths = [str(self.store.data(part)) for part in facts["parts"]]
        lists = [table[name].combine_chunks() for name in _COLUMNS]
        self._bounds = lists[0].offsets.to_numpy()
        self._columns = [column.values.to_numpy() for column in lists]

    def __call__(self, word: str) -> tuple[np.ndarray, np.ndarray]:
        """The states as (all pieces, planes, width), and where each occurrence's pieces begin."""
        number = self._number[word]
        return self.read(slice(self._bounds[number], self._bounds[number + 1]))

    def read(self, occurrences: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """The states and bounds of any occurrences, by their positions in the index."""
        parts, rows, pieces, crcs = (column[occurrences] for column in self._columns)
        bounds = np.concatenate([[0], np.cumsum(pieces)])
        data = np.empty((bounds[-1], self.store.row_bytes), np.uint8)
        for part in np.unique(parts):
            with open(self._paths[part], "rb", buffering=0) as file:
                for i in np.flatnonzero(parts == part):
                    target = data[bounds[i] : bounds[i + 1]].data
                    size = os.preadv(file.fileno(), [target], int(rows[i]) * self.store.row_bytes)
                    if size != target.nbytes or zlib.crc32(target) != crcs[i]:
                        raise DamagedFileError(self._paths[part], "its states fail their checksum")
        self.rows_read += len(data)
        states = _as_float32(data, self.store.precision)
        return states.reshape(len(data), -1, self.store.width), bounds


def _as_float32(data: np.ndarray, precision: str) -> np.ndarray:
    if precision == "bfloat16":  # the upper half of a float32
        return np.left_shift(data.view("<u2"), 16, dtype=np.uint32).view(np.float32)
    return data.view(precision).astype(np.float32, copy=False)
