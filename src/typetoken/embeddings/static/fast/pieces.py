"""The text in chunks for the threads, with the shards' numbers turned into the vocabulary's."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.embeddings.static.text import Sentences, line_bounds

CHUNK_WORDS = 10_000
MAX_KEPT_NUMBERS = 10_000_000  # of the first shards, whose words are looked up only once
_WORDS_AT_ONCE = 20_000  # as Python's strings


class Chunk(NamedTuple):
    epoch: int
    start: int  # the words before it in the text
    words: np.ndarray  # -1 for those without a vector
    sentences: np.ndarray  # bounds in `words`

    @property
    def end(self) -> int:
        return self.start + len(self.words)


class Chunks:
    def __init__(self, text: Sentences, vocabulary: Iterable[str]) -> None:
        self._text, self._row = text, {word: row for row, word in enumerate(vocabulary)}
        self._cached_rows: dict[int, np.ndarray] = {}
        self._cache_room = MAX_KEPT_NUMBERS

    def _rows(self, shard: int, types: pa.Array) -> np.ndarray:
        if shard in self._cached_rows:
            return self._cached_rows[shard]
        firsts = range(0, len(types), _WORDS_AT_ONCE)
        words = itertools.chain.from_iterable(
            types.slice(first, _WORDS_AT_ONCE).to_pylist() for first in firsts
        )
        rows = np.fromiter(map(self._row.get, words, itertools.repeat(-1)), np.int32, len(types))
        if len(rows) <= self._cache_room:
            self._cached_rows[shard], self._cache_room = rows, self._cache_room - len(rows)
        return rows

    def of_epoch(self, epoch: int, done: int) -> Iterator[Chunk]:
        """The epoch's chunks after its first `done` words."""
        shard, latest, rows, before = 0, None, None, 0
        for block, types in self._text:
            if types is not latest:
                shard, latest, rows = shard + 1, types, None
            bounds = line_bounds(block.offsets.to_numpy())
            numbers = block.values.to_numpy()
            firsts = np.flatnonzero(np.diff(bounds[:-1] // CHUNK_WORDS, prepend=-1))
            for first, last in itertools.pairwise([*firsts, len(bounds) - 1]):
                lines = bounds[first : last + 1]
                if before >= done:
                    rows = self._rows(shard, types) if rows is None else rows
                    words = rows[numbers[lines[0] : lines[-1]]]
                    yield Chunk(epoch, before, words, lines - lines[0])
                before += int(lines[-1] - lines[0])
