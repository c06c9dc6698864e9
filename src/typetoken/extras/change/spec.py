"""Which words differ between periods or authors."""

from pathlib import Path

import numpy as np

from typetoken.config.change import COLLOCATES, Comparison
from typetoken.corpus.selections.variants import true_and_shuffled
from typetoken.extras.base import Spec
from typetoken.extras.change.asked import Asked
from typetoken.extras.change.ratings import read_ratings
from typetoken.files.arrow import read_table
from typetoken.files.workspace import Workspace


class ChangeSpec(Spec):
    has_pass = remakes_models = shows_words = quotes = True

    def wanted(self, usable: list[str]) -> list[str]:
        named = (
            m for options in self.config.change.each.values() for m in options.models or usable
        )
        return [model for model in named if model != COLLOCATES]

    def prepare(self) -> None:
        each = self.config.change.each
        self.comparisons = {name: self._asked(options) for name, options in each.items()}
        for name, asked in self.comparisons.items():
            for model in self.trained_in(name):
                variants = true_and_shuffled(name, asked.options.shuffles)
                self.variants.setdefault(model, []).extend(variants)

    def trained_in(self, comparison: str) -> list[str]:
        return [model for model in self.trained if model in self.comparisons[comparison].models]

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
        models = {
            m for entry in self.config.encoders if entry.name == encoder for m in entry.models
        }
        return {key: asked for key, asked in self.comparisons.items() if models & set(asked.models)}

    def occurrences(self, listed: int, further: int) -> int:
        return sum(
            (
                asked.options.max_words * asked.options.usual_contexts
                + len(asked.named) * asked.options.named_contexts
            )
            * len(self.group_shares(key))
            for key, asked in self.comparisons.items()
            if set(asked.models) - {*self.trained, COLLOCATES}
        )

    def group_shares(self, comparison: str) -> list[float]:
        """Of the corpus, in each group. Until it is divided, they are taken to be equal."""
        groups = Path(Workspace.GROUPS.format(comparison=comparison))
        stretches = Path(Workspace.STRETCHES)
        if groups.exists() and stretches.exists():
            numbers = read_table(groups, "groups")["group"].to_numpy()
            words = read_table(stretches, "stretches", ["words"])["words"].to_numpy()
            if len(numbers) == len(words):
                return list(np.bincount(numbers + 1, words)[1:] / words.sum())
        count = max(len(self.comparisons[comparison].options.groups), 2)
        return [1 / count] * count
