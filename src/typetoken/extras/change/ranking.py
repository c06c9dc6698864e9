"""Ranks and tests the words by how far each stands out from what shuffled groups give it.

Arrays have a row per run, the true one first, and a column per word. NaN is where a run lacks it.
"""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from typetoken.core.vectors import Vectors
from typetoken.explore.axes import corrected
from typetoken.explore.meaning.agreement import change_agreement
from typetoken.explore.meaning.change import Differences, Pooled, by_chance, size_of_change

# A few shuffles tell little about one word's variance, so that of all words counts as this many.
PRIOR_SHUFFLES = 8
CHANCE = 0.05  # the p at which figures draw the edge of chance
MIN_CONTROLS = 2
CONTROLS_CHECKED = 20  # for false alarms
Planted = dict[float, dict[int, Pooled]]  # by the planted share and the word's index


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
    edge = chance[-max(int(CHANCE * (1 + len(chance))), 1)] if len(chance) else np.nan
    return Verdict(
        deviations, p, corrected(p), np.exp((edge - deviations) * spread(squares, count))
    )


@dataclass(frozen=True)
class Measurement(Differences):
    vectors: list[Vectors]  # of each true group, in one space and of length 1
    frequent: list[list[str]]  # the words of each that may be neighbours
    # The statistics with each planted change, as in `Planted`.
    planted: dict[float, dict[int, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def with_planted(
        cls, plain: Differences, planted: Planted, divisions: np.ndarray, vectors: list[Vectors]
    ) -> Self:
        statistics = {}
        for share, words in planted.items():
            by_word = Differences.of(list(words.values()), divisions).statistics.T
            statistics[share] = dict(zip(words, by_word, strict=True))
        frequent = [group.words for group in vectors]
        return cls(**vars(plain), vectors=vectors, frequent=frequent, planted=statistics)


class Ranking:
    def __init__(
        self, measured: Measurement, words: list[str], error_rate: float, divisions: int
    ) -> None:
        """`divisions` is how many distinct ones the groups' units allow."""
        self.measured, self._words, self._rate = measured, words, error_rate
        self.can_flag = divisions >= 1 / error_rate  # or the true one is too often the most extreme
        self.shuffles = len(measured.distances) - 1
        verdict = significance(measured.statistics)
        distance, control = measured.distances[0], by_chance(measured.distances)
        edge = distance * verdict.to_chance
        with np.errstate(divide="ignore", invalid="ignore"):
            self._reach = edge / control
        table = pd.DataFrame(
            {"word": words, "score": measured.scores, "distance": distance}
            | {"control": control, "p": verdict.p, "q": verdict.q, "flagged": self._flags(verdict)}
            | {"chance": self._size(edge - control), "deviations": verdict.deviations}
        )
        scored = table.dropna(subset="score")
        self.table = scored.sort_values("score", ascending=False, kind="stable")
        self.table.insert(0, "rank", range(1, len(self.table) + 1))

    def _size(self, beyond_chance: np.ndarray) -> np.ndarray:
        return size_of_change(beyond_chance, self.measured.pairwise_distance)

    def _flags(self, verdict: Verdict) -> np.ndarray:
        return (verdict.q <= self._rate) & self.can_flag

    def control(self) -> dict[str, object]:
        """Counts the flags, and those that each control gets against the other controls."""
        controls = self.measured.statistics[1:]
        runs = range(min(CONTROLS_CHECKED, len(controls)))
        alarms = [significance(np.roll(controls, -run, axis=0)) for run in runs]
        tested = max(sum(np.isfinite(alarm.p).sum() for alarm in alarms), 1)
        return {
            "words": len(self.table),
            "flagged": int(self.table["flagged"].sum()),
            "error_rate": self._rate,
            "shuffles": self.shuffles,
            "shuffles_checked": len(alarms),
            "shuffles_with_a_flag": sum(bool(self._flags(alarm).any()) for alarm in alarms),
            "share_flagged_in_shuffles": sum(self._flags(a).sum() for a in alarms) / tested,
            "share_low_p_in_shuffles": sum((a.p <= self._rate).sum() for a in alarms) / tested,
        }

    def power(self) -> Iterator[dict[str, object]]:
        """How many planted changes are flagged. Words that are flagged anyway do not count."""
        flagged = set(self.table.index[self.table["flagged"]])
        for share, changed in self.measured.planted.items():
            statistics = self.measured.statistics.copy()
            for word, planted in changed.items():
                statistics[:, word] = planted
            detected = self._flags(significance(statistics))[sorted(changed.keys() - flagged)]
            yield {"share": share, "planted": len(detected), "found": int(detected.sum())}

    def path(self, group: int) -> pd.DataFrame:
        """Each word's distance from where it is in the first group, beside the controls'."""
        distances = self.measured.from_first[:, group]
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all NaN
            controls = distances[1:] if len(distances) > 1 else np.nan * distances
            low, middle, high = np.nanpercentile(controls, [5, 50, 95], axis=0)
        usual = by_chance(distances)
        edge, chance = usual * self._reach, self._size(usual * (self._reach - 1))
        return pd.DataFrame(
            {"word": self._words, "distance": distances[0], "control": middle}
            | {"control_low": low, "control_high": high, "score": self._size(distances[0] - usual)}
            | {"chance": chance, "chance_distance": edge}
        )

    def agreement(self, ratings: Mapping[str, float]) -> Iterator[dict[str, object]]:
        for measure in ("score", "distance"):
            values = dict(zip(self.table["word"], self.table[measure], strict=True))
            words, *estimate = change_agreement(values, ratings)
            row = {"measure": measure, "words": words, "words_total": len(ratings)}
            yield row | dict(zip(("spearman", "low", "high"), estimate, strict=True))
