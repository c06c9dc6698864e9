"""Senses that are taught by a few examples: each usage's label, and whether it is in doubt."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from typetoken.core.vectors import unit

ROUNDS = 3
MIN_MARGIN = 0.3  # between a usage's cosines with its two nearest senses


class Taught(NamedTuple):
    """Senses go by their numbers, and each array has an entry for every usage."""

    sense: np.ndarray
    second: np.ndarray  # the next nearest
    margin: np.ndarray  # by which that is further away; infinite for an example

    @property
    def is_doubtful(self) -> np.ndarray:
        return self.margin < MIN_MARGIN


def taught(vectors: np.ndarray, examples: Mapping[int, int]) -> Taught:
    """`examples` has the senses, numbered from 0 on, of some rows. There are two or more."""
    places, senses = np.array(list(examples.items())).T
    member, rows = np.eye(senses.max() + 1), unit(vectors)
    # Between the senses, and not at the usages' mean, which would part even a single sense.
    rows = unit(rows - ((member[senses] / np.bincount(senses)).T @ rows[places]).mean(axis=0))
    surest, labels = places, senses
    for _ in range(ROUNDS + 1):  # the surer half joins the examples
        cosines = rows @ unit(member[labels].T @ rows[surest]).T
        cosines[places, senses] = np.inf
        sense, second = np.argsort(-cosines, axis=1, kind="stable")[:, :2].T
        margin = np.diff(np.sort(cosines, axis=1)[:, -2:])[:, 0]
        surest = np.argsort(-margin, kind="stable")[: (len(rows) + len(places)) // 2]
        labels = sense[surest]
    return Taught(sense, second, margin)
