"""How far a word's occurrences differ between groups, as they are and shuffled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.linalg import solve_triangular

from typetoken.core.vectors import unit
from typetoken.corpus.documents import in_blocks
from typetoken.explore.contrast import Divisions, Pooled, Regression, contrast, variance_ratio

MIN_WORDS = 10  # the mean of fewer would be the words' own meaning, not their group's style
MOVE_WEIGHT = 1  # chosen on half of DWUG's words, by benchmarks/change_measures.py
MOST_TIMES = 40  # the least of 10, 20 and 40 that costs the sense encoder nothing there
PAIRWISE_POWER = 1.5
_ROWS_AT_ONCE = 2000


Planted = dict[float, dict[int, Pooled]]  # by the planted share and the word's index


@dataclass(frozen=True)
class Differences:
    """Arrays start with the divisions, the true one first, and end with the words."""

    distances: np.ndarray
    from_first: np.ndarray  # (divisions, groups, words)
    statistics: np.ndarray  # that the test goes by
    pairwise_distance: np.ndarray  # of each word; 1 for a model with one vector a group
    planted: dict[float, dict[int, np.ndarray]]  # the statistics with each planted change
    by_encoder: bool

    @staticmethod
    def of(
        words: Sequence[Pooled | None],
        divisions: Divisions,
        planted: Planted | None = None,
        by_encoder: bool = True,
    ) -> "Differences":
        """Contrasts each word in each division. A word given as None gets NaN."""
        distances, statistics = np.full((2, len(divisions.labels), len(words)), np.nan)
        shape = len(divisions.labels), divisions.groups, len(words)
        from_first, pairwise = np.full(shape, np.nan, np.float32), np.full(len(words), np.nan)
        without_habits = Habits(words, len(divisions.strata))
        for n, word in enumerate(words):
            if word:
                distances[:, n], from_first[..., n], pairwise[n] = contrast(word, divisions)
                statistics[:, n] = variance_ratio(without_habits(n, word), divisions)
        changed = {
            share: {
                n: variance_ratio(without_habits(n, word), divisions) for n, word in each.items()
            }
            for share, each in (planted or {}).items()
        }
        return Differences(distances, from_first, statistics, pairwise, changed, by_encoder)

    @property
    def scores(self) -> np.ndarray:
        """The size of each word's change."""
        return self.size(self._move)

    def size(self, move: np.ndarray) -> np.ndarray:
        """Each word's score if its mean had moved so much further than in the shuffles.

        People rate change by how unlike the groups' usages are, which a move is a part of. Only an
        encoder tells that: a word's company is unlike in any two sentences.
        """
        if self.by_encoder:
            pairwise = self.pairwise_distance - self._move + move
            return encoders_size(pairwise, move, by_chance(self.distances))
        weight = np.maximum(self.pairwise_distance, 0) ** PAIRWISE_POWER
        return np.sign(move) * np.sqrt(np.abs(move)) * weight

    @property
    def _move(self) -> np.ndarray:
        return self.distances[0] - by_chance(self.distances)


class Occurrences:
    """An encoder's vectors, each minus its group's centre. Rows of zeros count as unreadable."""

    def __init__(
        self,
        rows: np.ndarray,
        words: np.ndarray,
        groups: np.ndarray,
        count: int,
        strata: np.ndarray | None = None,
    ) -> None:
        """`words`, `groups` and `strata` have a number for each row. There are `count` groups."""
        self.known, self._words = rows.any(axis=1), words
        strata = np.zeros_like(groups) if strata is None else strata
        known = self.known
        self.centres = group_centres(rows[known], words[known], groups[known], strata[known], count)
        self.rows = unit(rows - self.centres[groups])

    def of_word(self, word: int) -> np.ndarray:
        """The numbers of its readable rows."""
        return np.flatnonzero(self.known & (self._words == word))

    def pooled(self, word: int, units: np.ndarray) -> Pooled | None:
        """`units` has each row's unit."""
        indices = self.of_word(word)
        return Pooled.of(self.rows[indices], units[indices]) if len(indices) else None


