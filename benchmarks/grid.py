"""Distilling all cells, and scoring them, on one core."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import extraction, inputs
from benchmarks.harness import apart, race, require, row
from typetoken.core.cells import Grid, state_names, vectorizations
from typetoken.embeddings.states.store import WordStates
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items

GRID = Grid.named("all", vectorizations(12))
SCORED_WORDS = 200


def _states(word: str) -> np.ndarray:
    states, bounds = WordStates(Path("float32/index"))(word)
    return states.reshape(len(bounds) - 1, -1, *states.shape[1:])


def cell_by_cell(word: str) -> Callable[[], Any]:
    import reference  # of the tests

    states = _states(word).astype(np.float64)
    return lambda: {str(cell): reference.cell(states, str(cell)) for cell in GRID.cells}


def all_at_once(word: str) -> Callable[[], Any]:
    from typetoken import distill

    states = _states(word)
    distill(states[:2])  # loads the compiled code
    return lambda: distill(states)


def distilling() -> Iterator[str]:
    for pieces, word in enumerate(extraction.words_of_each_length(), 1):
        (theirs,), (ours,) = (
            race([cell_by_cell, word], rounds=1),
            race([all_at_once, word], rounds=7),
        )
        for name, expected in theirs.result.items():
            require(
                np.linalg.norm(ours.result[name] - expected) < 1e-5 * np.linalg.norm(expected), name
            )
        yield row(
            f"grid: 918 cells, 100 contexts, {pieces} piece{'s' * (pieces > 1)}", theirs, ours
        )


def made_up_items(task: str, words: list[str], count: int) -> Items:
    """Labels are drawn by lot, since they do not change the work."""
    draw = random.Random(1)
    labels = {"choice": lambda n: None, "relation": lambda n: f"r{n % 12}"}
    label = labels.get(task, lambda n: draw.random())
    size = 5 if task == "choice" else 2
    return Items(
        task, [Item(tuple(draw.sample(words, size)), label(n)) for n in range(count)], count
    )


def _cells_and_items(task: str) -> tuple[Any, dict[str, Any], Items]:
    from typetoken.embeddings.distil.distiller import Distiller

    states, distiller = WordStates(Path("scored/index")), Distiller(GRID, state_names(12), 12, 768)
    cells = {word: distiller(*states(word)) for word in states.words}
    return distiller, cells, made_up_items(task, states.words, 100 if task == "choice" else 300)


def by_scipy_and_sklearn(task: str) -> Callable[[], Any]:
    import warnings

    from scipy.stats import spearmanr
    from sklearn.metrics import f1_score
    from sklearn.neighbors import NearestCentroid
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    threadpool_limits(1)
    distiller, cells, items = _cells_and_items(task)
    words = sorted(items.words)
    rows = np.array([[words.index(word) for word in item.words] for item in items.items])

    def score(matrix: np.ndarray) -> float:
        if task == "relation":
            offsets = matrix[rows[:, 1]] - matrix[rows[:, 0]]
            fitted = NearestCentroid(metric="manhattan").fit(offsets, items.gold)
            return float(f1_score(items.gold, fitted.predict(offsets), average="macro"))
        unit = normalize(matrix)
        cosines = np.einsum("id,icd->ic", unit[rows[:, 0]], unit[rows[:, 1:]])
        if task == "choice":
            return float(np.mean(cosines.argmax(axis=1) == 0))
        return float(spearmanr(cosines[:, 0], items.gold).statistic)

    return lambda: [
        score(np.array([distiller.vector(cells[word], cell) for word in words]))
        for cell in GRID.cells
    ]


def by_typetoken(task: str) -> Callable[[], Any]:
    from typetoken.evaluation.grid.score import grid_outcomes

    distiller, cells, items = _cells_and_items(task)

    def work() -> np.ndarray:
        outcomes = grid_outcomes(items, distiller, cells.__getitem__)
        return items.score(outcomes[items.kind.metric])

    work()  # loads the compiled code
    return work


def scoring() -> Iterator[str]:
    apart(extraction.extract_now, "scored", apart(inputs.some_words, SCORED_WORDS, 200), 2)
    for task, size in (
        ("similarity", "300 pairs"),
        ("choice", "100 questions"),
        ("relation", "300 pairs"),
    ):
        theirs, ours = race([by_scipy_and_sklearn, task], [by_typetoken, task], rounds=2)
        # Rounding can tip a near tie, which moves a score by one item.
        gaps = np.abs(ours.result - theirs.result)
        require(gaps.max() < 0.011 and np.mean(gaps > 1e-4) < 0.02, f"{task} scores")
        yield row(f"scoring 918 cells: {task}, {size}", theirs, ours)
