"""Seeded random streams, one for each purpose, and the distinct permutations of group labels."""

import itertools
import math
from collections import Counter
from enum import IntEnum, unique

import numpy as np


@unique
class Stream(IntEnum):
    """The numbers enter the seeds, so they never change."""

    FOLDS = 1
    SUBSETS = 2
    LARGEST_ERROR = 3
    HALVINGS = 4
    RESAMPLED_TEXT = 5
    SHUFFLED_GROUPS = 6
    PERMUTED_TARGETS = 7
    FIRST_WEIGHTS = 8
    WINDOWS = 9
    RESAMPLED_FREQUENCY = 20
    HALVED_TEXT = 30
    PLANTED_WORDS = 31
    NOISE = 41
    DISGUISE = 42

    def generator(self, seed: int, *repeat: int) -> np.random.Generator:
        return np.random.default_rng([seed, self.value, *repeat])


def count_divisions(groups: np.ndarray) -> int:
    """Including the true one. Groups that only exchange their names are the same division."""
    sizes = np.bincount(groups).tolist()
    repeats = [*sizes, *Counter(sizes).values()]
    return math.factorial(len(groups)) // math.prod(map(math.factorial, repeats))


def permutations(groups: np.ndarray, shuffles: int, seed: int) -> np.ndarray:
    """Each unit's group: in row 0 the true one, then in up to `shuffles` other divisions.

    No division comes twice, and asking for more leaves the first ones as they are.
    """
    wanted, distinct = min(1 + shuffles, count_divisions(groups)), {_canonical(groups): groups}
    attempts = itertools.count(1)
    while len(distinct) < wanted:
        group_labels = Stream.SHUFFLED_GROUPS.generator(seed, next(attempts)).permutation(groups)
        distinct.setdefault(_canonical(group_labels), group_labels)
    return np.array(list(distinct.values()), np.int16)


def _canonical(groups: np.ndarray) -> bytes:
    """Equal for two divisions that differ only in the groups' numbers."""
    firsts = np.unique(groups, return_index=True)[1]
    return np.argsort(np.argsort(firsts)).astype(np.int16)[groups].tobytes()
