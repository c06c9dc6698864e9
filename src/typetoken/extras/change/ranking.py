"""One model's comparison of the groups, as tables."""

import warnings
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from typetoken.explore.agreement import change_agreement
from typetoken.explore.difference import by_chance, size_of_change
from typetoken.extras.change.control import Verdict, can_flag, false_alarms, significance
from typetoken.extras.change.measured import Measurement


class Ranking:
    def __init__(
        self, measured: Measurement, words: list[str], error_rate: float, divisions: int
    ) -> None:
        """`divisions` is how many distinct ones the groups' units allow."""
        self.measured, self._words, self._rate = measured, words, error_rate
        self._can_flag = can_flag(divisions, error_rate)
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
        self.table = table.dropna(subset="score").sort_values(
            "score", ascending=False, kind="stable"
        )
        self.table.insert(0, "rank", range(1, len(self.table) + 1))

    def _size(self, beyond_chance: np.ndarray) -> np.ndarray:
        return size_of_change(beyond_chance, self.measured.pairwise_distance)

    def _flags(self, verdict: Verdict) -> np.ndarray:
        return (verdict.q <= self._rate) & self._can_flag

    def control(self) -> dict[str, object]:
        alarms = false_alarms(self.measured.statistics)
        tested = max(sum(np.isfinite(alarm.p).sum() for alarm in alarms), 1)
        return {
            "words": len(self.table),
            "flagged": int(self.table["flagged"].sum()),
            "error_rate": self._rate,
            "shuffles": len(self.measured.distances) - 1,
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
        return pd.DataFrame(
            {"word": self._words, "distance": distances[0], "control": middle}
            | {"control_low": low, "control_high": high, "score": self._size(distances[0] - usual)}
            | {
                "chance": self._size(usual * (self._reach - 1)),
                "chance_distance": usual * self._reach,
            }
        )

    def agreement(self, ratings: Mapping[str, float], seed: int) -> Iterator[dict[str, object]]:
        for measure in ("score", "distance"):
            values = dict(zip(self.table["word"], self.table[measure], strict=True))
            words, *estimate = change_agreement(values, ratings, seed)
            row = {"measure": measure, "words": words, "words_total": len(ratings)}
            yield row | dict(zip(("spearman", "low", "high"), estimate, strict=True))
