"""This study's counterparts of the paper's models and test sets, and verdicts on margins.

In these arrays the first row is this run's, and the others are bootstrap samples of it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from typetoken.core.outline import Outline
from typetoken.evaluation.analysis.findings import Evaluations, Findings, NotPossibleError, scorable
from typetoken.evaluation.analysis.ranking import AXES, Grids
from typetoken.evaluation.scoring.resampling import simultaneous
from typetoken.files.arrow import read_table


def surely_below(margins: np.ndarray) -> np.ndarray:
    """For each margin, whether its simultaneous 95 % interval lies below zero."""
    rows = margins.reshape(len(margins), -1).T
    return (simultaneous(rows[:, 0], rows[:, 1:])[1] < 0).reshape(margins.shape[1:])


def surely_above(margins: np.ndarray) -> bool:
    """Whether every margin is positive in at least 97.5 % of the samples."""
    return bool((margins[1:] > 0).mean(axis=0).min() >= 0.975)


def decided(holds: bool, fails: bool) -> str:
    return "does not hold" if fails else "holds" if holds else "undecided"


def verdict(*margins: np.ndarray) -> str:
    """It holds if every margin is surely above zero, and fails if any is surely below."""
    count = min(map(len, margins))
    joined = np.column_stack([margin[:count].reshape(count, -1) for margin in margins])
    return decided(holds=surely_above(joined), fails=bool(surely_below(joined).any()))


@dataclass(frozen=True)
class GridSamples:
    """Each cell's score and its bootstraps, averaged over the test sets: (1 + samples, cells)."""

    cells: pd.DataFrame
    score: np.ndarray
    standardized: np.ndarray

    def among(self, wanted: pd.Series) -> "GridSamples":
        kept = wanted.to_numpy()
        cells = self.cells[kept].reset_index(drop=True)
        return GridSamples(cells, self.score[:, kept], self.standardized[:, kept])

    def means(self, *axes: str) -> "GridSamples":
        groups = self.cells.groupby(list(axes), sort=False).ngroup().to_numpy()
        weights = np.eye(groups.max() + 1)[groups] / np.bincount(groups)
        cells = self.cells[list(axes)].drop_duplicates(ignore_index=True)
        return GridSamples(cells, self.score @ weights, self.standardized @ weights)


@dataclass(frozen=True)
class Replication:
    findings: Findings
    evaluations: Evaluations
    grids: Grids
    outline: Outline
    corpus_words: int

    @property
    def bert(self) -> str:
        if not any(model.distilled for model in self.outline.models):
            raise NotPossibleError("the study has no encoder")
        return self.outline.baseline

    @property
    def statics(self) -> list[str]:
        if not (names := [model.name for model in self.outline.models if not model.distilled]):
            raise NotPossibleError("the study has no static model")
        return names

    def static(self, algorithm: str, dim: int, window: int | None = None) -> str:
        """The skip-gram model of these sizes. Without a window, that with the nearest to 5."""
        fitting = [
            model
            for model in self.outline.models
            if (model.algorithm, model.architecture, model.dim) == (algorithm, "skipgram", dim)
            and window in (None, model.window)
        ]
        if not fitting:
            sizes = f"{dim} dimensions" + (f" and window {window}" if window else "")
            raise NotPossibleError(f"the study has no {algorithm} model with {sizes}")
        return min(fitting, key=lambda model: abs((model.window or 0) - 5)).name

    def testsets(self, *kinds: str) -> list[str]:
        """The scored public test sets of these tasks, or that count as these of the paper's."""
        scored = scorable(self.evaluations)
        fitting = (t for t in self.outline.testsets if {t.task, t.counts_as} & set(kinds))
        if not (names := [t.name for t in fitting if t.name in scored and not t.own]):
            raise NotPossibleError(f"the study has no scored test set for {' or '.join(kinds)}")
        return names

    def scores(self, model: str, testsets: list[str]) -> np.ndarray:
        """A model's scores by the paper's metric, and their bootstraps: (1 + samples, sets)."""
        scores = [self.evaluations[name].models[model].scores[0] for name in testsets]
        count = min(len(score.bootstrap) for score in scores)
        return np.array([[score.value, *score.bootstrap[:count]] for score in scores]).T

    def lead(self, model: str, over: str, testsets: list[str]) -> np.ndarray:
        return self.scores(model, testsets) - self.scores(over, testsets)

    def stand_ins(self, testsets: list[str]) -> str:
        names = [t.name for t in self.outline.testsets if t.stand_in and t.name in testsets]
        return f" Rests on stand-ins: {', '.join(names)}." if names else ""

    def win_probability(self, winner: str, loser: str) -> float:
        """The share of draws in which a win is likeliest, as baycomp and the paper give it."""
        rows = self.findings["comparisons"].set_index(["first", "second"])
        if (winner, loser) in rows.index:
            return float(rows.loc[(winner, loser), "p_first"])
        return float(rows.loc[(loser, winner), "p_second"])

    @cached_property
    def grid(self) -> GridSamples:
        self.findings["cells"]  # says why, if there is none
        first = self.outline.grids[0]
        tables = [
            read_table(path, "grid", [*AXES, "fair", "bootstrap"]).to_pandas()
            for (encoder, _), path in self.grids.items()
            if encoder == first
        ]
        if not (tables := [rows for rows in tables if len(rows)]):
            raise NotPossibleError(f"the grid of {first} has no scores")
        scores = np.nan_to_num([np.vstack([t["fair"], np.stack(t["bootstrap"]).T]) for t in tables])
        spread = scores[:, :1].std(axis=2, keepdims=True)  # fixed, so that samples can vary
        centred = scores - scores.mean(axis=2, keepdims=True)
        distance = centred / np.where(spread > 1e-6, spread, np.inf)
        return GridSamples(tables[0][AXES], scores.mean(axis=0), distance.mean(axis=0))
