"""How far groups of units differ within their strata, as they are and in each shuffle."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from typetoken.corpus.selections.groups import Groups

SHUFFLES = 999  # of a measure that needs no training for them
_VALUES_AT_ONCE = 2_000_000


class Pooled(NamedTuple):
    """A word's occurrences by unit, such as a document. Units are what is shuffled."""

    units: np.ndarray
    weights: np.ndarray
    means: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, units: np.ndarray) -> Self:
        distinct, inverse, sizes = np.unique(units, return_inverse=True, return_counts=True)
        sums = np.add.reduceat(rows[np.argsort(inverse, kind="stable")], np.cumsum(sizes) - sizes)
        return cls(distinct, sizes, sums / sizes[:, None].astype(rows.dtype))


class Divisions(NamedTuple):
    """The ways in which units are dealt into groups."""

    labels: np.ndarray  # each unit's group: in row 0 the true one, then in each shuffle
    strata: np.ndarray  # of each unit

    @classmethod
    def of(cls, groups: Groups, seed: int, shuffles: int = SHUFFLES) -> Self:
        return cls(groups.shuffles(shuffles, seed), groups.of_stratum)

    @classmethod
    def plain(cls, labels: np.ndarray) -> Self:
        return cls(labels, np.zeros(labels.shape[1], int))

    @property
    def groups(self) -> int:
        return int(self.labels[0].max()) + 1


class Contrast(NamedTuple):
    """For each division of the units, and NaN where it leaves a group without the word."""

    distance: np.ndarray  # half the squared distance of the groups' means, over all pairs
    from_first: np.ndarray  # the same for each group and the first
    pairwise_distance: float  # APD: the average cosine distance between the true groups' usages


class Regression:
    """Weighted least squares of rows on their groups, with a mean for each stratum.

    So groups are compared only within strata. With one stratum, it gives their plain means.
    Arrays start with the divisions, and are NaN for one that cannot compare all groups.
    """

    def __init__(
        self,
        rows: np.ndarray,
        weights: np.ndarray,
        labels: np.ndarray,
        strata: np.ndarray,
        count: int,
    ) -> None:
        """The units come in the order of their strata."""
        self._rows, self._weights, self._labels = rows, weights, labels
        _, starts, strata = np.unique(strata, return_index=True, return_inverse=True)
        share = weights / np.add.reduceat(weights, starts)[strata]  # of each unit in its stratum
        self._free, self._freedom = np.maximum(1 - share, 1e-12), len(rows) - len(starts)
        self._residuals = rows - np.add.reduceat(rows * share[:, None], starts)[strata]
        member = labels[:, None] == np.arange(1, count)[:, None]
        self._design = member - np.add.reduceat(member * share, starts, axis=2)[..., strata]
        weighted = self._design * weights
        information = weighted @ self._design.mT
        is_singular = np.linalg.eigvalsh(information)[:, 0] < 1e-9 * weights.sum()
        information[is_singular] = np.eye(count - 1)
        self._inverse = np.linalg.inv(information)
        self._inverse[is_singular] = np.nan
        flat = weighted.reshape(-1, len(rows)) @ self._residuals  # one product, not a thousand
        self._sums = flat.reshape(len(labels), count - 1, -1)

    @cached_property
    def effects(self) -> np.ndarray:
        """Each group's mean minus the first's."""
        effects = self._inverse @ self._sums
        return np.concatenate([0 * effects[:, :1], effects], axis=1)

    @property
    def true_means(self) -> np.ndarray:
        """Those that the groups would have if each had its share of every stratum."""
        rest = self._rows - self.effects[0][self._labels[0]]
        return self.effects[0] + np.average(rest, axis=0, weights=self._weights)

    @property
    def variance_ratio(self) -> np.ndarray:
        """Variance between groups over that within, as in ANOVA if all are of equal size.

        Each division is set against what its own units would give by chance, since a light
        group's mean strays further.
        """
        between = (self._inverse * (self._sums @ self._sums.mT)).sum(axis=(1, 2))
        return self._ratio(between[:, None], (self._residuals**2).sum(axis=1, keepdims=True))[:, 0]

    @property
    def variance_ratios(self) -> np.ndarray:
        """The same for each column of the rows by itself."""
        between = (self._inverse @ self._sums * self._sums).sum(axis=1)
        return self._ratio(between, self._residuals**2)

    def _ratio(self, between: np.ndarray, squares: np.ndarray) -> np.ndarray:
        pull = (self._inverse @ self._design * self._design).mean(axis=1)
        whole = pull * (self._weights**2 / self._free) @ squares * self._freedom
        return between / np.maximum(whole - between, 1e-6 * whole + 1e-12)


def _regressions(word: Pooled, divisions: Divisions, turn: bool = True) -> Iterator[Regression]:
    """For some of the divisions at a time. Unless they may `turn`, the columns stay apart."""
    order, count = np.argsort(divisions.strata[word.units], kind="stable"), divisions.groups
    units, weights = word.units[order], word.weights[order].astype(np.float64)
    rows = word.means[order].astype(np.float64)
    if turn and len(rows) < rows.shape[1]:  # the same lengths and angles in fewer numbers
        rows = np.asarray(np.linalg.qr(rows.T, mode="r")).T
    step = max(_VALUES_AT_ONCE // (count * len(rows)), 1)
    for first in range(0, len(divisions.labels), step):
        labels = divisions.labels[first : first + step, units]
        yield Regression(rows, weights, labels, divisions.strata[units], count)


def contrast(word: Pooled, divisions: Divisions) -> Contrast:
    """Compares a word's group means within the strata."""
    distances, from_first = list[np.ndarray](), []
    for fit in _regressions(word, divisions):
        if not distances:
            cosines = (fit.true_means @ fit.true_means.T)[np.triu_indices(divisions.groups, 1)]
        distances.append(fit.effects.var(axis=1, ddof=1).sum(axis=1))
        from_first.append((fit.effects**2).sum(axis=2) / 2)
    return Contrast(np.concatenate(distances), np.concatenate(from_first), 1 - cosines.mean())


def variance_ratio(word: Pooled, divisions: Divisions) -> np.ndarray:
    """The test's statistic. A text's occurrences are alike, so they weigh by their root."""
    fits = _regressions(word._replace(weights=np.sqrt(word.weights)), divisions)
    return np.concatenate([fit.variance_ratio for fit in fits])


def variance_ratios(values: Pooled, divisions: Divisions) -> np.ndarray:
    """As (divisions, columns), where each column is a value of its own, such as a word's rate."""
    fits = _regressions(values._replace(weights=np.sqrt(values.weights)), divisions, turn=False)
    return np.concatenate([fit.variance_ratios for fit in fits])
