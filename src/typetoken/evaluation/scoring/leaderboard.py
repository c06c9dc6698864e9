"""Who leads, with intervals that allow for picking the best of several models afterwards."""

from collections.abc import Mapping

import numpy as np

from typetoken.evaluation.scoring.evaluation import Score
from typetoken.evaluation.scoring.resampling import simultaneous
from typetoken.evaluation.testsets.items import FEW_ITEMS

LEAST_LEAD = 0.005  # a smaller one is printed as 0.00


def is_clear(low: float, items: int) -> bool:
    """Whether a lead counts as clear, given the lower end of its interval."""
    return bool(low >= LEAST_LEAD and items >= FEW_ITEMS)


class Leaderboard:
    """Models ranked by score. The scores must be finite, and share their bootstrap samples."""

    def __init__(self, scores: Mapping[str, Score]) -> None:
        self.scores = scores
        self.ranked = sorted(scores, key=lambda model: -scores[model].value)
        self.best = self.ranked[0]
        values = np.array([scores[model].value for model in self.ranked])
        samples = np.array([scores[model].bootstrap for model in self.ranked])
        self.low, self.high = (float(ends[0]) for ends in simultaneous(values, samples))
        leads = values[:, None] - values
        ends = simultaneous(leads.ravel(), (samples[:, None] - samples).reshape(leads.size, -1))
        self._lows, self._highs = (end.reshape(leads.shape) for end in ends)

    def gap(self, first: str, second: str) -> dict[str, float]:
        pair = self.ranked.index(first), self.ranked.index(second)
        lead = self.scores[first].value - self.scores[second].value
        return {"difference": lead, "low": self._lows[pair], "high": self._highs[pair]}

    def lead(self) -> dict[str, object]:
        """The best model's lead over the one that it is least sure to beat."""
        closest = min(self.ranked[1:], key=lambda m: self.gap(self.best, m)["low"], default="")
        gap = self.gap(self.best, closest or self.best)
        return {
            "closest": closest,
            "lead": gap["difference"],
            "lead_low": gap["low"],
            "lead_high": gap["high"],
            "clear": is_clear(gap["low"], self.scores[self.best].items),
        }
