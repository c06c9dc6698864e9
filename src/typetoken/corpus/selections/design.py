"""Chooses a comparison's design: what is shuffled between its groups, and within which strata.

A stratum is a set of documents within which groups are compared, to hold a field constant.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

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
from typetoken.corpus.selections.groups import (
    TEXT,
    Groups,
    Within,
    numbered_by_group,
    value_of_each,
)

# To shuffle authors, each group needs that many, and all over that many divisions.
MIN_AUTHORS, MIN_DIVISIONS = 2, 20
MIN_DOCUMENTS = 3  # in each group; fewer leave next to nothing to shuffle
MAX_UNITS = 1000  # in each group; more are dealt into that many bundles
NOTABLE_GAP = 0.25  # between two groups' shares of their words
AMPLE_DIVISIONS = 10_000  # with which strata cost a test next to nothing
# Groups differ in time if no more than this share of their shuffles do as much. Otherwise a word
# that only follows the year is itself as far from being flagged.
IN_TIME = 0.1
UNITS_A_PERIOD = 4  # in the mean, or few periods would have two groups
_SHUFFLES, _THRESHOLDS, _MOST_EXAMINED = 199, 15, 3000


def designed(groups: Groups, unit: str = "auto", within: Within | str = "auto") -> Groups:
    """With the units and strata that the config's keys of these names ask for."""
    documents, strata, constant = groups.stretches.metadata, None, dict[str, int | None]()
    is_auto = within == "auto" and not groups.are_periods
    if is_auto and (strata := by_text(documents, groups.of_document)) is not None:
        constant = {TEXT: None}
    elif within not in ("auto", "none", "year"):
        constant = {within: None} if isinstance(within, str) else dict(within)
        strata = by_fields(documents, constant)
    for kind in ("authors", "documents", "stretches") if unit == "auto" else [unit]:
        if _has_enough_units(design := _in_units(groups, kind, strata, constant)):
            break
    # Shuffled stretches speak only of these very texts, and so credit nothing to their groups.
    if within == "year" or (is_auto and not constant and design.unit != "stretches"):
        return _with_years_constant(design, only_if_they_differ=is_auto)
    return design


def _in_units(groups: Groups, unit: str, strata: np.ndarray | None, within: Within) -> Groups:
    """`strata` has each document's."""
    texts, labels = groups.stretches, groups.of_stretch
    # Only inside their play do speakers change sides one by one.
    sources = texts.document if TEXT in within and unit == "documents" else texts.numbers_of(unit)
    if strata is None:
        return replace(groups, unit=unit, units=numbered_by_group(labels, sources, MAX_UNITS))
    strata = of_sources(strata[texts.document], sources, texts.words * (labels >= 0))
    cells = np.unique(np.column_stack([strata, labels])[labels >= 0], axis=0)
    mixed = np.flatnonzero(np.bincount(cells[:, 0]) > 1)
    labels = np.where(np.isin(strata, mixed), labels, -1)
    if apart := [name for number, name in enumerate(groups.names) if number not in labels]:
        return replace(_in_units(groups, unit, None, {}), within=within, apart=apart)
    strata, sources = np.searchsorted(mixed, strata) % MAX_UNITS, numbered_by_group(labels, sources)
    if max(groups.sizes(sources)) > MAX_UNITS:
        sources %= max(MAX_UNITS // len(mixed), 1)
    units = numbered_by_group(labels, strata * (sources.max() + 1) + sources)
    strata = value_of_each(strata, units)
    return replace(groups, unit=unit, units=units, strata=strata, within=within)


def _has_enough_units(groups: Groups) -> bool:
    if groups.unit == "authors":
        enough = min(groups.compared.known_authors) >= MIN_AUTHORS
        return enough and groups.distinct_divisions > MIN_DIVISIONS
    return min(groups.sizes(groups.units)) >= MIN_DOCUMENTS


def _with_years_constant(groups: Groups, only_if_they_differ: bool) -> Groups:
    """In periods that are just narrow enough for the groups to be of one time within them.

    The kind of unit stays. If too few authors share a period, nothing can be flagged.
    """
    documents = groups.stretches.metadata
    years = np.array([number_in(value_of(d, "year")) for d in documents], float)  # or NaN
    if alone := alone_in_time(years, groups.of_document):
        return replace(groups, within={"year": None}, apart=[groups.names[n] for n in alone])
    is_needed = not only_if_they_differ or _differ_in_time(groups, years)
    words = np.bincount(groups.stretches.document, groups.stretches.words)
    if not is_needed and gap_in_time(years, groups.of_document, words) < NOTABLE_GAP:
        return groups
    for width in widths_to_try(_years_of_sources(groups, years)[1]):
        within = {"year": width}
        design = _in_units(groups, groups.unit, by_fields(documents, within), within)
        # A gap that lots might give too is still closed, if the groups can afford it.
        if not is_needed and (design.apart or design.distinct_divisions < AMPLE_DIVISIONS):
            return groups
        is_needed = True
        if design.apart or not _differ_in_time(design, years):
            break
    return design


def _differ_in_time(groups: Groups, years: np.ndarray) -> bool:
    """Tests the groups' distributions of years within the strata. `years` are by document."""
    sources, years = _years_of_sources(groups, years)
    labels, strata = groups.of(sources), value_of_each(groups.of_stratum[groups.units], sources)
    dated = np.flatnonzero(np.isfinite(years))
    dated = dated[:: len(dated) // _MOST_EXAMINED + 1]
    years, labels, strata = years[dated], numbered(labels[dated]), numbered(strata[dated])
    if not labels.any():
        return False
    earlier = (years[:, None] <= np.quantile(years, np.linspace(0, 1, _THRESHOLDS + 2)[1:-1])) * 1.0
    sums = np.zeros((strata.max() + 1, _THRESHOLDS))
    np.add.at(sums, strata, earlier)
    earlier -= (sums / np.bincount(strata)[:, None])[strata]
    shuffles = permutations(labels, _SHUFFLES, 0, strata)
    gaps = sum(
        (((shuffles == group) @ earlier) ** 2).sum(axis=1) / size
        for group, size in enumerate(np.bincount(labels))
    )
    return bool(np.mean(gaps >= np.take(gaps, 0) - 1e-9) <= IN_TIME)


def _years_of_sources(groups: Groups, years: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each stretch's author or document, never in bundles, and each one's mean year."""
    kind = "authors" if groups.unit == "authors" else "documents"
    sources = numbered_by_group(groups.compared.of_stretch, groups.stretches.numbers_of(kind))
    years = years[groups.stretches.document]
    words = groups.stretches.words * np.isfinite(years)
    sums = np.bincount(sources + 1, np.nan_to_num(years) * words)[1:]
    totals = np.bincount(sources + 1, words)[1:]
    return sources, sums / np.where(totals > 0, totals, np.nan)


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


def widths_to_try(years: np.ndarray) -> list[int]:
    """From one that gives each period several of these units' years, to ever narrower ones."""
    years = years[np.isfinite(years)]
    most = min(MOST_PERIODS, max(len(years) // UNITS_A_PERIOD, 2))
    first = next((w for w in WIDTHS if len(np.unique(years // w)) <= most), WIDTHS[-1])
    return [width for width in reversed(WIDTHS) if width <= first]
