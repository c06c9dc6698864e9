"""How far a word's occurrences differ between groups, as they are and shuffled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from typetoken.core.vectors import unit

MIN_WORDS = 10  # the mean of fewer would be the words' own meaning, not their group's style
PAIRWISE_POWER = 1.5  # best on DWUG DE; 2 is best on DWUG EN (benchmarks/change_measures.py)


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


class Contrast(NamedTuple):
    """For each division of the units, and NaN where it leaves a group without the word."""

    distance: np.ndarray  # half the squared distance of the groups' means, over all pairs
    from_first: np.ndarray  # the same for each group and the first
    ratio: np.ndarray  # of the variation between the groups to that within them
    pairwise_distance: float  # APD: the average cosine distance between the true groups' usages


@dataclass(frozen=True)
class Differences:
    """Arrays start with the divisions, the true one first, and end with the words."""

    distances: np.ndarray
    from_first: np.ndarray  # (divisions, groups, words)
    statistics: np.ndarray  # that the test goes by
    pairwise_distance: np.ndarray  # of each word; 1 for a model with one vector a group

    @staticmethod
    def of(words: Sequence[Pooled | None], divisions: np.ndarray) -> "Differences":
        """Contrasts each word in each division. A word given as None gets NaN."""
        distances, statistics = np.full((2, len(divisions), len(words)), np.nan)
        shape = len(divisions), divisions[0].max() + 1, len(words)
        from_first, pairwise = np.full(shape, np.nan, np.float32), np.full(len(words), np.nan)
        for n, word in enumerate(words):
            if word:
                measures = contrast(word, divisions)
                distances[:, n], from_first[..., n], statistics[:, n], pairwise[n] = measures
        return Differences(distances, from_first, statistics, pairwise)

    @property
    def scores(self) -> np.ndarray:
        """The size of each word's change, beyond what the shuffles give."""
        return size_of_change(self.distances[0] - by_chance(self.distances), self.pairwise_distance)


class Occurrences:
    """An encoder's vectors, each minus its group's centre. Rows of zeros count as unreadable."""

    def __init__(self, rows: np.ndarray, words: np.ndarray, groups: np.ndarray, count: int) -> None:
        """`words` and `groups` have a number for each row, and there are `count` groups."""
        self.known, self._words = rows.any(axis=1), words
        self.centres = group_centres(rows[self.known], words[self.known], groups[self.known], count)
        self.rows = unit(rows - self.centres[groups])

    def of_word(self, word: int) -> np.ndarray:
        """The numbers of its readable rows."""
        return np.flatnonzero(self.known & (self._words == word))

    def measure(
        self, words: Iterable[int], units: np.ndarray, divisions: np.ndarray
    ) -> Differences:
        """`units` has each row's unit, and `divisions` each unit's group, as for `contrast`."""
        pooled = [
            Pooled.of(self.rows[indices], units[indices]) if len(indices) else None
            for indices in map(self.of_word, words)
        ]
        return Differences.of(pooled, divisions)


def group_centres(
    rows: np.ndarray, words: np.ndarray, groups: np.ndarray, count: int
) -> np.ndarray:
    """Each group's mean over words. Without it, a group's general style would count as change."""
    centres = np.zeros((count, rows.shape[1]), rows.dtype)
    having = [set(words[groups == group].tolist()) for group in range(count)]
    if len(everywhere := set.intersection(*having)) >= MIN_WORDS:
        for group, centre in enumerate(centres):
            shared = (groups == group) & np.isin(words, list(everywhere))
            centre[:] = Pooled.of(rows[shared], words[shared]).means.mean(axis=0)
    return centres


def _group_means(
    rows: np.ndarray, weights: np.ndarray, labels: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's weight and mean in each division, or NaN."""
    inside = [(labels == group) * weights for group in range(count)]
    totals = np.array([group_weights.sum(axis=1) for group_weights in inside])
    totals[totals == 0] = np.nan
    return totals, np.array([group_weights @ rows for group_weights in inside]) / totals[..., None]


def _variance_ratio(
    rows: np.ndarray, sizes: np.ndarray, labels: np.ndarray, count: int
) -> np.ndarray:
    """Variance between groups over that within, as in ANOVA if units and groups are of equal size.

    A text's occurrences resemble each other, so they weigh by their root. Each division is set
    against what its own units would give by chance, since a light group's mean strays further.
    """
    weights = np.sqrt(sizes.astype(np.float64))
    rows = rows - np.average(rows, axis=0, weights=weights)
    totals, means = _group_means(rows, weights, labels, count)
    between = (totals * (means**2).sum(axis=2)).sum(axis=0)
    pull = 1 / np.take_along_axis(totals.T, labels, axis=1) - 1 / weights.sum()
    whole = pull @ (weights**2 * (rows**2).sum(axis=1)) * len(rows) / (count - 1)
    return between / np.maximum(whole - between, 1e-6 * whole + 1e-12)


def contrast(word: Pooled, divisions: np.ndarray) -> Contrast:
    """Compares a word's group means. `divisions` has each unit's true group, then shuffled ones."""
    rows, count = word.means.astype(np.float64), divisions[0].max() + 1
    if len(rows) < rows.shape[1]:  # the same lengths and angles in fewer numbers
        rows = np.asarray(np.linalg.qr(rows.T, mode="r")).T
    labels = divisions[:, word.units]
    means = _group_means(rows, word.weights.astype(np.float64), labels, count)[1]
    cosines = means[:, 0] @ means[:, 0].T
    return Contrast(
        distance=means.var(axis=0, ddof=1).sum(axis=1),
        from_first=((means - means[0]) ** 2).sum(axis=2).T / 2,
        ratio=_variance_ratio(rows, word.weights, labels, count),
        pairwise_distance=float(1 - cosines[np.triu_indices(count, 1)].mean()),
    )


def by_chance(distances: np.ndarray) -> np.ndarray:
    """The mean distance in the shuffles (rows 1 and on) that have the word, or 0 if none has."""
    return np.nansum(distances[1:], axis=0) / np.maximum(np.isfinite(distances[1:]).sum(axis=0), 1)


def size_of_change(
    beyond_chance: np.ndarray, pairwise_distance: np.ndarray | float, power: float = PAIRWISE_POWER
) -> np.ndarray:
    """How far the mean has moved, weighted by how unlike the groups' occurrences are.

    People count a move between unlike senses for more than a drift within one.
    """
    moved = np.sign(beyond_chance) * np.sqrt(np.abs(beyond_chance))
    return moved * np.maximum(pairwise_distance, 0) ** power
