"""Runs of words that stand side by side, with nothing but space between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from typetoken.corpus.terms.table import Terms


def text_of_row(batch: pa.RecordBatch) -> Callable[[int], str]:
    """Keeps the latest text, since a long line may hold thousands of phrases."""
    return lru_cache(maxsize=1)(lambda row: batch["text"][row].as_py())


class PhraseFinder:
    def __init__(
        self, words: Sequence[str], phrases: Iterable[Sequence[str]], terms: Terms
    ) -> None:
        """`words` are a shard's, in the order of their numbers."""
        self._phrases = [terms.key(phrase) for phrase in phrases]
        self._size, wanted = len(words), {key for phrase in self._phrases for key in phrase}
        self._numbers = defaultdict(list)
        for number, word in enumerate(words if wanted else ()):
            for key in terms.keys_of_form(word) & wanted:
                self._numbers[key].append(number)

    def __call__(self, batch: pa.RecordBatch, lengths: np.ndarray) -> list[tuple[int, int, int]]:
        """Each match's first token, last token and phrase. The earlier, then the longer wins."""
        matches, end = list[tuple[int, int, int]](), -1
        for first, last, phrase in sorted(
            self._candidates(batch, lengths), key=lambda f: (f[0], -f[1])
        ):
            if first > end:
                matches.append((first, end := last, phrase))
        return matches

    def _candidates(
        self, batch: pa.RecordBatch, lengths: np.ndarray
    ) -> Iterator[tuple[int, int, int]]:
        words, bounds = batch["words"].values.to_numpy(), batch["words"].offsets.to_numpy()
        starts, text_of = batch["starts"].values.to_numpy(), text_of_row(batch)
        opens = np.zeros(self._size, bool)
        opens[[number for phrase in self._phrases for number in self._numbers[phrase[0]]]] = True
        openings = np.flatnonzero(opens[words])
        for number, phrase in enumerate(self._phrases):
            firsts = openings[openings + len(phrase) <= len(words)]
            for offset, key in enumerate(phrase):
                firsts = firsts[np.isin(words[firsts + offset], self._numbers[key])]
            for first, row in zip(
                firsts.tolist(), np.searchsorted(bounds, firsts, "right") - 1, strict=True
            ):
                text, last = text_of(row), first + len(phrase) - 1
                if last < bounds[row + 1] and stand_together(text, starts, lengths, first, last):
                    yield first, last, number


def stand_together(
    text: str, starts: np.ndarray, lengths: np.ndarray, first: int, last: int
) -> bool:
    gaps = (text[starts[t] + lengths[t] : starts[t + 1]] for t in range(first, last))
    return not "".join(gaps).strip()
