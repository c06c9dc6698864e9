"""The step that trains one static model."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from typetoken.config.schema import StaticModel
from typetoken.core.errors import InputError
from typetoken.core.pca import PcaProjection
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.counts import read_counts
from typetoken.embeddings.static.algorithms import checked_options, divergence_error, engine_of
from typetoken.embeddings.static.training import Text, Training, opened
from typetoken.files.arrow import read_facts
from typetoken.files.vectors import read_vectors

# About that of a trained skip-gram vector. Much shorter ones would be overwritten.
START_LENGTH = 3


def train(
    text: Text,
    counts: Path,
    vectors: Path,
    model: StaticModel,
    seed: int,
    threads: int,
    deduplicate: bool = False,
    start: Path | None = None,
    subwords: Path | None = None,
    saved: Path | None = None,
) -> None:
    """`start` has vectors to begin with, and `subwords` gets what unseen words need."""
    frequent = read_counts(counts, at_least=model.min_count)
    first = first_values(read_vectors(start, frequent), model) if start else None
    words = read_facts(counts, "counts")["words"]
    given = opened(text, deduplicate), frequent, words, model, seed, threads
    trained(Training(*given, subwords=subwords, start=first, saved=saved)).write(vectors)


def first_values(start: Vectors, model: StaticModel) -> Vectors:
    """Another model's leading principal components, filled up with zeros."""
    if not start.words:
        raise InputError(f"{model.name}: its 'start' has none of its words. Name another model.")
    rows = unit(PcaProjection(start.matrix, standardize=True)(start.matrix, pca=model.dim))
    padding = (0, 0), (0, model.dim - rows.shape[1])
    return Vectors(start.words, START_LENGTH * np.pad(rows, padding))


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
