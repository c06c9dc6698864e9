"""Passes over the text in chunks on several threads, which can be stopped and resumed."""

import itertools
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.core.process import stops_handled_by
from typetoken.core.progress import Progress, log
from typetoken.embeddings.static.training import Sentences, Training, line_bounds
from typetoken.files import records
from typetoken.files.arrays import read_arrays, write_arrays
from typetoken.files.atomic import atomic, remove_drafts
from typetoken.files.checkpoints import STATE

CHUNK_WORDS = 10_000
MAX_KEPT_NUMBERS = 10_000_000  # of the first shards, whose words are looked up only once
_WORDS_AT_ONCE = 20_000  # as Python's strings

_KIND = "saved state"

SECONDS_BETWEEN_SAVES = 300
MAX_SAVING_SHARE = 0.03  # of the time; a large model is saved less often
WAITING_CHUNKS = 64  # for each thread, to bridge the opening of the next shard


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


@contextmanager
def _deferred_stops() -> Iterator[list[int]]:
    """Notes the signals to stop, and lets the first take effect once the block has ended."""
    noted: list[int] = []
    try:
        with stops_handled_by(lambda number, frame: noted.append(number)):
            yield noted
    finally:
        if noted:
            signal.raise_signal(noted[0])


class TrainingLoop:
    """Calls `learn` on each chunk of each epoch. Threads update `weights` without locks."""

    def __init__(
        self, training: Training, weights: Mapping[str, np.ndarray], learn: Callable[[Chunk], None]
    ) -> None:
        self._training, self._weights, self._learn = training, weights, learn
        self._chunks = Chunks(training.sentences, training.frequent)
        self._done = (0, 0)  # whole epochs, and words of the next
        self._lock = threading.Lock()
        self._has_saved = False
        self._next_save = time.monotonic() + SECONDS_BETWEEN_SAVES

    def run(self) -> None:
        self._restore()
        while not self._run_until_stopped():
            pass  # a handler of the signal chose to go on

    def _run_until_stopped(self) -> bool:
        training, (first, done) = self._training, self._done
        progress = Progress("words", (training.epochs - first) * training.words - done)
        waiting: deque[Future[int]] = deque()

        def wait(leaving: int) -> None:
            while len(waiting) > leaving:
                progress.advance(waiting.popleft().result())

        with _deferred_stops() as stops, ThreadPoolExecutor(training.threads) as pool:
            for chunk in self._remaining():
                waiting.append(pool.submit(self._learn_chunk, chunk, stops))
                wait(WAITING_CHUNKS * training.threads)
                if stops:
                    break
                if time.monotonic() >= self._next_save:
                    wait(0)
                    self._save()
            wait(0)
            if stops or self._has_saved:  # the job may yet be stopped, as it writes or trains more
                self._save()
        return not stops

    def _remaining(self) -> Iterator[Chunk]:
        first, done = self._done
        for epoch in range(first, self._training.epochs):
            yield from self._chunks.of_epoch(epoch, done if epoch == first else 0)

    def _learn_chunk(self, chunk: Chunk, stops: list[int]) -> int:
        if stops:
            return 0
        self._learn(chunk)
        with self._lock:
            self._done = max(self._done, (chunk.epoch, chunk.end))
        return len(chunk.words)

    def _restore(self) -> None:
        training, done = self._training, np.zeros(2, np.int64)
        if training.saved and restore_state(training.saved, {"done": done, **self._weights}):
            self._done, self._has_saved = (int(done[0]), int(done[1])), True
            log.info(f"going on from the state saved at {training.share_at(*self._done):.0%}")

    def _save(self) -> None:
        started, training = time.monotonic(), self._training
        if training.saved:
            save_state(training.saved, {"done": np.array(self._done, np.int64), **self._weights})
            self._has_saved = True
            log.debug(f"saved the state at {training.share_at(*self._done):.0%}")
        spent = time.monotonic() - started
        self._next_save = started + max(SECONDS_BETWEEN_SAVES, spent / MAX_SAVING_SHARE)
