"""A variant of the corpus, of which a model is made again: less text, other text, or a group."""

from collections.abc import Collection
from itertools import count, takewhile
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from typetoken.config.base import Unit
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, Selection, each_group
from typetoken.files.vectors import read_vectors

# A variant's folder has a numbered subfolder for each of its selections, with these files.
VECTORS, COUNTS = "vectors.bin", "counts.json"


class Variant(BaseModel):
    """
    share      the sentences with the lowest keys, up to `size`
    seed       the whole corpus, with another seed
    resample   units drawn with replacement, with that seed
    groups     each of a comparison's true groups
    shuffle    those groups with their units shuffled between them
    half       a random half of each group's units, with another seed
    """

    model_config = ConfigDict(frozen=True)

    kind: Literal["share", "seed", "resample", "groups", "shuffle", "half"]
    number: int | None = None  # among the draws of its kind
    comparison: str | None = None  # without one, the whole corpus is the only group
    unit: Unit = "auto"  # in which the whole corpus is drawn
    size: float | None = None  # a share of the corpus or, above 1, a number of words
    max_epochs: int | None = None  # up to which a share is trained for longer

    @property
    def name(self) -> str:
        """Such as `share-0.25`, `seed-2` or `periods+half-3`. No name in a config has a plus."""
        number = self.number if self.size is None else f"{self.size:.15g}"
        draw = self.kind if number is None else f"{self.kind}-{number}"
        return f"{self.comparison}+{draw}" if self.comparison else draw

    def share(self, words: int) -> float:
        """Of a corpus with that many words."""
        assert self.size is not None, "only a share has a size"
        return self.size if self.size <= 1 else self.size / words

    def epochs(self, usual: int, words: int) -> int:
        """A share gets the whole corpus's updates, or less text would also mean less training."""
        return max(usual, min(round(usual / self.share(words)), self.max_epochs or usual))

    def selections(self, corpus: Corpus, seed: int) -> list[Selection]:
        """One for each group.

        There are none for a share that is the whole corpus, for which the study's model stands,
        or for a shuffle beyond the distinct divisions.
        """
        number = self.number or 0
        if self.kind == "share":
            share = self.share(corpus.words)
            return [Selection(seed, share=share)] if share < 1 else []
        if self.kind == "seed":
            return [Selection(seed + number)]
        return self.of_groups(corpus.groups(self.comparison, self.unit), seed)

    def of_groups(self, groups: Groups, seed: int) -> list[Selection]:
        """With strata, every group gets equally much text from each of them."""
        number, labels = self.number or 0, groups.of_unit
        if self.kind == "shuffle":
            if number >= groups.distinct_divisions:
                return []
            labels = groups.shuffles(number, seed)[number]
        kept = groups.balanced(labels, seed) * 1
        if self.kind == "resample":
            seed += number
            kept *= groups.resample(seed)[groups.units]
        elif self.kind == "half":
            kept *= groups.half(number, seed)[groups.units]
            seed += 1 + number  # so that intervals also cover the chances of training
        return each_group(groups, seed, np.where(groups.units >= 0, labels[groups.units], -1), kept)


def true_groups(comparison: str) -> Variant:
    return Variant(kind="groups", comparison=comparison)


def true_and_shuffled(comparison: str, shuffles: int) -> list[Variant]:
    numbers = range(1, shuffles + 1)
    shuffled = [Variant(kind="shuffle", number=n, comparison=comparison) for n in numbers]
    return [true_groups(comparison), *shuffled]


def halves(comparison: str | None, draws: int) -> list[Variant]:
    return [Variant(kind="half", number=n, comparison=comparison) for n in range(draws)]


def selection_folders(folder: Path) -> list[Path]:
    if not folder.exists():
        raise InputError(f"{folder} does not exist. Run the study in that folder again.")
    return list(takewhile(Path.exists, (folder / str(number) for number in count())))


def read_variant(folder: Path, words: Collection[str] | None = None) -> list[Vectors]:
    """A model's vectors for each of a variant's selections."""
    return [read_vectors(selection / VECTORS, words) for selection in selection_folders(folder)]
