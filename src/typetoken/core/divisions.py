"""The ways to sort units, such as documents, into groups of given sizes."""

import itertools
import math
from collections import Counter

import numpy as np

from typetoken.core.streams import Stream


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
    for attempt in itertools.count(1):
        if len(distinct) == wanted:
            break
        group_labels = Stream.SHUFFLED_GROUPS.generator(seed, attempt).permutation(groups)
        distinct.setdefault(_canonical(group_labels), group_labels)
    return np.array(list(distinct.values()), np.int16)


def _canonical(groups: np.ndarray) -> bytes:
    """Equal for two divisions that differ only in the groups' numbers."""
    firsts = np.unique(groups, return_index=True)[1]
    return np.argsort(np.argsort(firsts)).astype(np.int16)[groups].tobytes()
