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
    HALVED_TEXT = 30
    PLANTED_WORDS = 31
    BALANCED_TEXT = 32
    SAMPLED_STRATA = 33
    NOISE = 41
    DISGUISE = 42

    def generator(self, seed: int, *repeat: int) -> np.random.Generator:
        return np.random.default_rng([seed, self.value, *repeat])


def count_divisions(groups: np.ndarray, strata: np.ndarray | None = None) -> int:
    """Including the true one. Groups that only exchange their names are the same division."""
    strata = np.zeros_like(groups) if strata is None else strata
    sizes = np.zeros((strata.max() + 1, groups.max() + 1), int)
    np.add.at(sizes, (strata, groups), 1)
    repeats = [*sizes.ravel().tolist(), *Counter(map(tuple, sizes.T)).values()]
    orders = math.prod(map(math.factorial, sizes.sum(axis=1).tolist()))
    return orders // math.prod(map(math.factorial, repeats))


def permutations(
    groups: np.ndarray, shuffles: int, seed: int, strata: np.ndarray | None = None
) -> np.ndarray:
    """Each unit's group: in row 0 the true one, then in up to `shuffles` other divisions.

    Units exchange their groups only within their stratum. No division comes twice, and asking
    for more leaves the first ones as they are.
    """
    strata = np.zeros_like(groups) if strata is None else strata
    wanted = min(1 + shuffles, count_divisions(groups, strata))
    distinct, attempts = {_canonical(groups): groups}, itertools.count(1)
    by_stratum = np.argsort(strata, kind="stable")
    while len(distinct) < wanted:
        order = Stream.SHUFFLED_GROUPS.generator(seed, next(attempts)).permutation(len(groups))
        group_labels = np.empty_like(groups)
        group_labels[by_stratum] = groups[order[np.argsort(strata[order], kind="stable")]]
        distinct.setdefault(_canonical(group_labels), group_labels)
    return np.array(list(distinct.values()), np.int16)


def _canonical(groups: np.ndarray) -> bytes:
    """Equal for two divisions that differ only in the groups' numbers."""
    firsts = np.unique(groups, return_index=True)[1]
    return np.argsort(np.argsort(firsts)).astype(np.int16)[groups].tobytes()
