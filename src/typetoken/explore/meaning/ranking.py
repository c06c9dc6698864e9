"""Ranks and tests the words by how far each stands out from what shuffled groups give it.

Arrays have a row per run, the true one first, and a column per word. NaN is where a run lacks it.
"""

import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from typetoken.core.vectors import Vectors
from typetoken.explore.meaning.change import MIN_WORDS, Differences, by_chance
from typetoken.explore.significance import CHANCE, Verdict, significance

CONTROLS_CHECKED = 20  # for false alarms
SHARED_QUANTILE = 0.25  # of the words; a higher one would hide changes where many words have one


def too_rare(counts: list[int], names: list[str], needed: int) -> str:
    """The rest of a sentence on a word that has these counts in the groups."""
    if not any(counts):
        return "does not occur in these groups."
    times = {0: "not at all", 1: "once"}.get(min(counts), f"{min(counts)} times")
    group = names[counts.index(min(counts))]
    return f"is too rare to compare: in {group} it occurs {times}, and each group needs {needed}."


def at_true_rarity(distances: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """Factors that make each run's distances what they would be with the true groups' counts."""
    logs, x = np.log(np.maximum(distances[1:], 1e-9)), np.log(rarity)
    if not (known := np.isfinite(logs)).any():
        return np.ones_like(distances)
    centred = x[1:][known] - x[1:][known].mean()
    return np.exp(centred @ logs[known] / max(centred @ centred, 1e-9) * (x[0] - x))


def has_baseline(statistics: np.ndarray) -> bool:
    return bool(np.isfinite(statistics[0]).sum() >= MIN_WORDS)


def beyond_all_words(statistics: np.ndarray) -> np.ndarray:
    """Their logarithms, without what all words of a run share, if there are enough to tell."""
    logs = np.log(np.maximum(statistics, 1e-9))
    if not has_baseline(statistics):
        return logs
    ranks = SHARED_QUANTILE * np.isfinite(logs).sum(axis=1, keepdims=True)
    return logs - np.take_along_axis(np.sort(logs, axis=1), ranks.astype(int), axis=1)


@dataclass(frozen=True)
class Measurement(Differences):
    vectors: list[Vectors]  # of each true group, in one space and of length 1
    vocabulary: list[str]  # the words that all of them know well enough to be neighbours


Measured = TypeVar("Measured", bound=Differences)


class Ranking(Generic[Measured]):
    def __init__(
        self,
        measured: Measured,
        words: list[str],
        error_rate: float,
        can_flag: bool,
        named: Collection[str] = (),
    ) -> None:
        """Unless the design `can_flag` a word, there is no p or q."""
        self.measured, self._words, self._rate = measured, words, error_rate
        self.can_flag, self._named = can_flag, np.isin(words, list(named))
        self.shuffles = len(measured.distances) - 1
        self.has_baseline = has_baseline(measured.statistics)
        self._values = beyond_all_words(measured.statistics)
        verdict = self._test(self._values)
        distance, control = measured.distances[0], by_chance(measured.distances)
        edge = distance * np.exp(verdict.to_chance)
        with np.errstate(divide="ignore", invalid="ignore"):
            self._reach = edge / control
        table = pd.DataFrame(
            {"word": words, "score": measured.scores, "distance": distance}
            | {"control": control, "p": verdict.p, "q": verdict.q, "flagged": self._flags(verdict)}
            | {"chance": measured.size(edge - control), "deviations": verdict.deviations}
        )
        scored = table.dropna(subset="score")
        self.table = scored.sort_values("score", ascending=False, kind="stable")
        self.table.insert(0, "rank", range(1, len(self.table) + 1))

    def _test(self, values: np.ndarray) -> Verdict:
        verdict = significance(values, self._named)
        untested = np.full(len(self._words), np.nan)
        return verdict if self.can_flag else verdict._replace(p=untested, q=untested)

    def _flags(self, verdict: Verdict) -> np.ndarray:
        return verdict.q <= self._rate

    @property
    def all_words_differ(self) -> bool:
        """Whether the true groups lie further apart in the typical word than shuffled ones do."""
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all NaN
            typical = np.nanmedian(self.measured.statistics, axis=1)
        is_apart = bool(np.mean(~(typical < typical[0])) <= self._rate)
        return self.can_flag and self.has_baseline and is_apart

    def verdict(self, word: str, are_periods: bool, basis: str, rank: str = "") -> str:
        """The rest of a sentence that starts with a tested word. Its `basis` stands in brackets."""
        row = self.table.set_index("word").loc[word]
        if row["flagged"]:
            does = "changed in its use" if are_periods else "is used differently"
            if self.has_baseline:
                return f"{does} beyond chance ({basis}{rank})"
            return f"{does} beyond chance, though perhaps no more than words in general ({basis})"
        if self.all_words_differ and row["p"] > CHANCE:
            does = "changed" if are_periods else "differs"
            return f"{does} in its use no more than words in general do here ({basis})"
        if row["p"] <= CHANCE:
            return f"may differ in its use, but chance cannot be ruled out ({basis})"
        kind = "change" if are_periods else "difference"
        return f"shows no {kind} in its use beyond chance ({basis})"

    def control(self) -> dict[str, object]:
        """Counts the flags, and those that each control gets against the other controls."""
        controls = self._values[1:]
        runs = range(min(CONTROLS_CHECKED, len(controls)))
        alarms = [self._test(np.roll(controls, -run, axis=0)) for run in runs]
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

    def flags_if(self, word: int, changed: np.ndarray) -> bool:
        """Whether the word of that index would be flagged if its statistics were those."""
        statistics = self.measured.statistics.copy()
        statistics[:, word] = changed
        return bool(self._flags(self._test(beyond_all_words(statistics)))[word])

    def power(self) -> Iterator[dict[str, object]]:
        """How many planted changes are flagged, each alone. Words with a flag do not count."""
        flagged = set(self.table.index[self.table["flagged"]])
        for share, changed in self.measured.planted.items():
            detected = [self.flags_if(word, changed[word]) for word in changed.keys() - flagged]
            yield {"share": share, "planted": len(detected), "found": sum(detected)}

    def path(self, group: int) -> pd.DataFrame:
        """Each word's distance from where it is in the first group, beside the controls'."""
        distances = self.measured.from_first[:, group]
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all NaN
            controls = distances[1:] if len(distances) > 1 else np.nan * distances
            low, middle, high = np.nanpercentile(controls, [5, 50, 95], axis=0)
        usual, size = by_chance(distances), self.measured.size
        edge, chance = usual * self._reach, size(usual * (self._reach - 1))
        return pd.DataFrame(
            {"word": self._words, "distance": distances[0], "control": middle}
            | {"control_low": low, "control_high": high, "score": size(distances[0] - usual)}
            | {"chance": chance, "chance_distance": edge}
        )
