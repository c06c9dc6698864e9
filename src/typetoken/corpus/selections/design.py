"""Chooses a comparison's design: what is shuffled between its groups, and within which strata."""

from dataclasses import replace

import numpy as np

from typetoken.corpus.selections.groups import Groups, numbered_by_group, value_of_each
from typetoken.corpus.selections.strata import (
    TEXT,
    Within,
    alone_in_time,
    by_fields,
    by_text,
    differ_in_time,
    gap_in_time,
    of_sources,
    widths_to_try,
    years_of,
)

# To shuffle authors, each group needs that many, and all over that many divisions.
MIN_AUTHORS, MIN_DIVISIONS = 2, 20
MIN_DOCUMENTS = 3  # in each group; fewer leave next to nothing to shuffle
MAX_UNITS = 1000  # in each group; more are dealt into that many bundles
NOTABLE_GAP = 0.25  # between two groups' shares of their words
AMPLE_DIVISIONS = 10_000  # with which strata cost a test next to nothing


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
    years = years_of(documents)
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
    sources, means = _years_of_sources(groups, years)
    strata = value_of_each(groups.of_stratum[groups.units], sources)
    return differ_in_time(means, groups.of(sources), strata)


def _years_of_sources(groups: Groups, years: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each stretch's author or document, never in bundles, and each one's mean year."""
    kind = "authors" if groups.unit == "authors" else "documents"
    sources = numbered_by_group(groups.compared.of_stretch, groups.stretches.numbers_of(kind))
    years = years[groups.stretches.document]
    words = groups.stretches.words * np.isfinite(years)
    sums = np.bincount(sources + 1, np.nan_to_num(years) * words)[1:]
    totals = np.bincount(sources + 1, words)[1:]
    return sources, sums / np.where(totals > 0, totals, np.nan)
