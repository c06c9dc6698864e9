"""Tasks with one right answer: word choice and analogies."""

from collections.abc import Sequence

import numpy as np

from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors, cosines, unit
from typetoken.evaluation.tasks.task import WORD, Item, Task, tenths

_EPSILON = 1e-6
_BLOCK_VALUES = 5_000_000


class Choice(Task):
    """A cue, its answer and distractors: is the answer nearest?"""

    purpose = "Picking a synonym"
    metrics = {"accuracy": "accuracy"}
    columns = {
        "cue": rf"cue|question|prompt|frage|stichwort|base|{WORD}",
        "answer": r"answer|correct|antwort|lösung|target",
        "distractor": r"(?:distractors?|distraktor|ablenker|cand|wrong|d)[\da-z]?\d?",
    }
    recommends = open_ended = True

    def item(self, cells: list[str]) -> Item:
        if cells[1] in cells[2:]:
            raise InputError(f"the answer '{cells[1]}' is also a distractor. Remove it there.")
        return Item(tuple(cells))

    def chance(self, items: Sequence[Item]) -> float:
        return float(np.mean([1 / (len(item.words) - 1) for item in items]))

    def outcomes(self, items: Sequence[Item], vectors: Vectors) -> dict[str, np.ndarray]:
        rows = (vectors.of(item.words) for item in items)
        return {self.metric: np.array([self.from_cosines(cosines(r[:1], r[1:])) for r in rows])}

    def from_cosines(self, cosines: np.ndarray) -> np.ndarray:
        """1 if the first candidate is the nearest, and 1/k if it is one of k equally near."""
        nearest = cosines == cosines.max(axis=-1, keepdims=True)
        return nearest[..., 0] / nearest.sum(axis=-1)


class Analogy(Task):
    """a : a' :: b : ?, by 3CosAdd and 3CosMul (Levy and Goldberg 2014)."""

    purpose = "Completing an analogy"
    metrics = {"3cosadd": "accuracy by 3CosAdd", "3cosmul": "accuracy by 3CosMul"}
    columns = {
        "a": rf"a1?|{WORD}1",
        "a_prime": rf"aprime|a2|astar|{WORD}2",
        "b": rf"b1?|{WORD}3",
        "b_prime": rf"bprime|b2|bstar|{WORD}4|target",
    }
    ranks_vocabulary = True
    in_grid = False  # it needs all candidates in each cell, which the grid never holds at once

    def item(self, cells: list[str]) -> Item:
        return Item(tuple(cells))

    def pairs(self, item: Item) -> list[tuple[str, ...]]:
        return [tuple(sorted(item.words[:2])), tuple(sorted(item.words[2:]))]

    def outcomes(self, items: Sequence[Item], vectors: Vectors) -> dict[str, np.ndarray]:
        """1 where the answer beats all other words."""
        rows = unit(vectors.matrix)
        questions = np.array([[vectors.row[word] for word in item.words] for item in items])
        right = []
        for block in np.array_split(questions, len(questions) * len(rows) // _BLOCK_VALUES + 1):
            asked, indexes = np.unique(block[:, :3], return_inverse=True)
            a, a_prime, b = (rows[asked] @ rows.T)[indexes.reshape(-1, 3).T]
            product = (1 + a_prime) * (1 + b) / (2 * (1 + a) + 4 * _EPSILON)
            merits = np.stack([a_prime - a + b, product])
            merits[:, np.arange(len(block))[:, None], block[:, :3]] = -np.inf
            right.append(merits.argmax(axis=2) == block[:, 3])
        return dict(zip(self.metrics, np.concatenate(right, axis=1).astype(float), strict=True))

    def fold_scores(self, items: Sequence[Item], outcomes: np.ndarray, seed: int) -> np.ndarray:
        """Tenths of the pairs that are asked for, since their questions rise and fall together."""
        asked = np.unique([" ".join(self.pairs(item)[1]) for item in items], return_inverse=True)[1]
        right, sizes = np.bincount(asked, outcomes), np.bincount(asked)
        subsets = tenths(len(sizes), seed)
        return right[subsets].sum(axis=1) / sizes[subsets].sum(axis=1)
