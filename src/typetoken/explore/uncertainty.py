"""Intervals from halves of a text, and tests against shuffled groups.

Each draw costs a training, so there are few. They give a deviation, and Student's t the rest.
A draw that lacks a word has NaN for it.
"""

import numpy as np
from scipy import stats

ERROR_RATE = 0.05
MIN_DRAWS = 3


def _spread(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's number of draws, mean and deviation; NaN where most draws lack it."""
    present = ~np.isnan(draws)
    count = present.sum(axis=0).astype(float)
    count[count < max(MIN_DRAWS, len(draws) / 2)] = np.nan
    mean = np.where(present, draws, 0).sum(axis=0) / count
    squares = np.where(present, (draws - mean) ** 2, 0).sum(axis=0)
    return count, mean, np.sqrt(squares / (count - 1))


def margins(halves: np.ndarray, units: int) -> np.ndarray:
    """Half the width of each column's interval, from draws of `units // 2` of the units.

    Random halves of a sample differ from each other as much as whole samples do.
    """
    if units < 2:
        return np.full(halves.shape[1], np.nan)
    count, _, deviation = _spread(halves)
    freedom = 1 / (1 / (count - 1) + 1 / (units - 1))
    taken = units // 2
    return stats.t.ppf(1 - ERROR_RATE / 2, freedom) * deviation * np.sqrt(taken / (units - taken))


def against_chance(
    differences: np.ndarray, shuffled: np.ndarray, divisions: int
) -> dict[str, np.ndarray]:
    """The range of differences that shuffled groups give, and the two-sided p of the true one.

    That range need not lie round 0: a smaller group has vaguer vectors. No p is smaller than
    one in the number of ways to divide the units.
    """
    count, mean, deviation = _spread(shuffled)
    scale = np.maximum(deviation, 1e-9) * np.sqrt(1 + 1 / count)
    margin = stats.t.ppf(1 - ERROR_RATE / 2, count - 1) * scale
    p = 2 * stats.t.sf(abs(differences - mean) / scale, count - 1)
    return {
        "chance_low": mean - margin,
        "chance_high": mean + margin,
        "p": np.maximum(p, 1 / divisions),
    }


def corrected(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q for each p. NaN stays NaN, and counts as no test."""
    q, tested = np.full(len(p), np.nan), ~np.isnan(p)
    if tested.any():
        q[tested] = stats.false_discovery_control(p[tested])
    return q
