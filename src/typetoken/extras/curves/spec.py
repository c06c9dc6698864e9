"""Scores against the amount of text and of contexts."""

from pathlib import Path

from typetoken.extras.base import Spec
from typetoken.extras.curves.sizes import share_of


class CurvesSpec(Spec):
    def trainings(self, counts: Path) -> list[float]:
        shares = (share_of(size, counts) for size in self.config.curves.sizes)
        most = self.config.curves.max_epochs / 5  # times the usual epochs
        return [min(share * most, 1) for share in shares if share < 1]
