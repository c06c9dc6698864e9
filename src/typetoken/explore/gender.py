"""Taking grammatical gender out of vectors, and a placebo that shows whether that has worked.

Articles and endings draw every feminine noun towards "woman", be it a feeling or a fork.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Self

from typetoken.core.vectors import Vectors, unit
from typetoken.explore.associations import Sides

MIN_NOUNS = 12  # of each gender


@dataclass(frozen=True)
class GenderControl:
    """Masculine and feminine nouns: two thirds to fit the direction, and the rest to test it."""

    fitted: Sides
    placebo: Sides

    @classmethod
    def of(cls, nouns: Sides, known: Callable[[str], bool], asked: Collection[str]) -> Self | None:
        """None if too few of the nouns have a vector. Words that are asked about are not used."""
        sides = [[word for word in side if known(word) and word not in asked] for side in nouns]
        if not sides or min(map(len, sides)) < MIN_NOUNS:
            return None
        placebo = [side[2::3] for side in sides]
        return cls([[w for n, w in enumerate(side) if n % 3 != 2] for side in sides], placebo)

    def __call__(self, vectors: Vectors) -> Vectors:
        """Without the direction from the masculine nouns' mean to the feminine ones'."""
        sides = [vectors.only(side) for side in self.fitted]
        if not all(side.words for side in sides):
            return vectors.only([])
        masculine, feminine = (unit(side.matrix).mean(axis=0) for side in sides)
        direction = unit(feminine - masculine)
        rows = vectors.matrix
        return Vectors(vectors.words, rows - (rows @ direction)[:, None] * direction)
