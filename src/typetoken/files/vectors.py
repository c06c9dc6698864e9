"""Reading the word2vec binary format: only the rows that are asked for, found by an index."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.core.errors import DamagedFileError
from typetoken.core.vectors import Vectors
from typetoken.files.arrow import read_batches, read_facts, table_writer

# In the file's order: each word, and where its numbers start.
INDEX = pa.schema([("word", pa.large_string()), ("offset", pa.int64())])
INDEX_ROWS = 1 << 18  # in a batch
READ_BYTES = 1 << 20


class VectorFile:
    """Random access to a word2vec file. Without a matching index, each search scans it."""

    def __init__(self, path: Path, index: Path | None = None) -> None:
        self.path = path
        with path.open("rb") as file:
            try:
                self.count, self.size = map(int, file.readline(100).split())
            except ValueError:
                raise DamagedFileError(path, "its first line is not a count and a size") from None
            self._start = file.tell()
        fits = index and index.exists() and read_facts(index, "offsets")["of"] == self._signature
        self._index = index if fits else None

    def words(self) -> Iterator[str]:
        for batch in self._batches():
            yield from batch["word"].to_pylist()

    def offsets(self, words: Sequence[str]) -> np.ndarray:
        """Where each word's numbers start, or -1."""
        wanted = pa.array(words, pa.large_string()).dictionary_encode()
        offsets = np.full(len(wanted.dictionary), -1)
        for batch in self._batches():
            positions = pc.index_in(batch["word"], wanted.dictionary)
            offsets[positions.drop_null()] = batch["offset"].filter(positions.is_valid())
        return offsets[wanted.indices]

    def known(self, words: Iterable[str]) -> list[str]:
        """Those of the words that the file has, in its order."""
        return self._in_file_order(words)[0]

    def rows(self, offsets: np.ndarray) -> np.ndarray:
        """The vectors at these offsets. Those that lie close together are read at once."""
        width = 4 * self.size
        rows, order = np.empty((len(offsets), width), np.uint8), np.argsort(offsets)
        cuts = np.flatnonzero(np.diff(offsets[order] // READ_BYTES)) + 1
        with self.path.open("rb", buffering=0) as file:
            for group in np.split(order, cuts) if len(order) else ():
                starts = offsets[group] - offsets[group[0]]
                data = os.pread(file.fileno(), starts[-1] + width, offsets[group[0]])
                at_each_byte = np.ndarray((starts[-1] + 1, width), np.uint8, data, strides=(1, 1))
                rows[group] = at_each_byte[starts]
        return rows.view("<f4")

    def read(self, wanted: Iterable[str] | None = None) -> Vectors:
        """The vectors of those wanted words that the file has, or all, in its order."""
        words, offsets = self._in_file_order(self.words() if wanted is None else wanted)
        return Vectors(words, self.rows(offsets))

    def write_index(self, index: Path) -> None:
        with table_writer(index, "offsets", INDEX, of=self._signature) as writer:
            for batch in self._scan():
                writer.write_batch(batch)

    @cached_property
    def _signature(self) -> str:
        """Tells this file from another model's, without reading it all."""
        length = self.path.stat().st_size
        with self.path.open("rb") as file:
            ends = [os.pread(file.fileno(), 65536, at) for at in (0, max(length - 65536, 0))]
        return f"{length}-{hashlib.sha256(b''.join(ends)).hexdigest()[:12]}"

    def _in_file_order(self, wanted: Iterable[str]) -> tuple[list[str], np.ndarray]:
        words = list(wanted)
        offsets, positions = np.unique(self.offsets(words), return_index=True)
        return [words[index] for index in positions[offsets >= 0].tolist()], offsets[offsets >= 0]

    def _batches(self) -> Iterator[pa.RecordBatch]:
        return read_batches(self._index, "offsets") if self._index else self._scan()

    def _scan(self) -> Iterator[pa.RecordBatch]:
        width, missing = 4 * self.size, self.count
        row = re.compile(rb"([^ ]*+) .{%d}" % width, re.DOTALL)
        keys: list[bytes] = []
        first = position = self._start
        with self.path.open("rb", buffering=0) as file:
            while more := row.findall(os.pread(file.fileno(), READ_BYTES + width, position)):
                keys += more
                missing -= len(more)
                position += sum(map(len, more)) + len(more) * (1 + width)
                if len(keys) >= INDEX_ROWS:
                    yield self._index_batch(keys, first)
                    keys, first = [], position
        if missing:
            raise DamagedFileError(self.path, "it has fewer words than its first line says")
        yield self._index_batch(keys, first)

    def _index_batch(self, keys: list[bytes], start: int) -> pa.RecordBatch:
        """Each key is all that stands before a row's space, with the last row's line feed."""
        try:
            words = pa.array(keys, pa.large_binary()).cast(pa.large_string())
        except pa.ArrowInvalid:
            raise DamagedFileError(self.path, "one of its words is not UTF-8") from None
        lengths = pc.binary_length(words).to_numpy() + 1 + 4 * self.size
        offsets = start + np.cumsum(lengths) - 4 * self.size
        return pa.record_batch([pc.ascii_ltrim(words, "\n"), offsets], schema=INDEX)


def index_vectors(vectors: Path, offsets: Path) -> None:
    """The step that reads a model once, so that no later one has to."""
    VectorFile(vectors).write_index(offsets)


def read_vectors(path: Path, wanted: Collection[str] | None = None) -> Vectors:
    return VectorFile(path).read(wanted)
