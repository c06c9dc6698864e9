"""A model's vectors for the true groups, for halves of them, and for shuffled ones."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count, takewhile
from pathlib import Path

from typetoken.core.centring import centred
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.files.vectors import read_vectors
from typetoken.files.workspace import Workspace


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


def _folders(folder: Path | None, pattern: str) -> Iterator[Path]:
    if folder:
        yield from takewhile(Path.exists, (folder / pattern.format(draw=n) for n in count()))


def of_corpus(
    vectors: Path, words: Collection[str], stretches: Path | None, resampled: Path | None
) -> Draws:
    """`resampled` is the model's folder of draws, if it has one."""
    true = read_vectors(vectors, words)
    halves = [
        [read_vectors(f / "0/vectors.bin", words)] for f in _folders(resampled, Workspace.HALF)
    ]
    if not (halves and stretches):
        return Draws([""], [true])
    whole = Groups.whole(Stretches.read(stretches))
    return Draws([""], [true], halves, whole.sizes(whole.units))


def of_groups(
    units: Groups, words: Collection[str], trained: list[Path], resampled: Path | None
) -> Draws:
    """`trained` are a static model's folders, the true groups first. A distilled one has none."""

    def read(folder: Path) -> list[Vectors]:
        files = (folder / str(group) / "vectors.bin" for group in range(len(units.names)))
        return [own.only(words) for own in centred(list(map(read_vectors, files)))]

    divisions = units.distinct_divisions
    true, *shuffled = map(read, trained[:divisions] or _folders(resampled, Workspace.SHUFFLE))
    halves = list(map(read, _folders(resampled, Workspace.HALF)))
    return Draws(units.names, true, halves, units.sizes(units.units), shuffled, divisions)
