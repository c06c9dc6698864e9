"""The steps that write scores.tsv and grid.tsv."""

import math
from collections.abc import Iterator
from pathlib import Path

from typetoken.core.cells import Cell
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.export import write_tsv

SCORE_COLUMNS = ("model", "testset", "task", "metric", "score", "items", "items_total")
GRID_COLUMNS = ("encoder", *Cell._fields, "testset", "score", "cross_validated")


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

    def rows() -> Iterator[tuple[object, ...]]:
        for encoder, paths in grids.items():
            for testset, path in paths.items():
                fitted = read_facts(path, "grid")["fitted"]
                for row in read_table(path, "grid", [*Cell._fields, "score", "fair"]).to_pylist():
                    cell = (row[axis] for axis in Cell._fields)
                    yield encoder, *cell, testset, row["score"], row["fair"] if fitted else ""

    write_tsv(table, GRID_COLUMNS, rows())
