"""The step that trains one static model."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from typetoken.config.schema import StaticModel
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import read_counts
from typetoken.embeddings.static.algorithms import checked_options, divergence_error, engine_of
from typetoken.embeddings.static.text import Text, opened
from typetoken.embeddings.static.training import Training
from typetoken.files.arrow import read_facts


def train(
    text: Text,
    counts: Path,
    vectors: Path,
    subwords: Path,
    model: StaticModel,
    seed: int,
    threads: int,
    deduplicate: bool = False,
    saved: Path | None = None,
) -> None:
    """`subwords` is fastText's whole model if the config asks for unseen words, else empty."""
    subwords.touch()
    frequent = read_counts(counts, at_least=model.min_count)
    words = read_facts(counts, "counts")["words"]
    given = opened(text, deduplicate), frequent, words, model, seed, threads
    trained(Training(*given, subwords=subwords, saved=saved)).write(vectors)


def trained(training: Training) -> Vectors:
    model = training.model
    if not training.frequent:
        raise InputError(
            f"{model.name}: no word occurs {model.min_count} times. Lower 'min_count' or add text."
        )
    options = {"options": checked_options(model)}
    result = engine_of(model).train(replace(training, model=model.model_copy(update=options)))
    if not np.isfinite(result.matrix.sum(dtype=np.float64)):
        raise divergence_error(model)
    return result
