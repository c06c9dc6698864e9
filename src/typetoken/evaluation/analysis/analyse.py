"""The step that runs every analysis that the study allows."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from typetoken.core.outline import Outline
from typetoken.core.rounding import rounded_rows
from typetoken.evaluation.analysis import ranking, scores
from typetoken.evaluation.analysis.answer import answer, language_answers
from typetoken.evaluation.analysis.claims import Replication, claims
from typetoken.evaluation.analysis.findings import NO_SCORE, Findings, NotPossibleError, table
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.evaluation.testsets.items import FEW_ITEMS
from typetoken.files.arrow import read_facts
from typetoken.files.spreadsheets import write_tsv
from typetoken.files.versioned_json import read_stored

# grid.tsv and the figures' own tables hold these.
_NOT_EXPORTED = ("cells", "draws", "synonym_distances")


def analyse(
    evaluations: dict[str, Path],
    synonym_lists: dict[str, Path],
    grids: dict[str, dict[str, Path]],
    comparisons: Path,
    disguised_grids: dict[str, Path],
    counts: Path,
    findings: Path,
    tables: Path,
    outline: Outline,
    disguised_scores: Path | None = None,
) -> None:
    scored = {name: Evaluation.read(path) for name, path in evaluations.items()}
    lists = {name: Evaluation.read(path) for name, path in synonym_lists.items()}
    by_grid = {(encoder, name): path for encoder in grids for name, path in grids[encoder].items()}
    compared = read_stored(comparisons)
    needs_one = f"it needs two models and a test set with {FEW_ITEMS} covered items"
    needs_two = f"it needs two models and two independent test sets with {FEW_ITEMS} covered items"
    disguised: dict[str, Any] = {"scores": [], "means": [], "answers": []}
    why_none = "'faithfulness' is false"
    if disguised_scores:
        disguised = read_stored(disguised_scores)
        why_none = "too few test words occur in the corpus"
    why_no_cells = "the study scores no grid" if disguised["scores"] else why_none
    answers = [*language_answers(scored, outline), *disguised["answers"]]
    cells = [
        {"encoder": encoder} | row
        for encoder, path in disguised_grids.items()
        for row in read_stored(path)["cells"]
    ]
    results = Findings(dependent=compared["dependent"])
    run = Replication(results, scored, by_grid, outline, read_facts(counts, "counts")["words"])
    analyses: dict[str, Callable[[], pd.DataFrame]] = {
        "two_answers": lambda: table(answers, NO_SCORE),
        "answer": lambda: answer(scored, outline),
        "faithfulness": lambda: table(disguised["scores"], why_none),
        "faithfulness_means": lambda: table(disguised["means"], why_none),
        "faithfulness_grid": lambda: table(cells, why_no_cells),
        "coverage": lambda: scores.coverage(scored),
        "intervals": lambda: scores.intervals(scored),
        "differences": lambda: scores.differences(scored),
        "frequency": lambda: scores.by_frequency(scored),
        "unseen": lambda: scores.unseen(scored),
        "comparisons": lambda: table(compared["overall"], needs_two),
        "draws": lambda: table(compared["draws"], needs_two),
        "comparisons_per_testset": lambda: table(compared["per_testset"], needs_one),
        "cells": lambda: ranking.standardized(by_grid),
        "ranking": lambda: ranking.ranking(results["cells"]),
        "pooling_aggregation": lambda: ranking.ranked_by(
            results["cells"], "pooling", "aggregation"
        ),
        "layers": lambda: ranking.layers(results["cells"]),
        "held_out": lambda: ranking.held_out(results["cells"], by_grid, scored, outline.seed),
        "relations": lambda: scores.per_relation(scored),
        "regression": lambda: scores.regression(results["relations"]),
        "stacking": lambda: scores.stacking(scored),
        "synonym_distances": lambda: scores.distances(lists),
        "synonym_spread": lambda: scores.spread(results["synonym_distances"]),
        "claims": lambda: claims(run),
    }
    tables.mkdir()
    for name, analysis in analyses.items():
        try:
            results.tables[name] = result = analysis()
        except NotPossibleError as reason:
            results.omitted[name] = str(reason)
            continue
        if name not in _NOT_EXPORTED:
            write_tsv(tables / f"{name}.tsv", result.columns, rounded_rows(result))
    results.write(findings)
