"""fastText through its own library."""

import os
import re
import select
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import fasttext.FastText as library
import numpy as np

from typetoken.core.errors import InputError
from typetoken.core.process import stops_handled_by
from typetoken.core.progress import SECONDS_BETWEEN_LINES, Progress, duration, log
from typetoken.core.vectors import Vectors
from typetoken.embeddings.static.pretrained import word_vectors
from typetoken.embeddings.static.training import Training


@contextmanager
def _progress_as_log() -> Iterator[None]:
    """The library redraws a line of standard error all the time; with one thread, never."""
    reading, writing = os.pipe()
    saved = os.dup(2)
    os.dup2(writing, 2)
    os.close(writing)

    def follow() -> None:
        progress = Progress("per cent", 100)
        started = time.monotonic()
        while True:
            if not select.select([reading], [], [], 3 * SECONDS_BETWEEN_LINES)[0]:
                log.info(f"training for {duration(time.monotonic() - started)}")
            elif not (output := os.read(reading, 1 << 16)):
                break
            elif percentages := re.findall(rb"Progress: *([\d.]+)%", output):
                progress.advance(float(percentages[-1]) - progress.done)

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        follower.join()
        os.close(reading)


@contextmanager
def _as_option(start: Vectors | None, folder: Path) -> Iterator[dict[str, str]]:
    """The library takes its first values from a text file."""
    if not start:
        yield {}
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, prefix=".start") as file:
        print(*start.matrix.shape, file=file)
        for word, vector in zip(start.words, start.matrix, strict=True):
            print(word, *vector, file=file)
        file.flush()
        yield {"pretrainedVectors": file.name}


def train_fasttext(training: Training) -> Vectors:
    model, text, subwords = training.model, training.file, training.subwords
    settings = library.unsupervised_default | model.options
    settings |= {
        "model": model.architecture,
        "input": str(text),
        "dim": model.dim,
        "ws": model.window,
        "minCount": model.min_count,
        "epoch": training.epochs,
        "bucket": model.buckets,
        "thread": training.threads,
        "seed": training.seed,
        "label": " ",  # no word starts like this, so none is taken for a label
    }
    stoppable = stops_handled_by(signal.SIG_DFL)  # Python's handlers would wait for the end
    try:
        with _as_option(training.start, text.parent) as option, _progress_as_log(), stoppable:
            # What train_unsupervised does, except that it takes no seed.
            arguments = library._build_args(settings | option, set())
            trained = library._FastText(args=arguments)
            library.fasttext.train(trained.f, arguments)
    except (RuntimeError, ValueError) as error:
        if "NaN" in str(error):
            raise training.divergence_error() from None
        raise InputError(f"fastText failed on {model.name}: {error} Check its options.") from None
    if subwords and model.unseen:
        trained.save_model(str(subwords))
    words = [word for word in trained.get_words() if word != library.EOS]
    rows = (vector for _, vector in word_vectors(trained, words))
    return Vectors(words, np.fromiter(rows, np.dtype((np.float32, (model.dim,))), len(words)))
