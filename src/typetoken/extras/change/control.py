"""How far each word stands out from what shuffled groups give it.

Arrays have a row per run, the true one first, and a column per word. NaN is where a run lacks it.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.stats import false_discovery_control

# A few shuffles tell little about one word's variance, so that of all words counts as this many.
PRIOR_SHUFFLES = 8
CHANCE = 0.05  # the p at which figures draw the edge of chance
MIN_CONTROLS = 2


class Verdict(NamedTuple):
    deviations: np.ndarray
    p: np.ndarray
    q: np.ndarray
    to_chance: np.ndarray  # the factor that would bring the word's statistic to p = CHANCE


def at_true_rarity(distances: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """Factors that make each run's distances what they would be with the true groups' counts."""
    logs, x = np.log(np.maximum(distances[1:], 1e-9)), np.log(rarity)
    if not (known := np.isfinite(logs)).any():
        return np.ones_like(distances)
    centred = x[1:][known] - x[1:][known].mean()
    return np.exp(centred @ logs[known] / max(centred @ centred, 1e-9) * (x[0] - x))


def significance(statistics: np.ndarray) -> Verdict:
    """Tests each word's true statistic against its shuffles, with a null pooled over all words."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all NaN
        logs = np.log(np.maximum(statistics, 1e-9))
        # What all words share is no word's change.
        logs -= np.nanmedian(logs, axis=1, keepdims=True)
        count = np.isfinite(logs[1:]).sum(axis=0).astype(float)
        count[count < MIN_CONTROLS] = np.nan
        offsets = logs - np.nanmean(logs[1:], axis=0)
        run, controls = offsets[0], offsets[1:]
        squares = np.nansum(controls**2, axis=0)
        usual = max(squares.sum() / max(np.nansum(count - 1), 1), 1e-18)

    def spread(squares: np.ndarray, count: np.ndarray) -> np.ndarray:
        variance = (squares + PRIOR_SHUFFLES * usual) / (count - 1 + PRIOR_SHUFFLES)
        return np.sqrt(variance * (1 + 1 / count))

    deviations = run / spread(squares, count)
    apart = controls * count / (count - 1)  # from the mean of the other controls
    chance = np.ravel(apart / spread(np.maximum(squares - controls * apart, 0), count - 1))
    chance, known = np.sort(chance[np.isfinite(chance)]), np.isfinite(deviations)
    reached = len(chance) - np.searchsorted(chance, deviations)
    p = np.where(known, (1 + reached) / (1 + len(chance)), np.nan)
    q = p.copy()
    q[known] = false_discovery_control(p[known])
    edge = chance[-max(int(CHANCE * (1 + len(chance))), 1)] if len(chance) else np.nan
    return Verdict(deviations, p, q, np.exp((edge - deviations) * spread(squares, count)))


def false_alarms(statistics: np.ndarray, most: int = 20) -> list[Verdict]:
    """Each control judged as if it were the truth, against the other controls."""
    controls = statistics[1:]
    return [
        significance(np.roll(controls, -run, axis=0)) for run in range(min(most, len(controls)))
    ]


def can_flag(divisions: int, error_rate: float) -> bool:
    """Whether there are enough divisions for the true one to be the most extreme only rarely."""
    return divisions >= 1 / error_rate
