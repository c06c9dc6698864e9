"""Shares, such as a word's of the text or a sense's of a word: intervals and tests by units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from typetoken.explore.contrast import Divisions, Pooled, variance_ratios
from typetoken.explore.significance import significance

MIN_UNITS = 2
_VALUES_AT_ONCE = 2_000_000


class Counted(NamedTuple):
    """For each unit, such as an author."""

    hits: np.ndarray
    totals: np.ndarray


class Contrasts(NamedTuple):
    """As (groups, shares)."""

    is_higher: np.ndarray  # than in the other groups, with the units weighed as in the test
    p: np.ndarray
    q: np.ndarray


def interval(hits: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """95 %, for the share that such units have in general (Korn and Graubard 1998).

    It is the binomial one for as many trials as would vary as much as the units' jackknife does.
    """
    from scipy.special import betaincinv, ndtri, stdtrit  # slow to import

    hits, totals = hits[totals > 0].astype(float), totals[totals > 0].astype(float)
    if len(totals) < MIN_UNITS:
        return np.nan, np.nan
    share = hits.sum() / totals.sum()
    without_each = (hits.sum() - hits) / (totals.sum() - totals)
    variance = (len(totals) - 1) * np.mean((without_each - share) ** 2)
    units = totals.sum() ** 2 / (totals**2).sum()  # fewer, if some hold most of the text
    if 0 < share < 1:
        trials = min(share * (1 - share) / max(variance, 1e-300), totals.sum())
        trials *= (ndtri(0.975) / stdtrit(max(units - 1, 1), 0.975)) ** 2
    else:  # nothing shows how much the units differ
        trials = units
    successes, failures = share * trials, (1 - share) * trials
    low = betaincinv(successes, failures + 1, 0.025) if share > 0 else 0
    high = betaincinv(successes + 1, failures, 0.975) if share < 1 else 1
    return float(low), float(high)


def equal_mix(totals: np.ndarray, divisions: Divisions) -> np.ndarray:
    """Each unit's factor, by which all groups have equally much of a stratum that several have."""
    groups, strata = divisions.labels[0], divisions.strata
    if not strata.any():
        return np.ones(len(totals))
    cells = np.zeros((strata.max() + 1, divisions.groups))
    np.add.at(cells, (strata, groups), totals)
    least = np.where(cells > 0, cells, np.inf).min(axis=1)
    least[(cells > 0).sum(axis=1) < 2] = 0
    return least[strata] / np.maximum(cells[strata, groups], 1)


def by_group(counted: Counted, divisions: Divisions) -> pd.DataFrame:
    """A row for each group: its share, and its `change` from the first, each with an interval."""
    hits, totals = np.array(counted) * equal_mix(counted.totals, divisions)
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


def _statistics(hits: np.ndarray, totals: np.ndarray, divisions: Divisions) -> np.ndarray:
    """As (divisions, columns). `hits` has a row for each unit, and a column for each share."""
    units, statistics = (
        np.flatnonzero(totals),
        np.full((len(divisions.labels), hits.shape[1]), np.nan),
    )
    step = max(_VALUES_AT_ONCE // max(len(units), 1), 1)
    for first in range(0, hits.shape[1], step) if len(units) and divisions.groups > 1 else ():
        shares = hits[units, first : first + step] / totals[units, None]
        if len(varying := np.flatnonzero(np.ptp(shares, axis=0))):
            pooled = Pooled(units, totals[units], shares[:, varying] / shares.std(axis=0)[varying])
            ratios = variance_ratios(pooled, divisions)
            statistics[:, first + varying] = np.sqrt(ratios / (1 + ratios))
    return statistics


def tested(
    each: Sequence[Counted], divisions: Divisions, named: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each share, p and q of its being the same in all groups."""
    columns = [_statistics(hits[:, None], totals, divisions) for hits, totals in each]
    verdict = significance(np.hstack(columns), named)
    return verdict.p, verdict.q


def with_flags(
    rows: pd.DataFrame, p: np.ndarray, q: np.ndarray, rate: float | None
) -> pd.DataFrame:
    """Without an error rate, the groups allow no test."""
    rows = rows.assign(p=p if rate else np.nan, q=q if rate else np.nan)
    return rows.assign(flagged=rows["q"] <= (rate or 0))


def against_the_rest(hits: np.ndarray, totals: np.ndarray, divisions: Divisions) -> Contrasts:
    """Tests each group's share against that in all others, for each column of `hits`."""
    statistics, excess, (true, *_), strata = [], [], *divisions
    weights = np.sqrt(totals)
    for group in range(divisions.groups):
        if group != 1 or divisions.groups > 2:  # two groups have only one difference
            labels = (divisions.labels == group).astype(np.int16)
            statistics.append(_statistics(hits, totals, Divisions(labels, strata)))
        inside = np.bincount(strata, weights * (true == group))
        share = inside / np.maximum(np.bincount(strata, weights), 1)
        excess.append(((true == group) - share[strata]) / np.maximum(weights, 1) @ hits)
    verdict = significance(np.hstack(statistics))
    p, q = (np.resize(values, np.shape(excess)) for values in (verdict.p, verdict.q))
    return Contrasts(np.array(excess) > 0, p, q)
