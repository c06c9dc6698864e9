"""The steps that find a test set's shared items, score every model, and write the scores."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np

from typetoken.core.cells import Cell
from typetoken.core.outline import ModelInfo
from typetoken.core.progress import log
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.counts import read_counts
from typetoken.evaluation.scoring.evaluation import Evaluation, Score, Stack
from typetoken.evaluation.scoring.scorer import Scorer, gap_between
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.spreadsheets import write_tsv
from typetoken.files.vectors import VectorFile, read_vectors

SCALINGS = ("centred", "unit", "raw")
MAX_CANDIDATES = 30_000
MAX_WORDS_SEARCHED = 1_000_000  # for candidates, where every model has more

SCORE_COLUMNS = ("model", "testset", "task", "metric", "score", "items", "items_total")
GRID_COLUMNS = ("encoder", *Cell._fields, "testset", "score", "cross_validated")


def share_items(
    items_file: Path, vectors: dict[str, Path], indexes: dict[str, Path], shared: Path
) -> None:
    built = Items.read(items_file)
    known = built.words
    for name, path in vectors.items():
        known = set(VectorFile(path, indexes[name]).known(known))
    covered = built.covered_by(known)
    if covered.why_unscored:
        log.warning(f"warning: no score, since {covered.why_unscored}.")
    elif len(covered.items) < FEW_ITEMS:
        log.warning(f"warning: the score rests on only {len(covered.items)} items.")
    covered.write(shared)


def evaluate(
    items_file: Path,
    shared: Path,
    vectors: dict[str, Path],
    indexes: dict[str, Path],
    unseen: dict[str, Path],
    counts: Path,
    evaluation: Path,
    models: list[ModelInfo],
    seed: int,
    per_model: bool,
) -> None:
    built, common = Items.read(items_file), Items.read(shared)
    files = {name: VectorFile(path, indexes.get(name)) for name, path in vectors.items()}
    candidates = shared_candidates(list(files.values())) if built.kind.ranks_vocabulary else []
    scorer = Scorer(seed, read_counts(counts, built.words), candidates)
    wanted = built.words.union(candidates)
    words, results = sorted(common.words.union(candidates)), {}
    for name in (model.name for model in models):  # one is in memory at a time
        model = files[name].read(wanted)
        covered = built.covered_by(model.row)
        results[name] = scorer(common, model)
        results[name].known, results[name].words = len(covered.items), files[name].count
        if per_model:
            results[name].own_scores = [score.brief() for score in scorer(covered, model).scores]
        if name in unseen and common.kind.scored:
            results[name].unseen = _with_unseen(built, model, unseen[name], scorer)
    result = Evaluation(**asdict(common), models=results)
    result.candidates = len(words) if candidates else None
    if common.kind.scored and not common.why_unscored:
        for partners in stack_partners(models):
            parts = {name: files[name].read(words).only(words) for name in partners}
            result.stacks += [_stack(common, parts, scaling, scorer) for scaling in SCALINGS]
    result.write(evaluation)


def _with_unseen(items: Items, known: Vectors, subwords: Path, scorer: Scorer) -> dict[str, Score]:
    if items.why_unscored:
        return {}
    guessed = read_vectors(subwords, items.words - known.row.keys())
    rows = np.vstack([part.matrix for part in (known, guessed) if part.words])
    every = Vectors(known.words + guessed.words, rows)
    new = items.where(lambda item: any(word in guessed.row for word in item.words))
    lists = {"all items": items, "items with an unseen word": new}
    scorable = {name: part for name, part in lists.items() if not part.why_unscored}
    return {name: scorer.main_score(part, every).brief() for name, part in scorable.items()}


def stack_partners(models: list[ModelInfo]) -> list[tuple[str, str]]:
    """Each encoder's first cell with each fastText model; without one, with any static one."""
    firsts = {model.encoder: model.name for model in reversed(models) if model.distilled}
    static = [model for model in models if model.algorithm not in ("distilled", "derived")]
    partners = [model for model in static if model.subwords] or static
    return [(first, partner.name) for first in reversed(firsts.values()) for partner in partners]


def _stack(items: Items, models: dict[str, Vectors], scaling: str, scorer: Scorer) -> Stack:
    """Score a distilled and a static model side by side. Both have the same words."""
    distilled, static = models
    parts = [_scaled(model, scaling) for model in models.values()]
    both = Vectors(parts[0].words, np.hstack([part.matrix for part in parts]))
    weights = [float(np.square(part.matrix).sum()) for part in parts]
    score, *alone = (scorer.main_score(items, model) for model in (both, *parts))
    return Stack(
        distilled=distilled, static=static, scaling=scaling,
        score=score.brief(), parts=[part.brief() for part in alone],
        gain=gap_between(score, max(alone, key=lambda part: part.value)),
        share=weights[0] / (sum(weights) or 1),
    )  # fmt: skip


def _scaled(model: Vectors, scaling: str) -> Vectors:
    """Left raw, the model with the longer vectors drowns the other in a stack."""
    if scaling == "centred":
        return Vectors(model.words, unit(model.matrix - model.matrix.mean(axis=0)))
    return model if scaling == "raw" else Vectors(model.words, unit(model.matrix))


def shared_candidates(models: Sequence[VectorFile]) -> list[str]:
    """The words that every model knows; of a large vocabulary, the first model's commonest."""
    smallest = min(models, key=lambda model: model.count)
    searched = smallest if smallest.count <= MAX_WORDS_SEARCHED else models[0]
    words = list(islice(searched.words(), MAX_WORDS_SEARCHED))
    for model in reversed(models):  # the last one asked gives the order
        words = model.known(words)
    return words[:MAX_CANDIDATES]


def write_scores(evaluations: dict[str, Path], scores: Path) -> None:
    scored = {testset: Evaluation.read(path) for testset, path in evaluations.items()}
    rows = [
        (model, testset, evaluation.task, score.metric, score.value, score.items, evaluation.total)
        for testset, evaluation in scored.items()
        for model, result in evaluation.models.items()
        for score in result.own_scores or result.scores
        if not math.isnan(score.value)
    ]
    write_tsv(scores, SCORE_COLUMNS, rows)


def write_grid(grids: dict[str, dict[str, Path]], table: Path) -> None:
    """Write every cell's score into one table. `grids` are by encoder and test set."""
    rows = []
    for encoder, paths in grids.items():
        for testset, path in paths.items():
            fitted = read_facts(path, "grid")["fitted"]
            for row in read_table(path, "grid", [*Cell._fields, "score", "fair"]).to_pylist():
                cell = (row[axis] for axis in Cell._fields)
                rows.append((encoder, *cell, testset, row["score"], row["fair"] if fitted else ""))
    write_tsv(table, GRID_COLUMNS, rows)
