"""Pairs in relations: is each pair's offset nearest to the median offset of its own?"""

from collections.abc import Sequence

import numpy as np

from typetoken.core.vectors import Vectors
from typetoken.evaluation.tasks.task import FIRST, SECOND, Item, Task, words_at


def f1_per_class(predicted: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Each class's F1; NaN for one that neither occurs nor is predicted."""
    predicted, true = np.broadcast_arrays(predicted.astype(np.int64), true)
    classes, rows = int(max(predicted.max(), true.max())) + 1, predicted.shape[:-1]
    shift = classes * np.arange(np.prod(rows, dtype=int)).reshape(*rows, 1)

    def tally(labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        counts = np.bincount((labels + shift).ravel(), weights, shift.size * classes)
        return counts.reshape(*rows, classes)

    with np.errstate(invalid="ignore"):
        return 2 * tally(true, (predicted == true).ravel()) / (tally(true) + tally(predicted))


def f1_influence(predicted: np.ndarray, true: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How far each pair moves the weighted sum of the classes' F1. Classes keep their sizes.

    A pair is judged by the medians, and also moves those that the others are judged by. The
    outcomes show only the first, so their variance counts twice.
    """
    predicted, sizes = predicted.astype(np.int64), np.bincount(true, minlength=len(weights))
    right = predicted == true
    named = np.maximum(sizes + np.bincount(predicted, minlength=len(weights)), 1)
    f1 = 2 * np.bincount(true, right, len(weights)) / named
    change = 2 * right * (weights / named)[true] - (weights * f1 / named)[predicted]
    change -= np.bincount(true, change, len(weights))[true] / sizes[true]
    # The only pair of a relation, as in a band of frequency, can vary only from the others.
    usual = f1[sizes > 0].mean()
    change = np.where(sizes[true] == 1, (weights * (f1 - usual))[true], change)
    return np.asarray(change * np.sqrt(2 * sizes / np.maximum(sizes - 1, 1))[true])


def classify(
    offsets: np.ndarray, gold: np.ndarray, fit: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """For the `test` pairs, the relation whose median offset over the `fit` pairs is nearest."""
    from typetoken.embeddings.distil.kernels import median
    from typetoken.evaluation.grid.outcomes import nearest_by_l1

    relations = np.unique(gold[fit])
    centres = np.empty((len(relations), offsets.shape[1]), np.float32)
    for centre, relation in zip(centres, relations, strict=True):
        median(offsets, fit[gold[fit] == relation], 0, centre)
    blocks = np.array_split(test, len(test) // 256 + 1)  # small enough for the cache
    return relations[np.concatenate([nearest_by_l1(offsets[b], centres) for b in blocks])]


def _offsets(items: Sequence[Item], vectors: Vectors) -> np.ndarray:
    return np.asarray(words_at(1, items, vectors) - words_at(0, items, vectors))


class Relation(Task):
    purpose = "Recognising how two words are related"
    metrics = {"macro_f1": "in-sample macro-F1", "macro_f1_cv": "cross-validated macro-F1"}
    columns = {"relation": r"relation|rel|label|beziehung", "word1": FIRST, "word2": SECOND}
    label = "relation"
    cross_validated = "macro_f1_cv"
    has_classes = True
    passes = 2

    def item(self, cells: list[str]) -> Item:
        return Item((cells[1], cells[2]), cells[0])

    def gold(self, items: Sequence[Item]) -> np.ndarray:
        """The number of each item's relation, in alphabetical order."""
        return np.unique([str(item.label) for item in items], return_inverse=True)[1]

    def outcomes(self, items: Sequence[Item], vectors: Vectors) -> dict[str, np.ndarray]:
        every = np.arange(len(items))
        return {self.metric: classify(_offsets(items, vectors), self.gold(items), every, every)}

    def chance(self, items: Sequence[Item]) -> float:
        return 1 / len({item.label for item in items})

    def fair_outcomes(self, items: Sequence[Item], vectors: Vectors, seed: int) -> np.ndarray:
        """(runs, items): the relation that each pair goes to when its fold is held out."""
        offsets, gold = _offsets(items, vectors), self.gold(items)
        folds = self.folds(gold, seed)
        predicted = np.empty_like(folds)
        for run, out in zip(folds, predicted, strict=True):
            for fold in np.unique(run):
                held_out = np.flatnonzero(run == fold)
                out[held_out] = classify(offsets, gold, np.flatnonzero(run != fold), held_out)
        return predicted

    def score(self, outcomes: np.ndarray, gold: np.ndarray) -> np.ndarray:
        return np.asarray(np.nanmean(f1_per_class(outcomes, gold), axis=-1))

    def influence(self, outcomes: np.ndarray, gold: np.ndarray) -> np.ndarray:
        present = np.bincount(np.append(gold, outcomes).astype(np.int64)) > 0
        return f1_influence(outcomes, gold, present / present.sum())

    def fold_scores(self, items: Sequence[Item], outcomes: np.ndarray, seed: int) -> np.ndarray:
        gold = self.gold(items)
        scores = [
            self.score(predicted[run == fold], gold[run == fold])
            for run, predicted in zip(self.folds(gold, seed), outcomes, strict=True)
            for fold in np.unique(run)
        ]
        return np.array(scores)
