"""Each compared word's senses in the groups, the words that mark them, and typical sentences."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from typetoken.core.vectors import unit
from typetoken.explore.clusters import clusters
from typetoken.explore.sentences import Context, varied

MARKERS, TYPICAL = 6, 3


class Senses:
    def __init__(
        self,
        quotes: pd.DataFrame,
        rows: np.ndarray,
        divide: bool,
        names: Sequence[str],
        content: Collection[str],
    ) -> None:
        """`rows` are the quotes' vectors, and each quote has its document's `metadata`."""
        self._rows, self._divide, self._names = unit(rows), divide, names
        self._quotes = quotes[rows.any(axis=1)] if divide else quotes
        self._by_word = self._quotes.groupby("word").groups
        self._company = [set(words).intersection(content) for words in quotes["company"]]
        self._usual = self._counted(range(len(quotes)))
        self._group, self._records = quotes["group"].to_numpy(), quotes.to_dict("records")

    def tables(self, words: Iterable[tuple[int, str]]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The senses' shares and their sentences, for words given with their indices."""
        shares, sentences = [], []
        for index, word in words:
            if not len(quotes := np.array(self._by_word.get(index, []))):
                continue
            senses = (
                [quotes[m] for m in clusters(self._rows[quotes])[0]] if self._divide else [quotes]
            )
            for sense, members in enumerate(senses, 1):
                markers = " ".join(self._markers(members, np.setdiff1d(quotes, members)))
                for number, name in enumerate(self._names):
                    inside = members[self._group[members] == number]
                    share = len(inside) / max((self._group[quotes] == number).sum(), 1)
                    row = {"word": word, "sense": sense, "group": name}
                    shares.append(
                        row | {"occurrences": len(inside), "share": share, "markers": markers}
                    )
                    sentences += [row | quote for quote in self._typical(inside)]
        return pd.DataFrame(shares), pd.DataFrame(sentences)

    def _counted(self, quotes: Iterable[int]) -> Counter[str]:
        return Counter(word for quote in quotes for word in self._company[quote])

    def _markers(self, members: np.ndarray, others: np.ndarray) -> list[str]:
        """Commoner here than round all words, and twice as common as in the word's other senses."""
        elsewhere, scores = self._counted(others), {}
        for word, count in self._counted(members).items():
            share = count / len(members)
            if count > 1 and share > 2 * elsewhere[word] / max(len(others), 1):
                scores[word] = count * math.log(share * len(self._company) / self._usual[word])
        return sorted((w for w in scores if scores[w] > 0), key=lambda w: (-scores[w], w))[:MARKERS]

    def _typical(self, indices: np.ndarray) -> Iterator[dict[str, Any]]:
        """Nearest to their mean, and from different documents where there are enough."""
        rows = self._rows[indices]
        quotes = (
            self._records[p] for p in indices[np.argsort(-rows @ rows.sum(axis=0), kind="stable")]
        )
        contexts = (
            Context(
                quote["printed"], quote["printed_start"], quote["printed_end"], quote["metadata"]
            )
            for quote in quotes
        )
        for context in varied(contexts, TYPICAL):
            yield {"sentence": str(context), "source": context.source}
