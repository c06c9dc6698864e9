"""Scores of many samples of the same items, by counting instead of sorting each anew."""

from functools import partial

import numpy as np

from typetoken.core.kernels import inner_kernel, kernel
from typetoken.evaluation.tasks.task import SampleScorer


@inner_kernel
def _rank(counts: np.ndarray, total: int) -> float:
    """Replaces each level's count by twice its centred rank. Gives their sum of squares."""
    below, squares = 0, 0.0
    for level in range(len(counts)):
        count = counts[level]
        rank = 2 * below + count - total
        counts[level] = rank
        below += count
        squares += float(count) * rank * rank
    return squares


@kernel
def _spearman(x: np.ndarray, y: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """`x` and `y` give each item's level: the place of its value among the distinct ones."""
    scores = np.empty(len(samples))
    weights = np.empty(len(x), np.int32)
    x_ranks, y_ranks = np.empty(x.max() + 1, np.int32), np.empty(y.max() + 1, np.int32)
    for number, sample in enumerate(samples):
        for counts in (weights, x_ranks, y_ranks):
            counts.fill(0)
        for item in sample:
            weights[item] += 1
        for item in range(len(x)):
            x_ranks[x[item]] += weights[item]
            y_ranks[y[item]] += weights[item]
        lengths = _rank(x_ranks, len(sample)) * _rank(y_ranks, len(sample))
        product = 0.0
        for item in range(len(x)):
            product += float(weights[item]) * x_ranks[x[item]] * y_ranks[y[item]]
        scores[number] = product / np.sqrt(lengths)
    return scores


def spearman_scorer(values: np.ndarray, ratings: np.ndarray) -> SampleScorer:
    """A function from samples to their Spearman's ρ, which is NaN if either side is constant."""
    x, y = (np.unique(side, return_inverse=True)[1].astype(np.uint32) for side in (values, ratings))
    known = np.isfinite(values).all()
    return lambda samples: np.where(known, _spearman(x, y, samples.view(np.uint64)), np.nan)


@kernel
def _macro_f1(
    predicted: np.ndarray, true: np.ndarray, classes: int, samples: np.ndarray
) -> np.ndarray:
    scores = np.empty(len(samples))
    for number, sample in enumerate(samples):
        right, named = np.zeros(classes, np.int64), np.zeros(classes, np.int64)
        for item in sample:
            right[true[item]] += predicted[item] == true[item]
            named[true[item]] += 1
            named[predicted[item]] += 1
        total, present = 0.0, 0
        for label in range(classes):
            if named[label]:
                total += 2 * right[label] / named[label]
                present += 1
        scores[number] = total / present
    return scores


def macro_f1_scorer(predicted: np.ndarray, true: np.ndarray) -> SampleScorer:
    """A function from samples to their mean F1 over the classes that occur or are predicted."""
    classes = int(max(predicted.max(), true.max())) + 1
    return partial(_macro_f1, predicted.astype(np.uint32), true.astype(np.uint32), classes)
