"""Strata: the sets of documents within which groups are compared, to hold a field constant."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from typetoken.core.streams import permutations
from typetoken.corpus.documents import Metadata, folded
from typetoken.corpus.selections.fields import (
    MOST_PERIODS,
    WIDTHS,
    by_period,
    by_value,
    number_in,
    numbered,
    play_of,
    value_of,
)

Within = Mapping[str, int | None]  # fields, each with the width of its periods if it has some
TEXT = "(text)"  # in place of a field, for the parts of one text

# Groups differ in time if no more than this share of their shuffles do as much. Otherwise a word
# that only follows the year is itself as far from being flagged.
IN_TIME = 0.1
UNITS_A_PERIOD = 4  # in the mean, or few periods would have two groups
_SHUFFLES, _THRESHOLDS, _MOST_EXAMINED = 199, 15, 3000


def by_fields(documents: Sequence[Metadata], within: Within) -> np.ndarray:
    """Each document's stratum. Those that lack a field form one of their own."""
    each = (
        by_period(documents, field, width) if width else by_value(documents, field)
        for field, width in within.items()
    )
    return numbered(zip(*(numbers for _, numbers in each), strict=True))


def by_text(documents: Sequence[Metadata], groups: np.ndarray) -> np.ndarray | None:
    """Each document's text, if most documents are parts of a text that several groups share.

    Speakers are kept with their play however few plays have several groups.
    """
    inside, texts = np.flatnonzero(groups >= 0).tolist(), np.zeros(len(groups), int)
    plays = [play_of(documents[n]) for n in inside]
    if sum(map(bool, plays)) > len(plays) / 2:
        texts[inside] = numbered(play or n for n, play in enumerate(plays))
        if np.unique([texts[inside], groups[inside]], axis=1).shape[1] > texts.max() + 1:
            return texts
    for named in _ways_to_name_a_text([documents[n] for n in inside], groups[inside]):
        groups_of_text = np.bincount(np.unique([named, groups[inside]], axis=1)[0])
        if named.any() and np.mean(groups_of_text[named] > 1) > 0.5:
            texts[inside] = named
            return texts
    return None


def _ways_to_name_a_text(documents: Sequence[Metadata], groups: np.ndarray) -> Iterator[np.ndarray]:
    """By title, author and year; then by each field of which no group has a value twice."""

    def by(field: str, *further: str) -> np.ndarray:
        values = ([folded(value_of(d, name)) for name in (field, *further)] for d in documents)
        return numbered(tuple(row) if row[0] else number for number, row in enumerate(values))

    yield by("title", "author", "year")
    for texts in map(by, documents[0]):
        if np.unique([texts, groups], axis=1).shape[1] == len(documents):
            yield texts


def of_sources(strata: np.ndarray, sources: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Puts each author or document into the stratum with most of its words. All are by stretch."""
    cells, cell_of = np.unique(np.column_stack([sources, strata]), axis=0, return_inverse=True)
    ranked = cells[np.argsort(-np.bincount(cell_of.ravel(), words), kind="stable")]
    distinct, largest = np.unique(ranked[:, 0], return_index=True)
    return ranked[largest, 1][np.searchsorted(distinct, sources)]


def years_of(documents: Sequence[Metadata]) -> np.ndarray:
    """NaN where a document has none."""
    return np.array([number_in(value_of(document, "year")) for document in documents], float)


def alone_in_time(years: np.ndarray, groups: np.ndarray) -> list[int]:
    """The groups whose years overlap with no other's. Both arrays are by document."""
    dated = (groups >= 0) & np.isfinite(years)
    if dated.sum() <= (groups >= 0).sum() / 2:
        return []
    each = {group: years[dated & (groups == group)] for group in np.unique(groups[dated]).tolist()}

    def meet(one: int, other: int) -> bool:
        a, b = each[one], each[other]
        return one != other and max(a.min(), b.min()) <= min(a.max(), b.max())

    return [one for one in each if len(each) > 1 and not any(meet(one, other) for other in each)]


def gap_in_time(years: np.ndarray, groups: np.ndarray, words: np.ndarray) -> float:
    """The most by which two groups' shares of their words differ in any span of years.

    The arrays are by document.
    """
    dated = (groups >= 0) & np.isfinite(years)
    distinct, numbers = np.unique(years[dated], return_inverse=True)
    sums = np.zeros((groups.max() + 1, len(distinct) + 1))
    np.add.at(sums, (groups[dated], numbers + 1), words[dated])
    sums = sums[sums.any(axis=1)]
    until = sums.cumsum(axis=1) / sums.sum(axis=1, keepdims=True)
    return float(np.ptp(until[:, None] - until, axis=2).max(initial=0))


def differ_in_time(years: np.ndarray, groups: np.ndarray, strata: np.ndarray) -> bool:
    """Tests the groups' distributions of years within the strata. The arrays are by unit."""
    dated = np.flatnonzero(np.isfinite(years))
    dated = dated[:: len(dated) // _MOST_EXAMINED + 1]
    years, groups, strata = years[dated], numbered(groups[dated]), numbered(strata[dated])
    if not groups.any():
        return False
    earlier = (years[:, None] <= np.quantile(years, np.linspace(0, 1, _THRESHOLDS + 2)[1:-1])) * 1.0
    sums = np.zeros((strata.max() + 1, _THRESHOLDS))
    np.add.at(sums, strata, earlier)
    earlier -= (sums / np.bincount(strata)[:, None])[strata]
    labels = permutations(groups, _SHUFFLES, 0, strata)
    gaps = sum(
        (((labels == group) @ earlier) ** 2).sum(axis=1) / size
        for group, size in enumerate(np.bincount(groups))
    )
    return bool(np.mean(gaps >= np.take(gaps, 0) - 1e-9) <= IN_TIME)


def widths_to_try(years: np.ndarray) -> list[int]:
    """From one that gives each period several of these units' years, to ever narrower ones."""
    years = years[np.isfinite(years)]
    most = min(MOST_PERIODS, max(len(years) // UNITS_A_PERIOD, 2))
    first = next((w for w in WIDTHS if len(np.unique(years // w)) <= most), WIDTHS[-1])
    return [width for width in reversed(WIDTHS) if width <= first]
