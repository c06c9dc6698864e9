"""What a model makes of the compared words, in the true groups and in shuffled ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from typetoken.core.vectors import Vectors
from typetoken.explore.difference import Differences, Pooled, contrast

FREE_SHUFFLES = 999  # of a model that needs no training for them


@dataclass(frozen=True)
class Measurement(Differences):
    vectors: list[Vectors]  # of each true group, in one space and of length 1
    frequent: list[list[str]]  # the words of each that may be neighbours
    # By the planted share and the word's index: its statistics with that change.
    planted: dict[float, dict[int, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def with_planted(
        cls,
        differences: Differences,
        planted: Mapping[float, Mapping[int, Pooled]],
        divisions: np.ndarray,
        vectors: list[Vectors],
    ) -> Self:
        statistics = {
            share: {n: contrast(word, divisions).ratio for n, word in words.items()}
            for share, words in planted.items()
        }
        frequent = [group.words for group in vectors]
        return cls(**vars(differences), vectors=vectors, frequent=frequent, planted=statistics)
