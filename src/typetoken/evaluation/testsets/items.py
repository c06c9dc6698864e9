"""A test set's items, whatever its task, and which test sets may give one answer together."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from typetoken.core.vectors import Vectors
from typetoken.evaluation.tasks.table import TASKS
from typetoken.evaluation.tasks.task import Item, Task
from typetoken.files.versioned_json import read_stored, write_stored

MIN_ITEMS = 3
FEW_ITEMS = 30
SYNONYMS, RANDOM = "synonyms", "random"  # the labels in a list of synonyms
MAX_SHARED = 0.5  # of its pairs, for a test set to count as one of its own


@dataclass(frozen=True)
class Items:
    task: str
    items: list[Item]
    total: int  # before any item was left out
    phrases: int = 0  # left out for having more than one word in a place

    @cached_property
    def words(self) -> set[str]:
        return {word for item in self.items for word in item.words}

    @property
    def pairs(self) -> set[tuple[str, ...]]:
        return {pair for item in self.items for pair in self.kind.pairs(item)}

    @cached_property
    def relations(self) -> list[str]:
        return sorted({str(item.label) for item in self.items})

    @property
    def kind(self) -> Task:
        return TASKS[self.task]

    @cached_property
    def gold(self) -> np.ndarray:
        return self.kind.gold(self.items)

    def rivals(self, vectors: Vectors, candidates: Sequence[str] = ()) -> Vectors:
        """The vectors to score: for a task that ranks words, only its own and the candidates."""
        if not self.kind.ranks_vocabulary:
            return vectors
        return vectors.only(sorted(self.words.union(candidates)))

    def outcomes(self, vectors: Vectors, seed: int, candidates: Sequence[str] = ()) -> np.ndarray:
        """The model's outcomes for the task's advised metric, which is never in-sample."""
        return self.kind.fair_outcomes(self.items, self.rivals(vectors, candidates), seed)

    def scored(self, vectors: Vectors, seed: int) -> float:
        return float(np.mean(self.score(self.outcomes(vectors, seed))))

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, items=[item.mapped(names.__getitem__) for item in self.items])

    def score(self, outcomes: np.ndarray) -> np.ndarray:
        return self.kind.score(outcomes, self.gold)

    @property
    def why_unscored(self) -> str:
        """Why these items cannot be scored, if so."""
        count = len(self.items)
        if count < MIN_ITEMS:
            return f"only {count} of {self.total} items are covered; {MIN_ITEMS} are needed"
        if self.kind.label and len({item.label for item in self.items}) == 1:
            return f"all covered items have the same {self.kind.label}"
        return ""

    def where(self, wanted: Callable[[Item], bool]) -> Self:
        return replace(self, items=list(filter(wanted, self.items)))

    def covered_by(self, known: Container[str]) -> Self:
        return self.where(lambda item: all(word in known for word in item.words))

    def shared_by(self, models: Iterable[Vectors]) -> Self:
        return self.covered_by(self.words.intersection(*(model.row for model in models)))

    def write(self, path: Path) -> None:
        write_stored(path, asdict(self))

    @classmethod
    def read(cls, path: Path) -> Self:
        stored = read_stored(path)
        items = [Item(tuple(words), label) for words, label in stored["items"]]
        return cls(stored["task"], items, stored["total"], stored["phrases"])


TestSets = Mapping[str, Items]


def words_of(testsets: Iterable[Items]) -> list[str]:
    return sorted({word for items in testsets for word in items.words})


def independent(testsets: TestSets) -> list[str]:
    """The test sets' names, without those whose pairs are mostly in a larger one."""
    pairs = {name: items.pairs for name, items in testsets.items()}
    kept: list[str] = []
    for name in sorted(pairs, key=lambda name: -len(pairs[name])):
        if all(len(pairs[name] & pairs[other]) <= MAX_SHARED * len(pairs[name]) for other in kept):
            kept.append(name)
    return [name for name in testsets if name in kept]


def large_enough(testsets: TestSets) -> list[str]:
    """The test sets with enough items to enter a mean, or all if none has."""
    large = [name for name, items in testsets.items() if len(items.items) >= FEW_ITEMS]
    return large or list(testsets)


def for_overall_answer(testsets: TestSets) -> list[str]:
    """The test sets of people's ratings if there are any, else those of the first task."""
    names = large_enough(testsets)
    rated = [name for name in names if testsets[name].kind.rated]
    return rated or [name for name in names if testsets[name].task == testsets[names[0]].task]