class Habits:
    """Takes out of a word how units differ anyway, without a look at their groups.

    That is each unit's style, which the shuffles would have but the centred true groups not. It
    also damps directions such as verse against prose. Those are learnt from every second word and
    applied to the others, so that no change damps itself.
    """

    def __init__(self, words: Sequence[Pooled | None], units: int) -> None:
        halves = [[word for word in words[first::2] if word] for first in (1, 0)]
        self._factors = []
        if min(map(len, halves)) >= MIN_WORDS / 2:
            self._styles = _styles([*halves[0], *halves[1]], units)
            self._factors = [_whitening(map(self._plain, half)) for half in halves]

    def _plain(self, word: Pooled) -> Pooled:
        return word._replace(means=word.means - self._styles[word.units])

    def __call__(self, number: int, word: Pooled) -> Pooled:
        if not self._factors:
            return word
        factor, rows = self._factors[number % 2], self._plain(word).means
        return word._replace(
            means=solve_triangular(factor, rows.T, lower=True, check_finite=False).T
        )


def _deviations(word: Pooled) -> np.ndarray:
    return word.means - np.average(word.means, axis=0, weights=np.sqrt(word.weights))


def _styles(words: Sequence[Pooled], units: int) -> np.ndarray:
    """Each unit's mean deviation over the words, which is drawn towards 0 if it has few."""
    sums, weights = np.zeros((units, words[0].means.shape[1])), np.full(units, float(MIN_WORDS))
    for word in words:
        sums[word.units] += _deviations(word) * np.sqrt(word.weights)[:, None]
        weights[word.units] += np.sqrt(word.weights)
    return sums / weights[:, None]


def _whitening(words: Iterable[Pooled]) -> np.ndarray:
    """The Cholesky factor of the covariance of the units within words."""
    each = (_deviations(word) * word.weights[:, None] ** 0.25 for word in words)
    blocks = map(np.vstack, in_blocks(each, _ROWS_AT_ONCE, len))
    covariance = reduce(np.add, (rows.T @ rows for rows in blocks))
    usual = covariance.diagonal().mean() or 1  # added to all, since few rows estimate it badly
    return np.linalg.cholesky(covariance / usual + np.eye(len(covariance)))


def group_centres(
    rows: np.ndarray, words: np.ndarray, groups: np.ndarray, strata: np.ndarray, count: int
) -> np.ndarray:
    """Each group's mean over words. Without it, a group's general style would count as change."""
    means, order = [], np.lexsort((strata, words))
    for of_word in np.split(order, np.flatnonzero(np.diff(words[order])) + 1) if len(rows) else ():
        design = np.ones(len(of_word)), groups[None, of_word], strata[of_word], count
        if np.isfinite(word_means := Regression(rows[of_word], *design).true_means).all():
            means.append(word_means)
    if len(means) < MIN_WORDS:
        return np.zeros((count, rows.shape[1]), rows.dtype)
    return np.mean(means, axis=0).astype(rows.dtype)


def by_chance(distances: np.ndarray) -> np.ndarray:
    """The mean distance in the shuffles (rows 1 and on) that have the word, or 0 if none has."""
    return np.nansum(distances[1:], axis=0) / np.maximum(np.isfinite(distances[1:]).sum(axis=0), 1)


def encoders_size(
    pairwise: np.ndarray | float, move: np.ndarray, chance: np.ndarray, weight: float = MOVE_WEIGHT
) -> np.ndarray:
    """Usages may be unlike only because a word has several senses in every group.

    So their distance counts up to a multiple of the means', which then shrinks as usages are added.
    """
    return np.minimum(pairwise, MOST_TIMES * (chance + np.maximum(move, 0))) + weight * move
