"""A claim is a set of margins, which must all lie above zero.

In these arrays the first row is this run's, and the others are bootstrap samples of it.
"""

from typing import NamedTuple

import numpy as np

from typetoken.evaluation.scoring.resampling import simultaneous

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"


class ClaimResult(NamedTuple):
    verdict: str
    figure: str
    unmet: str = ""  # a premise of the paper's that this run does not meet


def surely_below(margins: np.ndarray) -> np.ndarray:
    """For each margin, whether its simultaneous 95 % interval lies below zero."""
    rows = margins.reshape(len(margins), -1).T
    return (simultaneous(rows[:, 0], rows[:, 1:])[1] < 0).reshape(margins.shape[1:])


def surely_above(margins: np.ndarray) -> bool:
    """Whether every margin is positive in at least 97.5 % of the samples."""
    return bool((margins[1:] > 0).mean(axis=0).min() >= 0.975)


def verdict(*margins: np.ndarray) -> str:
    """It holds if every margin is surely above zero, and fails if any is surely below."""
    count = min(map(len, margins))
    joined = np.column_stack([margin[:count].reshape(count, -1) for margin in margins])
    return FAILS if surely_below(joined).any() else HOLDS if surely_above(joined) else UNDECIDED
