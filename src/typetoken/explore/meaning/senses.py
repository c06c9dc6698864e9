"""Senses in groups of texts: their shares with intervals and a test, and what marks each."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from typetoken.explore.contrast import Divisions
from typetoken.explore.shares import Counted, by_group, tested, with_flags
from typetoken.explore.text.contexts import varied

MARKERS, TYPICAL = 6, 3


def extremes(values: pd.Series, form: str, are_periods: bool) -> str:
    """The highest and the lowest group, in their order."""
    first, last = (g for g in values.index if g in (values.idxmin(), values.idxmax()))
    a, b = (f"{form.format(values[group])} in {group}" for group in (first, last))
    if not are_periods:
        return f"is {a} and {b}"
    return f"{'rises' if values[first] < values[last] else 'falls'} from {a} to {b}"


class SenseShares:
    def __init__(
        self, quotes: pd.DataFrame, rows: np.ndarray, names: Sequence[str], content: Collection[str]
    ) -> None:
        """Each quote has its `group`, `unit`, `company` and `context`, and a row of length 1."""
        self._rows, self._names, self._contexts = rows, names, list(quotes["context"])
        self._company = [set(words).intersection(content) for words in quotes["company"]]
        self._usual = self._counted(range(len(quotes)))
        self._group, self._unit = quotes["group"].to_numpy(), quotes["unit"].to_numpy()

    def tables(
        self,
        words: Mapping[str, Mapping[Hashable, np.ndarray]],
        divisions: Divisions,
        error_rate: float | None,
        named: Collection[str] = (),
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The shares and the typical sentences, given each word's quotes by sense.

        Without an error rate, the groups allow no test.
        """
        tables, sentences, counted, is_named = [], [], [], []
        for word, senses in words.items():
            for sense, members in senses.items():
                row, quotes = {"word": word, "sense": sense}, np.concatenate(list(senses.values()))
                for number, name in enumerate(self._names):
                    typical = self._typical(members[self._group[members] == number])
                    sentences += [row | {"group": name} | quote for quote in typical]
                counted.append(self._by_unit(members, quotes, divisions))
                is_named.append(word in named)
                markers = " ".join(self._markers(members, np.setdiff1d(quotes, members)))
                sizes = {"occurrences": self._by_group(members), "sampled": self._by_group(quotes)}
                table = pd.DataFrame(row | {"group": self._names} | sizes)
                shares = by_group(counted[-1], divisions)
                if len(senses) == 1:  # the only sense has no share to be unsure of
                    shares = shares.assign(**dict.fromkeys(shares.columns.drop("share"), np.nan))
                tables.append(table.join(shares).assign(markers=markers))
        if not tables:
            return pd.DataFrame(columns=["word", "markers", "q", "flagged"]), pd.DataFrame()
        rows = pd.concat(tables, ignore_index=True)
        p, q = np.repeat(tested(counted, divisions, np.array(is_named)), len(self._names), axis=1)
        markers = rows.pop("markers")
        return with_flags(rows, p, q, error_rate).assign(markers=markers), pd.DataFrame(sentences)

    def interval(self, sure: np.ndarray, possible: np.ndarray, divisions: Divisions) -> np.ndarray:
        """Its ends in each group, for a sense that has at least and at most these of all quotes."""
        every = np.arange(len(self._group))
        low, high = (
            by_group(self._by_unit(q, every, divisions), divisions) for q in (sure, possible)
        )
        return np.column_stack([low["low"], high["high"]])

    def _by_group(self, quotes: np.ndarray) -> np.ndarray:
        return np.bincount(self._group[quotes], minlength=len(self._names))

    def _by_unit(self, members: np.ndarray, quotes: np.ndarray, divisions: Divisions) -> Counted:
        units = len(divisions.strata)
        return Counted(*(np.bincount(self._unit[q], minlength=units) for q in (members, quotes)))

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
        ordered = indices[np.argsort(-rows @ rows.sum(axis=0), kind="stable")]
        for context in varied((self._contexts[quote] for quote in ordered), TYPICAL):
            yield {"sentence": str(context), "source": context.source}
