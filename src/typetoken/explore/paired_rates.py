"""Words' frequencies between groups that are parts of the same texts, as a play's speakers are."""

from collections.abc import Iterator, Mapping

import numpy as np

from typetoken.core.errors import listing
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.groups import TEXT, Groups
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import held_constant, is_testable, scope
from typetoken.explore.shares import Counted, by_group, tested
from typetoken.explore.significance import CHANCE

MOST_GROUPS = 12


def paired_rates(
    groups: Groups, hits: Mapping[str, np.ndarray], words: np.ndarray
) -> Iterator[str]:
    """A sentence on each word, if the groups can be paired. The counts are by document.

    A group's plain rate also depends on which texts give it most to say. These do not.
    """
    if not 2 <= len(groups.names) <= MOST_GROUPS or groups.are_periods:
        return
    design = designed(groups)
    if TEXT not in design.within or design.strata is None or design.unit == "stretches":
        return
    unit_of = np.full(len(words), -1)
    unit_of[design.stretches.document] = design.units

    def by_unit(counts: np.ndarray) -> np.ndarray:
        return np.bincount(unit_of + 1, counts)[1:]

    counted = {word: Counted(by_unit(n), by_unit(words)) for word, n in hits.items() if n.any()}
    divisions, strata = Divisions.of(design, 0), design.strata.max() + 1
    held = f"{held_constant(design)} ({strata:,} of them)"
    for word, counts in counted.items():
        shares = zip(design.names, by_group(counts, divisions)["share"], strict=True)
        rates = listing([f"{1e6 * share:,.0f} in {name}" for name, share in shares])
        (p,), _ = tested([counts], divisions)
        if not is_testable(design, CHANCE) or np.isnan(p):
            verdict = "That is too little to test"
        else:
            verdict = f"That is {'more than' if p <= CHANCE else 'within'} chance (p = {p:.2g})"
        yield f"Compared within {held}, '{word}' has {rates} per million words. {verdict}."
    yield from scope(design)
