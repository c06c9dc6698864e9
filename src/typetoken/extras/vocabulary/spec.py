"""Distilled vectors of every frequent word."""

from collections.abc import Mapping
from itertools import islice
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
        frequent = read_counts(counts, at_least=options.min_count)
        return dict(islice(frequent.items(), options.max_words))

    def occurrences(self, listed: int, further: int) -> int:
        return further
