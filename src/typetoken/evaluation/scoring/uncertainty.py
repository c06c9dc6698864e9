"""Standard errors and 95 % intervals that allow for the words which items share.

A model that has one word wrong errs on every item with that word. A score's variance is therefore
the sum of the products of two items' influences on it, over all pairs of items that share a word:
the cluster-robust variance for dyads. A bootstrap over words would count the part of an item's
error that no other item shares three times, and so give needlessly wide intervals.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import ndtr, stdtrit

from typetoken.core.streams import Stream

ERROR_RATE = 0.05
_DRAWS = 10_000  # for the largest of several errors
_LINKS_AT_ONCE = 5_000_000


class SharedWords:
    """Which items have a word in common."""

    def __init__(self, items: Sequence[Sequence[str]], weights: np.ndarray | None = None) -> None:
        """`weights` are the items' shares in the score, which are equal by default."""
        count, numbers = len(items), dict[str, int]()
        weights = np.full(count, 1 / count) if weights is None else weights
        uses = [
            (row, numbers.setdefault(word, len(numbers)))
            for row, item in enumerate(items)
            for word in dict.fromkeys(item)
        ]
        has_word = csr_array((np.ones(len(uses), bool), tuple(np.array(uses).T)))
        # A word in most items is what the test set is about, and not one of a sample.
        has_word = has_word[:, np.flatnonzero(has_word.sum(axis=0) <= count / 2)]
        self._has_word, self._alone = has_word, has_word.sum(axis=1) == 0
        links = np.cumsum(has_word @ has_word.sum(axis=0))
        self._edges = [0, *np.flatnonzero(np.diff(links // _LINKS_AT_ONCE)) + 1, count]
        self._linked = min(float(weights @ self._summed(weights)), 0.5)  # of all pairs of items
        # The items are worth as much as this many separate groups, each round its commonest word.
        commonest = weights.copy()
        rows, columns = has_word.nonzero()
        np.maximum.at(commonest, rows, (weights @ has_word)[columns])
        self.groups = max(1 / float(weights @ commonest), 2)

    def _summed(self, values: np.ndarray) -> np.ndarray:
        blocks = (self._has_word[a:b] for a, b in zip(self._edges, self._edges[1:], strict=False))
        sums = np.concatenate([(block @ self._has_word.T) @ values.T for block in blocks]).T
        return np.asarray(sums + values * self._alone)

    def shared(self, influence: np.ndarray) -> np.ndarray:
        """For each item, the influence of all items that share a word with it, itself included.

        It is scaled up as a sample's variance is, since the influences are centred.
        """
        return self._summed(influence) / (1 - self._linked)


@dataclass(frozen=True)
class Estimates:
    """Some figures from the same items, and how their errors go together."""

    values: np.ndarray
    covariance: np.ndarray
    item_covariance: np.ndarray  # if no item shared a word
    groups: float  # as in `SharedWords`

    @classmethod
    def of(cls, values: np.ndarray, influence: np.ndarray, words: SharedWords) -> Self:
        """`influence` has a row for each value."""
        covariance = influence @ words.shared(influence).T
        return cls(values, covariance, influence @ influence.T, words.groups)

    def combined(self, weights: np.ndarray) -> "Sums":
        """A weighted sum of the values for each row of `weights`."""
        return Sums(self, np.atleast_2d(weights), np.atleast_2d(weights) @ self.values)

    def differences(self, firsts: ArrayLike, seconds: ArrayLike) -> "Sums":
        unit = np.eye(len(self.values))
        return self.combined(unit[np.asarray(firsts, int)] - unit[np.asarray(seconds, int)])

    @property
    def each(self) -> "Sums":
        return self.combined(np.eye(len(self.values)))


@lru_cache(4)
def _normal_draws(count: int) -> np.ndarray:
    return Stream.LARGEST_ERROR.generator(0).standard_normal((count, _DRAWS), np.float32)


@dataclass(frozen=True)
class Sums:
    """Weighted sums of estimates, such as their differences, or what is nearly such a sum."""

    parts: Estimates
    weights: np.ndarray
    values: np.ndarray

    def plus(self, constant: float) -> Self:
        return replace(self, values=self.values + constant)

    @property
    def errors(self) -> np.ndarray:
        """Standard errors. Shared words never count as making a figure surer."""
        matrices = self.parts.covariance, self.parts.item_covariance
        variances = [((self.weights @ matrix) * self.weights).sum(axis=1) for matrix in matrices]
        return np.asarray(np.sqrt(np.maximum(np.maximum(*variances), 0)))

    def critical(self, at_once: bool = False, error_rate: float = ERROR_RATE) -> float:
        """How many standard errors an interval reaches. `at_once`, the intervals hold together."""
        tail = self._tail_of_largest(error_rate) if at_once else error_rate / 2
        return float(stdtrit(self.parts.groups - 1, 1 - tail))

    def _tail_of_largest(self, error_rate: float) -> float:
        """The one-sided rate for each sum at which any of them errs with `error_rate`."""
        sizes, directions = np.linalg.eigh(np.nan_to_num(self.parts.item_covariance))
        loadings = self.weights @ (directions * np.sqrt(np.maximum(sizes, 0)))
        lengths = np.linalg.norm(loadings, axis=1)
        varying = lengths > 1e-9
        if varying.sum() < 2:
            return error_rate / 2
        standard = (loadings[varying] / lengths[varying, None]).astype(np.float32)
        largest = np.abs(standard @ _normal_draws(len(sizes))).max(axis=0)
        tail = float(ndtr(-np.quantile(largest, 1 - error_rate)))
        return float(np.clip(tail, error_rate / 2 / varying.sum(), error_rate / 2))


def correlation_interval(value: float, error: float, critical: float, items: int) -> np.ndarray:
    """Of a rank correlation, on Fisher's scale. A perfect one counts as one swap less."""
    if items <= 3:
        return np.array([-1.0, 1.0])
    most = 1 - 12 / (items**3 - items)
    inner = float(np.clip(value, -most, most))
    # A few items can all have a small influence by luck.
    reach = critical * max(error / (1 - inner**2), (items - 3) ** -0.5)
    low, high = np.tanh(np.arctanh(inner) + np.array([-reach, reach]))
    return np.array([min(low, value), max(high, value)])


def share_interval(
    value: float, error: float, critical: float, items: int, groups: float
) -> np.ndarray:
    """Wilson's, for as many independent items as would give that error, up to those there are."""
    spread = value * (1 - value)
    pull = critical**2 / (min(spread / error**2, items) if min(spread, error) > 1e-9 else groups)
    reach = np.sqrt(pull * max(spread, 0) + pull**2 / 4)
    return np.clip((value + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)
