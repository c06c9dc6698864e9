"""Distilled vectors of every frequent word."""

from collections.abc import Mapping
from pathlib import Path

from typetoken.corpus.counts import read_counts
from typetoken.extras.base import Spec


class VocabularySpec(Spec):
    has_pass = True

    def prepare(self) -> None:
        if self.on and not self.encoders:
            self.refuse("it needs an encoder. List one under 'encoders'.")

    def further_words(self, counts: Path) -> Mapping[str, int]:
        options = self.config.vocabulary
        return dict(
            list(read_counts(counts, at_least=options.min_count).items())[: options.max_words]
        )

    def occurrences(self, listed: int, further: int) -> int:
        return further
