"""Passes over the text on several threads, which can be stopped and taken up again."""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from typetoken.core.progress import Progress, log
from typetoken.embeddings.static.fast.pieces import Chunk, Chunks
from typetoken.embeddings.static.fast.state import restore_state, save_state
from typetoken.embeddings.static.training import Training

SECONDS_BETWEEN_SAVES = 300
MAX_SAVING_SHARE = 0.03  # of the time; a large model is saved less often
WAITING_CHUNKS = 64  # for each thread, to bridge the opening of the next shard


@contextmanager
def _deferred_stops() -> Iterator[list[int]]:
    """Notes the signals to stop, and lets the first take effect once the block has ended."""
    noted: list[int] = []
    in_main = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    heeded = [stop for stop in stops if signal.getsignal(stop) is not signal.SIG_IGN]
    handlers = {s: signal.signal(s, lambda number, frame: noted.append(number)) for s in heeded}
    try:
        yield noted
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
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
