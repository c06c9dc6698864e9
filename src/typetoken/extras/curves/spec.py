"""Scores against the amount of text and of contexts."""

from typetoken.corpus.selections.variants import Variant
from typetoken.extras.base import Spec


class CurvesSpec(Spec):
    def prepare(self) -> None:
        if self.on and not self.tasks:
            self.refuse("it draws scores, so it needs a test set. Add one.")
        curves = self.config.curves
        self.shares = [
            Variant(kind="share", size=size, max_epochs=curves.max_epochs)
            for size in dict.fromkeys(float(f"{size:.15g}") for size in curves.sizes)  # as named
        ]
        self.variants = dict.fromkeys(self.trained, self.shares)
