"""Scoring models and cells on the same items as they are, in disguise, and without a corpus."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from typetoken.core.outline import Outline
from typetoken.core.vectors import Vectors
from typetoken.corpus.disguise import Disguise
from typetoken.evaluation.analysis.answer import CORPUS, overall_groups, overall_row
from typetoken.evaluation.disguise.models import DisguisedModels
from typetoken.evaluation.grid.score import AllCells, cell_scores
from typetoken.evaluation.scoring.evaluation import Score
from typetoken.evaluation.scoring.leaderboard import Leaderboard
from typetoken.evaluation.scoring.resampling import interval
from typetoken.evaluation.scoring.scorer import Scorer, mean_chance, mean_scores
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items, TestSets
from typetoken.files.vectors import VectorFile
from typetoken.files.versioned_json import read_stored, write_stored

PLAIN, DISGUISED, NO_CORPUS = CONDITIONS = "score", "disguised", "no_corpus"
LEAST_PAIRS = 5  # of a relation
LEAST_KEPT = 0.5  # of its distance from chance, for a model to pass in disguise
Versions = Mapping[tuple[str, str], Vectors]  # by model and condition
Row = dict[str, object]


def covered(testsets: TestSets, known: Container[str]) -> dict[str, Items]:
    """The test sets that can be scored on these words."""
    scorable = {}
    for name, every in testsets.items():
        items = every.covered_by(known)
        if items.kind.has_classes:  # a stray pair has no others to be recognised by
            sizes = Counter(item.label for item in items.items)
            least = min(LEAST_PAIRS, max(sizes.values(), default=0))
            items = replace(items, items=[i for i in items.items if sizes[i.label] >= least])
        if not items.why_unscored:
            scorable[name] = items
    return scorable


def _columns(scores: Mapping[tuple[str, str], Score], model: str) -> Row:
    """A model's score in each condition, then the ends of their intervals."""
    by_condition = {condition: scores.get((model, condition)) for condition in CONDITIONS}
    row: Row = {
        condition: score.value if score else np.nan for condition, score in by_condition.items()
    }
    for condition, score in by_condition.items():
        ends = interval(np.array(score.bootstrap if score else []))
        row |= dict(zip((f"{condition}_low", f"{condition}_high"), ends, strict=True))
    return row


class DisguisedScores:
    """The outcomes of every version of each model, from which its table rows are made."""

    def __init__(self, testsets: TestSets, versions: Versions, seed: int) -> None:
        self.testsets, self._seed = testsets, seed
        self.models = list(dict.fromkeys(model for model, _ in versions))
        self._outcomes = {
            key: {name: items.outcomes(vectors, seed) for name, items in testsets.items()}
            for key, vectors in versions.items()
        }

    def chance(self, names: list[str]) -> float:
        return mean_chance([self.testsets[name] for name in names])

    def means(self, names: list[str]) -> dict[tuple[str, str], Score]:
        outcomes = {key: [by_set[name] for name in names] for key, by_set in self._outcomes.items()}
        return mean_scores([self.testsets[name] for name in names], outcomes, self._seed)

    def rows(self, failing: Container[str]) -> Iterator[Row]:
        for name, items in self.testsets.items():
            scorer, metric = Scorer(self._seed), items.kind.advised_by
            scores = {
                k: scorer.score(items, metric, by_set[name]) for k, by_set in self._outcomes.items()
            }
            for model in self.models:
                yield (
                    {"model": model, "testset": name}
                    | _columns(scores, model)
                    | {"metric": metric, "items": len(items.items), "chance": self.chance([name])}
                    | {"fails": model in failing}
                )

    def mean_rows(self, names: list[str], means: Mapping[tuple[str, str], Score]) -> Iterator[Row]:
        """A model fails if it surely loses in disguise, and keeps too little."""
        chance = self.chance(names)
        for model in self.models:
            plain, disguised = means[model, PLAIN], means[model, DISGUISED]
            loses = interval(np.subtract(plain.bootstrap, disguised.bootstrap))[0] > 0
            fails = loses and disguised.value - chance < LEAST_KEPT * (plain.value - chance)
            yield (
                {"model": model, "testsets": ", ".join(names)}
                | _columns(means, model)
                | {"metric": plain.metric, "items": plain.items, "chance": chance, "fails": fails}
            )


def disguised_leaderboard(means: Mapping[tuple[str, str], Score]) -> Leaderboard | None:
    """Rank the models that have a score in disguise, if any has."""
    scores = {
        m: s
        for (m, condition), s in means.items()
        if condition == DISGUISED and np.isfinite(s.value)
    }
    return Leaderboard(scores) if scores else None


def score_disguised(
    shared: dict[str, Path],
    disguise: Path,
    vectors: dict[str, Path],
    indexes: dict[str, Path],
    disguised: dict[str, Path],
    alone: dict[str, Path],
    disguised_scores: Path,
    outline: Outline,
) -> None:
    exchange = Disguise.read(disguise)
    models = DisguisedModels(exchange, disguised, outline.imported)
    files = {name: VectorFile(path, indexes[name]) for name, path in vectors.items()}
    known, versions = set(exchange.spellings), {}
    for name, file in files.items():
        versions[name, PLAIN] = file.read(exchange.spellings)
        versions[name, DISGUISED] = models.read(name, exchange.spellings)
        if name in alone:
            versions[name, NO_CORPUS] = VectorFile(alone[name]).read(exchange.spellings)
    known.intersection_update(*(version.words for version in versions.values()))
    testsets = covered({name: Items.read(path) for name, path in shared.items()}, known)
    scored = DisguisedScores(testsets, versions, outline.seed)
    groups = overall_groups(testsets, outline)
    words = {name: file.count for name, file in files.items()}
    means: list[Row] = []
    answers: list[Row] = []
    for names in groups:
        scores = scored.means(names)
        means += scored.mean_rows(names, scores)
        if leaderboard := disguised_leaderboard(scores):
            answers.append(
                overall_row(CORPUS, names, leaderboard, words, outline, scored.chance(names))
            )
    failing = {str(row["model"]) for row in means[: len(files)] if row["fails"]}
    first = {name: (testsets[name].task, testsets[name].items) for name in (groups or [[]])[0]}
    tables = {"scores": list(scored.rows(failing)), "means": means, "answers": answers}
    write_stored(disguised_scores, tables | {"items": first})


def score_disguised_grid(
    disguised_scores: Path, disguise: Path, plain: Path, disguised: Path, scores: Path, extent: str
) -> None:
    """Score each cell as it is and in disguise, in the mean over the first answer's test sets.

    `plain` and `disguised` are indexes of the encoder's states.
    """
    spellings, means = Disguise.read(disguise).spellings, {}
    testsets = [
        Items(task, [Item(tuple(words), label) for words, label in items], len(items))
        for task, items in read_stored(disguised_scores)["items"].values()
    ]
    for condition, index in ((PLAIN, plain), (DISGUISED, disguised)):
        grid = AllCells(index, extent)
        named = [
            items.renamed(spellings) if condition == DISGUISED else items for items in testsets
        ]
        per_set = [
            cell_scores(t, grid.outcomes(t, scores.parent)[t.kind.advised_by]) for t in named
        ]
        means[condition] = np.mean(per_set, axis=0).tolist() if per_set else []
    rows = [
        cell._asdict() | {PLAIN: score, DISGUISED: disguised_score}
        for cell, score, disguised_score in zip(grid.cells, *means.values(), strict=False)
    ]
    write_stored(scores, {"cells": rows}, indent=None)
