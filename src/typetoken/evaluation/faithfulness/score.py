"""The steps that score every model, and every cell of a grid, in disguise."""

from pathlib import Path

import numpy as np

from typetoken.core.outline import Outline
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.disguised.reading import DisguisedModels
from typetoken.evaluation.analysis.answer import CORPUS, overall_groups, overall_row
from typetoken.evaluation.faithfulness.trial import (
    DISGUISED,
    NO_CORPUS,
    PLAIN,
    DisguisedScores,
    Row,
    covered,
    disguised_leaderboard,
)
from typetoken.evaluation.grid.score import AllCells, cell_scores
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.files.stored import read_stored, write_stored
from typetoken.files.vectors import VectorFile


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
