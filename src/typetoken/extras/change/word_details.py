"""How a compared word differs between the groups: its neighbours, senses and typical sentences."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from typetoken.core.neighbours import NEIGHBOURS, nearest
from typetoken.core.vectors import Vectors, unit
from typetoken.embeddings.states.store import Store
from typetoken.explore.contrast import Divisions
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.shares import Counted, by_group, tested
from typetoken.explore.text.contexts import Context, varied

WIDER = 3 * NEIGHBOURS  # one that only slips a few places is not lost
SHARED = "(both)"
ON_MAP = 4  # of each kind
MARKERS, TYPICAL = 6, 3


class Neighbourhoods:
    def __init__(
        self, vectors: Sequence[Vectors], words: Sequence[str], among: Sequence[str]
    ) -> None:
        """All groups must have the words `among`, or one would lose a neighbour that it lacks."""
        self._vectors = vectors
        self._near = []
        for space in vectors:
            near = nearest(space, words, among, WIDER)
            self._near.append({word: [other.word for other in near[word]] for word in near})

    def __call__(self, word: str, group: int) -> dict[str, list[str]]:
        """The word's neighbours in that group, and those gained, lost or kept since the first."""
        first, here = self._near[0].get(word, []), self._near[group].get(word, [])
        before, now = (first[:NEIGHBOURS], here[:NEIGHBOURS]) if group else ([], [])
        either = dict.fromkeys(now + before)
        return {
            "neighbours": here[:NEIGHBOURS],
            "gained": [other for other in now if other not in first],
            "lost": [other for other in before if other not in here],
            "kept": [other for other in either if other in first and other in here],
        }

    def points(self, word: str, names: Sequence[str]) -> pd.DataFrame:
        """The cosines with the word in the first group (x) and in the last (y)."""
        first, last, by_kind = self._vectors[0], self._vectors[-1], self(word, len(names) - 1)
        points = [
            (name, word, space.of([word])[0])
            for name, space in zip(names, self._vectors, strict=True)
            if word in space.row
        ]
        for name, kind, spaces in (
            (names[0], "lost", [first]),
            (SHARED, "kept", [first, last]),
            (names[-1], "gained", [last]),
        ):
            for other in by_kind[kind][:ON_MAP]:
                summed = np.sum([space.of([other])[0] for space in spaces], axis=0)
                points.append((name, other, unit(summed)))
        groups, labels, rows = zip(*points, strict=True)
        x, y = (np.array(rows) @ space.of([word])[0] for space in (first, last))
        return pd.DataFrame({"word": word, "group": groups, "label": labels, "x": x, "y": y})


class Senses:
    def __init__(
        self,
        quotes: pd.DataFrame,
        rows: np.ndarray,
        store: Store | None,
        names: Sequence[str],
        content: Collection[str],
    ) -> None:
        """`rows` are the quotes' vectors, and each quote has its `unit` and `metadata`."""
        self._rows, self._names = unit(rows), names
        self.divide, self._is_tuned = bool(store), bool(store and store.tuned)
        self._by_word = (quotes[rows.any(axis=1)] if store else quotes).groupby("word").groups
        self._company = [set(words).intersection(content) for words in quotes["company"]]
        self._usual = self._counted(range(len(quotes)))
        self._group, self._unit = quotes["group"].to_numpy(), quotes["unit"].to_numpy()
        printed = quotes[["printed", "printed_start", "printed_end", "metadata"]]
        self._contexts = [Context(*quote) for quote in printed.itertuples(index=False)]

    def tables(
        self, words: Iterable[tuple[int, str]], divisions: Divisions, named: Collection[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The senses' shares and their sentences, for words given with their indices."""
        tables, sentences, counted, is_named = [], [], [], []
        for index, word in words:
            quotes = np.array(self._by_word.get(index, []))
            for sense, members in enumerate(self._senses_among(quotes), 1):
                row = {"word": word, "sense": sense}
                for number, name in enumerate(self._names):
                    typical = self._typical(members[self._group[members] == number])
                    sentences += [row | {"group": name} | quote for quote in typical]
                counted.append(self._by_unit(members, quotes, len(divisions.strata)))
                is_named.append(word in named)
                markers = " ".join(self._markers(members, np.setdiff1d(quotes, members)))
                sizes = {"occurrences": self._by_group(members), "sampled": self._by_group(quotes)}
                table = pd.DataFrame(row | {"group": self._names} | sizes)
                shares = by_group(counted[-1], divisions)
                if len(members) == len(quotes):  # the only sense has no share to be unsure of
                    shares = shares.assign(**dict.fromkeys(shares.columns.drop("share"), np.nan))
                tables.append(table.join(shares).assign(markers=markers))
        if not tables:
            return pd.DataFrame(columns=["word", "markers", "p", "q"]), pd.DataFrame()
        rows = pd.concat(tables, ignore_index=True)
        p, q = np.repeat(tested(counted, divisions, np.array(is_named)), len(self._names), axis=1)
        markers = rows.pop("markers")
        return rows.assign(p=p, q=q, markers=markers), pd.DataFrame(sentences)

    def _senses_among(self, quotes: np.ndarray) -> list[np.ndarray]:
        if not len(quotes):
            return []
        if not self.divide:
            return [quotes]
        return [quotes[members] for members in clusters(self._rows[quotes], self._is_tuned)[0]]

    def _by_group(self, quotes: np.ndarray) -> np.ndarray:
        return np.bincount(self._group[quotes], minlength=len(self._names))

    def _by_unit(self, members: np.ndarray, quotes: np.ndarray, units: int) -> Counted:
        hits, totals = (np.bincount(self._unit[q], minlength=units) for q in (members, quotes))
        return Counted(hits, totals)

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
