"""Words on an axis between two poles, and the word embedding association test."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from typetoken.core.errors import InputError
from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors, unit

PERMUTATIONS = 100_000
Sides = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Weat:
    """Positive if the first targets go with the first attributes, the second with the second."""

    effect: float
    p: float  # one-sided
    exact: bool
    missing: list[str]


def _sides(vectors: Vectors, sides: Sides, kind: str) -> list[np.ndarray]:
    if len(sides) != 2 or any(isinstance(side, str) for side in sides):
        raise InputError(f"the {kind} must be two lists of words.")
    if both := sorted(set(sides[0]).intersection(sides[1])):
        raise InputError(f"'{both[0]}' is in both lists of {kind}. Remove it from one.")
    known = [vectors.only(dict.fromkeys(side)) for side in sides]
    for side, subset in zip(sides, known, strict=True):
        if not subset.words:
            raise InputError(f"none of these {kind} has a vector: {', '.join(side)}.")
    return [unit(subset.matrix.astype(np.float64)) for subset in known]


def project(vectors: Vectors, words: Sequence[str], poles: Sides) -> dict[str, float]:
    """Each known word's cosine with the direction from the first pole's mean to the second's."""
    first, second = _sides(vectors, poles, "pole words")
    known, axis = vectors.only(words), unit(second.mean(axis=0) - first.mean(axis=0))
    return dict(zip(known.words, (unit(known.matrix) @ axis).tolist(), strict=True))


def _leanings(vectors: Vectors, targets: Sides, attributes: Sides) -> list[np.ndarray]:
    """How much nearer each target is to the first attributes than to the second."""
    first, second = _sides(vectors, attributes, "attributes")
    towards = first.mean(axis=0) - second.mean(axis=0)
    return [side @ towards for side in _sides(vectors, targets, "targets")]


def weat_effect(vectors: Vectors, targets: Sides, attributes: Sides) -> float:
    x, y = _leanings(vectors, targets, attributes)
    return float((x.mean() - y.mean()) / max(np.concatenate([x, y]).std(ddof=1), 1e-12))


def weat(vectors: Vectors, targets: Sides, attributes: Sides, seed: int = 1) -> Weat:
    """Caliskan, Bryson and Narayanan (2017). The p-value comes from dividing the targets anew."""
    x, y = _leanings(vectors, targets, attributes)
    every = np.concatenate([x, y])
    if exact := math.comb(len(every), len(x)) <= PERMUTATIONS:
        sums = np.array(list(map(sum, itertools.combinations(every, len(x)))))
    else:
        random = Stream.PERMUTED_TARGETS.generator(seed)
        sums = np.array(
            [x.sum(), *(random.permutation(every)[: len(x)].sum() for _ in range(PERMUTATIONS))]
        )
    listed = dict.fromkeys(word for side in (*targets, *attributes) for word in side)
    return Weat(
        effect=weat_effect(vectors, targets, attributes),
        p=float(np.mean(sums >= x.sum() - 1e-12)),
        exact=exact,
        missing=[word for word in listed if word not in vectors.row],
    )
