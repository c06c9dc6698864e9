"""Static training: the fast engine against the libraries, on the same tokens and settings."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import inputs
from benchmarks.harness import Timing, apart, race, require, row
from typetoken.config.algorithms import ALGORITHMS
from typetoken.config.schema import StaticModel
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.embeddings.static.training import train, trainer_of, write_text
from typetoken.files.arrow import read_facts
from typetoken.files.vectors import read_vectors

# The libraries take too long for more, and at 768 dimensions for that much.
WORDS = {"trained": 2_200_000, "short": 700_000}
EPOCHS = {"word2vec": 2, "fasttext": 1}
ROUNDS = 3  # of the fast engine, whose runs are short


def prepare(corpus: str, words: float | None = None) -> None:
    """Without `words`, its shards exist."""
    if words:
        inputs.tokenise(corpus, words)
    merge_counts(inputs.shards(corpus), Path(f"{corpus}.total"), False)
    write_text(inputs.shards(corpus), Path(f"{corpus}.txt"), False)


def vectors_of(corpus: str, model: StaticModel, seed: int = 1) -> Path:
    return Path(f"{corpus}.{model.algorithm}.{model.engine}.{seed}.bin")


def trainer(corpus: str, model: str, seed: int = 1) -> Callable[[], Any]:
    """The workflow's whole step. The model comes as JSON, since contenders' arguments are keys."""
    settings = StaticModel.model_validate_json(model)
    if hasattr(os, "sched_setaffinity"):  # or the fast engine would read on a further core
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-settings.threads :])
    trainer_of(settings)  # imported before the clock starts
    text = inputs.shards(corpus) if settings.engine == "fast" else Path(f"{corpus}.txt")
    files = Path(f"{corpus}.total"), vectors_of(corpus, settings, seed)
    return lambda: train(text, *files, settings, seed, settings.threads)


def _model(algorithm: str, engine: str, **keys: Any) -> StaticModel:
    keys = {"epochs": EPOCHS[algorithm], "threads": 1} | keys
    return StaticModel.model_validate(
        {"name": "m", "algorithm": algorithm, "engine": engine} | keys
    )


def _timed(corpus: str, model: StaticModel, rounds: int = 1) -> Timing:
    return race([trainer, corpus, model.model_dump_json()], rounds=rounds)[0]


def _compile() -> None:
    _timed("short", _model("fasttext", "fast", dim=16))


def _both(corpus: str, algorithm: str, **keys: Any) -> tuple[Timing, Timing]:
    library, fast = (_model(algorithm, engine, **keys) for engine in ("library", "fast"))
    timings = _timed(corpus, library), _timed(corpus, fast, ROUNDS)
    theirs, ours = (set(read_vectors(vectors_of(corpus, model)).words) for model in (library, fast))
    require(theirs == ours, "vocabulary")
    return timings


def two_threads(algorithm: str) -> str:
    """With the usual five epochs, since listing the n-grams is done once and on one thread."""
    models = (_model(algorithm, "fast", epochs=5, threads=threads) for threads in (1, 2))
    stage = f"training {ALGORITHMS[algorithm].title}, two threads against the fast engine's one"
    return row(stage, *(_timed("trained", model, ROUNDS) for model in models))


def training() -> Iterator[str]:
    for corpus, words in WORDS.items():
        apart(prepare, corpus, words)
    _compile()
    for algorithm in EPOCHS:
        stage = f"training {ALGORITHMS[algorithm].title}"
        one = _both("trained", algorithm)
        yield row(f"{stage}, 300 dimensions, one core", *one)
        two = _both("trained", algorithm, threads=2)
        yield row(f"{stage}, 300 dimensions, two threads", *two)
        yield two_threads(algorithm)
        wide = _both("short", algorithm, dim=768, window=2)
        yield row(f"{stage}, 768 dimensions, window 2, one core", *wide)


def growth() -> Iterator[str]:
    """Rows for the table of scale: one epoch of the fast engine on the small and the large text."""
    corpora = ("small", "large")
    for corpus in corpora:
        apart(merge_counts, inputs.shards(corpus), Path(f"{corpus}.total"), False)
    totals = [Path(f"{corpus}.total") for corpus in corpora]
    sizes = "{:,} to {:,} words".format(*(read_facts(path, "counts")["words"] for path in totals))
    sizes += ", {:,} to {:,} with a vector".format(
        *(len(read_counts(path, at_least=5)) for path in totals)
    )
    _timed("small", _model("word2vec", "fast", dim=16, epochs=1))  # compiles
    for algorithm in EPOCHS:
        small, large = (_timed(corpus, _model(algorithm, "fast", epochs=1)) for corpus in corpora)
        yield (
            f"| training {ALGORITHMS[algorithm].title}, one epoch | {sizes} "
            f"| {small.typical:.3g}, {large.typical:.3g} "
            f"| {small.peak_mb:,.0f}, {large.peak_mb:,.0f} |"
        )
