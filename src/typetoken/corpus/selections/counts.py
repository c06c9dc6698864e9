"""Word counts of a selection of the corpus."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from typetoken.corpus.selections.selection import Corpus, Selection


class SelectedWords:
    """A selection's sentences as word numbers. The first pass through them counts the words."""

    def __init__(self, corpus: Corpus, selection: Selection, deduplicate: bool) -> None:
        self._corpus, self._selection = corpus, selection
        self._first = corpus.first_occurrences(selection.group) if deduplicate else None
        self._counts: Counter[str] | None = None

    def __iter__(self) -> Iterator[tuple[pa.ListArray, pa.Array]]:
        counts: Counter[str] | None = Counter() if self._counts is None else None
        for types, blocks in self._corpus.shards(["hash", "words"]):
            totals = np.zeros(len(types), np.int64)
            for block in blocks:
                times = self._selection.times(block.batch["hash"].to_numpy(), block.stretch)
                if self._first is not None:
                    times *= self._first[block.positions]
                for repeat in range(times.max(initial=0)):  # so that copies lie apart
                    words = block.batch["words"].filter(times > repeat)
                    if counts is not None:
                        totals += np.bincount(words.flatten(), minlength=len(types))
                    yield words, types
            if counts is not None:
                used = np.flatnonzero(totals)
                counts.update(
                    dict(zip(types.take(used).to_pylist(), totals[used].tolist(), strict=True))
                )
        self._counts = self._counts or counts or Counter()

    @property
    def counts(self) -> dict[str, int]:
        """Commonest first, as in the whole corpus's."""
        if self._counts is None:
            for _ in self:  # a whole pass counts them
                pass
        return dict(sorted((self._counts or {}).items(), key=lambda entry: (-entry[1], entry[0])))


def count_words(corpus: Corpus, selection: Selection, deduplicate: bool) -> dict[str, int]:
    return SelectedWords(corpus, selection, deduplicate).counts
