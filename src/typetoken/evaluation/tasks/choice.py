"""A cue, its answer and distractors: is the answer nearest?"""

from collections.abc import Sequence

import numpy as np

from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors, cosines
from typetoken.evaluation.tasks.task import WORD, Item, Task


class Choice(Task):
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
