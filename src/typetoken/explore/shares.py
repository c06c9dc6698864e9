"""Shares, such as a word's of the text or a sense's of a word: intervals and tests by units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from typetoken.explore.contrast import Divisions, Pooled, variance_ratio
from typetoken.explore.significance import significance

MIN_UNITS = 2


class Counted(NamedTuple):
    """For each unit, such as an author."""

    hits: np.ndarray
    totals: np.ndarray


def interval(hits: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """95 %, for the share that such units have in general (Korn and Graubard 1998).

    It is the binomial one for as many trials as would vary as much as the units' jackknife does.
    """
    hits, totals = hits[totals > 0].astype(float), totals[totals > 0].astype(float)
    if len(totals) < MIN_UNITS:
        return np.nan, np.nan
    share = hits.sum() / totals.sum()
    without_each = (hits.sum() - hits) / (totals.sum() - totals)
    variance = (len(totals) - 1) * np.mean((without_each - share) ** 2)
    units = totals.sum() ** 2 / (totals**2).sum()  # fewer, if some hold most of the text
    if 0 < share < 1:
        trials = min(share * (1 - share) / max(variance, 1e-300), totals.sum())
        trials *= (stats.norm.ppf(0.975) / stats.t.ppf(0.975, max(units - 1, 1))) ** 2
    else:  # nothing shows how much the units differ
        trials = units
    successes, failures = share * trials, (1 - share) * trials
    low = stats.beta.ppf(0.025, successes, failures + 1) if share > 0 else 0
    high = stats.beta.ppf(0.975, successes + 1, failures) if share < 1 else 1
    return float(low), float(high)


def _standardised(counted: Counted, divisions: Divisions) -> Counted:
    """Scaled so that each group has equally much of every stratum that several of them have."""
    groups, strata = divisions.labels[0], divisions.strata
    if not strata.any():
        return counted
    cells = np.zeros((strata.max() + 1, divisions.groups))
    np.add.at(cells, (strata, groups), counted.totals)
    least = np.where(cells > 0, cells, np.inf).min(axis=1)
    least[(cells > 0).sum(axis=1) < 2] = 0
    factors = least[strata] / np.maximum(cells[strata, groups], 1)
    return Counted(counted.hits * factors, counted.totals * factors)


def by_group(counted: Counted, divisions: Divisions) -> pd.DataFrame:
    """A row for each group: its share, and its `change` from the first, each with an interval."""
    hits, totals = _standardised(counted, divisions)
    rows = []
    for inside in (divisions.labels[0] == group for group in range(divisions.groups)):
        share = hits[inside].sum() / totals[inside].sum() if totals[inside].any() else np.nan
        rows.append((share, *interval(hits[inside], totals[inside])))
    share, low, high = np.array(rows).T
    change = np.where(np.arange(len(share)) > 0, share - share[0], np.nan)
    below, above = share - low, high - share
    return pd.DataFrame(  # the ends as in Newcombe (1998)
        {"share": share, "low": low, "high": high, "change": change}
        | {"change_low": change - np.hypot(below, above[0])}
        | {"change_high": change + np.hypot(above, below[0])}
    )


def tested(
    each: Sequence[Counted], divisions: Divisions, named: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each share, p and q of its being the same in all groups."""
    ratios = np.full((len(divisions.labels), len(each)), np.nan)
    for column, (hits, totals) in enumerate(each):
        units = np.flatnonzero(totals)
        shares = (hits[units] / totals[units])[:, None]
        if len(units) and np.ptp(shares):
            pooled = Pooled(units, totals[units], shares / shares.std())
            ratios[:, column] = variance_ratio(pooled, divisions)
    verdict = significance(np.sqrt(ratios / (1 + ratios)), named)
    return verdict.p, verdict.q
