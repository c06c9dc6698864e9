"""Tests many values at once against those that shuffled groups give.

Arrays have a row per run, the true one first, and a column per value. NaN is where a run lacks it.
"""

import warnings
from typing import NamedTuple

import numpy as np

# A few shuffles tell little about one word's variance, so that of all words counts as this many.
PRIOR_SHUFFLES = 8
CHANCE = 0.05  # the p at which figures draw the edge of chance
MIN_CONTROLS = 2
MIN_RUNS = 20  # to tell by the runs themselves how often one has any flag


class Verdict(NamedTuple):
    deviations: np.ndarray
    p: np.ndarray
    q: np.ndarray
    to_chance: np.ndarray  # what would have to be added to the value to bring it to p = CHANCE


def corrected(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q for each p. NaN stays NaN, and counts as no test."""
    q, falling = np.full(len(p), np.nan), np.argsort(-p)[: np.count_nonzero(~np.isnan(p))]
    # scipy.stats has this, but takes longer to import than a question may take.
    q[falling] = np.minimum.accumulate(p[falling] * len(falling) / np.arange(len(falling), 0, -1))
    return q


def significance(values: np.ndarray, named: np.ndarray | None = None) -> Verdict:
    """Tests whether each true value lies above its shuffles, with a null pooled over all columns.

    The columns that are `named` were asked about beforehand, and share half of the error rate.
    """
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all NaN
        count = np.isfinite(values[1:]).sum(axis=0).astype(float)
        count[count < MIN_CONTROLS] = np.nan
        offsets = values - np.nanmean(values[1:], axis=0)
        run, controls = offsets[0], offsets[1:]
        squares = np.nansum(controls**2, axis=0)
        usual = max(squares.sum() / max(np.nansum(count - 1), 1), 1e-18)

    def spread(squares: np.ndarray, count: np.ndarray) -> np.ndarray:
        variance = (squares + PRIOR_SHUFFLES * usual) / (count - 1 + PRIOR_SHUFFLES)
        return np.sqrt(variance * (1 + 1 / count))

    deviations = run / spread(squares, count)
    known = np.isfinite(deviations)
    apart = controls * count / (count - 1)  # from the mean of the other controls
    shuffled = (apart / spread(np.maximum(squares - controls * apart, 0), count - 1))[:, known]
    chance = np.sort(shuffled[np.isfinite(shuffled)])
    reached = len(chance) - np.searchsorted(chance, deviations - 1e-9)
    # The least p does not depend on how many shuffles lack a word, or 20 would not be enough.
    p = np.where(
        known, np.minimum(1 / (1 + shuffled.size) + reached / (1 + len(chance)), 1), np.nan
    )
    weights = _weights(np.zeros(known.sum(), bool) if named is None else named[known])
    q = np.full(len(p), np.nan)
    # Among many flags, a heavy weight would flag a named word whatever its own p.
    q[known] = np.maximum(corrected(np.minimum(p[known] / weights, 1)), p[known])
    if len(values) >= MIN_RUNS and known.any():
        q = np.maximum(q, _as_extreme(np.vstack([deviations[known], shuffled]), weights))
    edge = chance[-max(int(CHANCE * (1 + len(chance))), 1)] if len(chance) else np.nan
    return Verdict(deviations, p, q, (edge - deviations) * spread(squares, count))


def _weights(named: np.ndarray) -> np.ndarray:
    """Their mean is 1, which keeps the error rate (Genovese, Roeder and Wasserman 2006)."""
    if not 0 < 2 * named.sum() < len(named):
        return np.ones(len(named))
    return len(named) / 2 / np.where(named, named.sum(), (~named).sum())


def _as_extreme(deviations: np.ndarray, weights: np.ndarray) -> float:
    """The share of the runs whose least q is as small as the true one's.

    One author moves many words at once, so flags come in bursts that the pooled null does not see.
    """
    ranks = np.empty(deviations.size)
    ranks[np.argsort(-deviations, axis=None)] = np.arange(1, deviations.size + 1)  # NaN comes last
    p = np.sort(ranks.reshape(deviations.shape) / weights, axis=1)
    least = (p / np.arange(1, len(weights) + 1)).min(axis=1)
    return float(np.mean(least <= least[0]))
