"""What a task defines: how its items are written, and how a model is scored on them.

An outcome is what a model makes of one item, such as a pair's cosine. Items lie along the last
axis of an array of outcomes; any axes before it are scored apart. Tasks are read before any job
starts, so they import slow libraries only inside the methods that use them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors

WORD = r"(?:word|wort|term|begriff|token|lemma|item|w)"
FIRST, SECOND = rf"{WORD}[1a]|source|base", rf"{WORD}[2b]|target|derived"

RUNS, FOLDS = 10, 10


class Item(NamedTuple):
    """A pair with its rating or relation; a cue, its answer and distractors; or an analogy."""

    words: tuple[str, ...]
    label: float | str | None = None

    def mapped(self, change: Callable[[str], str]) -> "Item":
        return Item(tuple(map(change, self.words)), self.label)


class Task(ABC):
    purpose: str  # for the report
    metrics: Mapping[str, str]  # each one's name in the tables and in words; the paper's first
    cross_validated = ""  # the fair metric, if the paper's tests on the items it was fitted to
    columns: Mapping[str, str]  # of a user's table, each with a pattern for its header
    least = 0  # that a score can be; the most is 1
    label: str | None = None  # what the items' labels are, if they have any
    scored = True  # otherwise only its outcomes are kept
    in_grid = True  # by `from_cosines`, or by offsets if it has classes
    rated = False  # by people, on a scale
    recommends = False  # a model may be chosen on it
    has_classes = False  # which folds keep in proportion, and which get a score each
    ranks_vocabulary = False  # its answers compete with all words of the vectors that it is given
    open_ended = False  # the last column may repeat
    passes = 1  # over the items, in the grid

    @property
    def metric(self) -> str:
        return next(iter(self.metrics))

    @property
    def advised_by(self) -> str:
        """The metric that says how a model does on a user's new items."""
        return self.cross_validated or self.metric

    @abstractmethod
    def item(self, cells: list[str]) -> Item:
        """Make an item of a table's cells, which are in the order of `columns`."""

    def gold(self, items: Sequence[Item]) -> np.ndarray:
        return np.array([item.label or 0 for item in items], np.float64)

    def pairs(self, item: Item) -> list[tuple[str, ...]]:
        """The pairs of words that an item rests on."""
        return [tuple(sorted(item.words[:2]))]

    def chance(self, items: Sequence[Item]) -> float:
        """What guessing scores."""
        return 0

    def strata(self, gold: np.ndarray) -> np.ndarray:
        return gold if self.has_classes else np.zeros(len(gold), np.int64)

    def folds(self, gold: np.ndarray, seed: int) -> np.ndarray:
        """(runs, items): each item's fold. Every stratum is dealt out evenly."""
        random, strata = Stream.FOLDS.generator(seed), self.strata(gold)
        folds = np.empty((RUNS, len(gold)), np.int64)
        for run in folds:
            run[np.lexsort((random.random(len(gold)), strata))] = np.arange(len(gold)) % FOLDS
        return folds

    @abstractmethod
    def outcomes(self, items: Sequence[Item], vectors: Vectors) -> dict[str, np.ndarray]:
        """The model's outcome on each item, by metric."""

    def fair_outcomes(self, items: Sequence[Item], vectors: Vectors, seed: int) -> np.ndarray:
        """The outcomes for the metric `advised_by`, with a row per run if it is cross-validated."""
        return self.outcomes(items, vectors)[self.metric]

    def score(self, outcomes: np.ndarray, gold: np.ndarray) -> np.ndarray:
        """By default the accuracy, for outcomes that give each item's credit."""
        return np.asarray(outcomes.mean(axis=-1, dtype=np.float64))

    def influence(self, outcomes: np.ndarray, gold: np.ndarray) -> np.ndarray:
        """How far each item moves the score of one row of outcomes. The sum is zero."""
        return np.asarray((outcomes - outcomes.mean(dtype=np.float64)) / len(outcomes))

    def fold_scores(self, items: Sequence[Item], outcomes: np.ndarray, seed: int) -> np.ndarray:
        """100 scores for comparing models, from the fair outcomes.

        These are on random tenths of the items, and 0 where a tenth has no score.
        """
        subsets = tenths(len(items), seed)
        return np.nan_to_num(self.score(outcomes[subsets], self.gold(items)[subsets]))

    def from_cosines(self, cosines: np.ndarray) -> np.ndarray:
        """An item's outcome in the grid, from its first word's cosines with the others."""
        return cosines[..., 0]


def tenths(count: int, seed: int) -> np.ndarray:
    """100 random subsets of the item numbers, each a tenth of them."""
    random, size = Stream.SUBSETS.generator(seed), max(round(count / FOLDS), 1)
    return np.array([random.choice(count, size, False) for _ in range(RUNS * FOLDS)])


def words_at(position: int, items: Sequence[Item], vectors: Vectors) -> np.ndarray:
    return vectors.of(item.words[position] for item in items)
