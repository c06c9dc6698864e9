"""Samples each word's occurrences in each group, so that no text or author dominates them."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from typetoken.core.hashing import key_factor
from typetoken.core.streams import Stream
from typetoken.corpus.selections.groups import Groups

# A sentence of fewer words is mostly a heading, a stage direction or a call.
SHORT = 5
NEAR = 10  # words on each side that count as an occurrence's company
# No author or document gives a word more than its share of that many, unless the group has fewer.
MIN_SOURCES = 10
MIN_LIMIT = 3  # occurrences that one may always give

_ORDER = ["word", "group", "surplus", "short", "key", "start", "stretch"]

# Gives tables of occurrences, with at least `word`, `stretch`, `hash`, `start` and `short`.
Candidates = Callable[[], Iterable[pd.DataFrame]]


class _Rounds:
    """Among many strata, all groups take their occurrences from the same ones, each in turn.

    An occurrence tells nothing unless the sample has another unit's in its stratum. The order of
    the strata is the same however their units are shuffled, so the test stays fair.
    """

    def __init__(self, candidates: Candidates, groups: Groups, seed: int) -> None:
        self._stratum = groups.of_stratum[groups.units]
        seen = pd.DataFrame()
        for rows in candidates():
            at = rows["stretch"]
            found = rows[["word"]].assign(stratum=self._stratum[at], unit=groups.units[at])
            seen = pd.concat([seen, found]).drop_duplicates()
            seen = seen.groupby(["word", "stratum"]).head(len(groups.names))
        self._units = seen.value_counts(["word", "stratum"]).rename("units")
        self._lot = Stream.SAMPLED_STRATA.generator(seed).permutation(groups.of_stratum.max() + 1)

    def __call__(self, ordered: pd.DataFrame) -> pd.DataFrame:
        rows = ordered.assign(stratum=self._stratum[ordered["stretch"]]).reset_index(drop=True)
        units = rows.join(self._units, on=["word", "stratum"])["units"]
        turn = rows.groupby(["word", "group", "stratum"]).cumcount()
        keys = self._lot[rows["stratum"]], -units, turn, units < 2, rows["group"], rows["word"]
        return ordered.iloc[np.lexsort(keys)]


def draw_sample(
    candidates: Candidates, groups: Groups, contexts: np.ndarray, seed: int
) -> pd.DataFrame:
    """The occurrences with the lowest keys, as for distilling, but only so many from one source.

    `contexts` has a number for each word. Short sentences come last, and after them
    those from text that is a surplus of their group in its stratum. See also `_Rounds`.
    """
    groups, sources = groups.compared, groups.sources
    is_surplus = ~groups.balanced(groups.of_unit, seed)
    limits = np.ceil(contexts[:, None] / np.minimum(groups.sizes(sources), MIN_SOURCES))
    limit, kept = np.maximum(limits, MIN_LIMIT), pd.DataFrame()
    rounds = _Rounds(candidates, groups, seed) if groups.of_stratum.max() >= MIN_SOURCES else None
    for rows in candidates():
        at, keys = rows["stretch"], rows["hash"].to_numpy() * np.uint64(key_factor(seed))
        rows = rows.assign(key=keys, group=groups.of_stretch[at])
        rows = rows.assign(source=sources[at], surplus=is_surplus[at])
        kept = pd.concat([kept, rows] if len(kept) else [rows]).sort_values(_ORDER)
        kept = kept.drop_duplicates(["word", "group", "key", "start"])
        from_source = kept.groupby(["word", "source"]).cumcount()
        kept = kept[from_source < limit[kept["word"], kept["group"]]]
        kept = rounds(kept) if rounds else kept
        kept = kept[kept.groupby(["word", "group"]).cumcount() < contexts[kept["word"]]]
    return kept.reset_index(drop=True)
