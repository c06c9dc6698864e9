"""A model's vectors for the true groups, for halves of them, and for shuffled ones."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from typetoken.core.vectors import Vectors, centred
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import Variant, halves, read_variant, true_and_shuffled
from typetoken.explore.design import caveats, scope
from typetoken.files.vectors import read_vectors

ERROR_RATE = 0.05
Folders = Mapping[str, Path]  # of one model, by the variants' names


@dataclass(frozen=True)
class Draws:
    """The whole corpus counts as one group without a name."""

    names: list[str]
    true: list[Vectors]
    halves: list[list[Vectors]] = field(default_factory=list)  # by draw and group
    shuffled: list[list[Vectors]] = field(default_factory=list)
    groups: Groups | None = None  # that halves and shuffles were drawn from

    @cached_property
    def caveats(self) -> list[str]:
        """On what the intervals and the tests speak of."""
        if not self.groups:
            return []
        return caveats(self.groups, ERROR_RATE) if self.groups.field else list(scope(self.groups))

    def knows(self, word: str) -> bool:
        return all(word in vectors.row for vectors in self.true)


def of_corpus(corpus: Corpus, vectors: Path, folders: Folders, words: Collection[str]) -> Draws:
    true = read_vectors(vectors, words)
    halved = [read_variant(folder, words) for folder in _made(folders, halves(None, len(folders)))]
    return Draws([""], [true], halved, groups=corpus.groups(None) if halved else None)


def of_groups(groups: Groups, comparison: str, folders: Folders, words: Collection[str]) -> Draws:
    def read(folder: Path) -> list[Vectors]:
        return [vectors.only(words) for vectors in centred(read_variant(folder))]

    divided = _made(folders, true_and_shuffled(comparison, len(folders)))[
        : groups.distinct_divisions
    ]
    true, *shuffled = map(read, divided)
    halved = list(map(read, _made(folders, halves(comparison, len(folders)))))
    return Draws(groups.names, true, halved, shuffled, groups)


def _made(folders: Folders, variants: list[Variant]) -> list[Path]:
    """The folders of the variants up to the first that the model lacks."""
    names = (variant.name for variant in variants)
    return [folders[name] for name in takewhile(folders.__contains__, names)]
