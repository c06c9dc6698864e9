"""Scores of many samples of the same items, by counting instead of sorting each anew."""

import numpy as np

from typetoken.core.kernels import inner_kernel, kernel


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
def spearman_of_samples(x: np.ndarray, y: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """NaN if a side is constant. `x` and `y` number each item's value among the distinct ones."""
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


@kernel
def macro_f1_of_samples(
    predicted: np.ndarray, true: np.ndarray, classes: int, samples: np.ndarray
) -> np.ndarray:
    """Each sample's mean F1 over the classes that occur or are predicted."""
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
