"""A model's vectors for the true groups, for halves of them, and for shuffled ones."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import count, takewhile
from pathlib import Path
from typing import Literal

from typetoken.core.vectors import Vectors, centred
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import Variant, read_variant, true_groups
from typetoken.files.vectors import read_vectors

Folders = Mapping[str, Path]  # of one model, by the variants' names


@dataclass(frozen=True)
class Draws:
    """The whole corpus counts as one group without a name."""

    names: list[str]
    true: list[Vectors]
    halves: list[list[Vectors]] = field(default_factory=list)  # by draw and group
    units: list[int] = field(default_factory=list)  # of each group, which a half was drawn from
    shuffled: list[list[Vectors]] = field(default_factory=list)
    divisions: int = 1  # the ways to deal the units into such groups

    def knows(self, word: str) -> bool:
        return all(word in vectors.row for vectors in self.true)


def of_corpus(corpus: Corpus, vectors: Path, folders: Folders, words: Collection[str]) -> Draws:
    true = read_vectors(vectors, words)
    if not (halves := [read_variant(folder, words) for folder in _series(folders, "half", None)]):
        return Draws([""], [true])
    whole = corpus.groups(None)
    return Draws([""], [true], halves, whole.sizes(whole.units))


def of_groups(groups: Groups, comparison: str, folders: Folders, words: Collection[str]) -> Draws:
    def read(folder: Path) -> list[Vectors]:
        return [vectors.only(words) for vectors in centred(read_variant(folder))]

    divisions = groups.distinct_divisions
    true = read(folders[true_groups(comparison).name])
    halves = list(map(read, _series(folders, "half", comparison)))
    shuffled = list(map(read, _series(folders, "shuffle", comparison)[: divisions - 1]))
    return Draws(groups.names, true, halves, groups.sizes(groups.units), shuffled, divisions)


def _series(
    folders: Folders, kind: Literal["half", "shuffle"], comparison: str | None
) -> list[Path]:
    numbers = count(1 if kind == "shuffle" else 0)
    names = (Variant(kind=kind, number=number, comparison=comparison).name for number in numbers)
    return [folders[name] for name in takewhile(folders.__contains__, names)]
