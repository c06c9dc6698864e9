"""Changes of known size: in the last group, a word takes over some of another word's sentences."""

import itertools
from collections.abc import Container, Mapping

import numpy as np
import pandas as pd

from typetoken.core.streams import Stream

SHARES = (0.1, 0.3, 0.5)  # of the word's occurrences in that group
WORDS = 10


def choose_donors(counts: Mapping[str, int], named: Container[str], seed: int) -> dict[int, int]:
    """Draws words by lot, and maps each to the next commoner one, by their indices.

    Named words may have a larger sample than a donor can fill, so others are preferred.
    """
    order, words = np.argsort(list(counts.values()), kind="stable").tolist(), list(counts)
    if len(others := [index for index in order if words[index] not in named]) >= WORDS:
        order = others
    pairs = list(itertools.pairwise(order))[::2]
    drawn = Stream.PLANTED_WORDS.generator(seed).permutation(len(pairs))[:WORDS]
    return dict(pairs[n] for n in sorted(drawn))


def exchanged(
    quotes: pd.DataFrame, word: int, donor: int, share: float
) -> tuple[pd.Index, pd.Index]:
    """The rows that the word loses, and those of the donor that it gets for them."""
    last = quotes[quotes["group"] == quotes["group"].max()]
    of_word, of_donor = (last.index[last["word"] == index] for index in (word, donor))
    count = min(round(share * len(of_word)), len(of_donor))
    return of_word[:count], of_donor[:count]
