"""Which words differ between periods or authors."""

from pathlib import Path

import numpy as np

from typetoken.config.change import COLLOCATES, Comparison
from typetoken.corpus.selections.stretches import Stretches
from typetoken.extras.base import Spec
from typetoken.extras.change.asked import Asked
from typetoken.extras.change.ratings import read_ratings
from typetoken.files.arrow import read_table
from typetoken.files.workspace import Workspace

GROUPS = Workspace.GROUPS


class ChangeSpec(Spec):
    has_pass = remakes_models = shows_words = quotes = True

    def wanted(self, usable: list[str]) -> list[str]:
        named = (m for own in self.config.change.each.values() for m in own.models or usable)
        return [model for model in named if model != COLLOCATES or model in usable]

    def prepare(self) -> None:
        # By what their files' names end in.
        self.comparisons = {
            name and f"+{name}": self._asked(own) for name, own in self.config.change.each.items()
        }

    def _asked(self, options: Comparison) -> Asked:
        inside = f"{options.name}, " if options.name else ""
        if self.on and not options.by:
            self.refuse(f"{options.name or 'it'} needs 'by', the metadata field to split by.")
        rated = (
            read_ratings(self.file(options.ratings, f"{inside}ratings")) if options.ratings else {}
        )
        return Asked(
            options=options,
            models=options.models or [*self.models, COLLOCATES],
            shown=self.words(options.words, f"{inside}words"),
            ratings={self.normalise(word).strip(): rating for word, rating in rated.items()},
        )

    def read_by(self, encoder: str) -> dict[str, Asked]:
        """The comparisons that use one of the encoder's models."""
        models = {m for own in self.config.encoders if own.name == encoder for m in own.models}
        return {key: own for key, own in self.comparisons.items() if models & set(own.models)}

    def trainings(self, counts: Path) -> list[float]:
        return [
            share
            for key, own in self.comparisons.items()
            if set(own.models) & set(self.trained)
            for share in self._shares(key) * (1 + own.options.shuffles)
        ]

    def occurrences(self, listed: int, further: int) -> int:
        return sum(
            (
                own.options.max_words * own.options.usual_contexts
                + len(own.named) * own.options.named_contexts
            )
            * len(self._shares(key))
            for key, own in self.comparisons.items()
            if set(own.models) - {*self.trained, COLLOCATES}
        )

    def _shares(self, comparison: str) -> list[float]:
        """Of the corpus, in each group. Until it is divided, they are taken to be equal."""
        groups, stretches = Path(GROUPS.format(comparison=comparison)), Path(Workspace.STRETCHES)
        if groups.exists() and stretches.exists():
            numbers = read_table(groups, "groups")["group"].to_numpy()
            if len(numbers) == len(words := Stretches.read(stretches).words):
                return list(np.bincount(numbers + 1, words)[1:] / words.sum())
        count = max(len(self.comparisons[comparison].options.groups), 2)
        return [1 / count] * count
