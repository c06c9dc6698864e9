"""Scores and their differences, with bootstrap intervals over items."""

import itertools
import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from typetoken.evaluation.analysis.findings import Row, table
from typetoken.evaluation.scoring.evaluation import Evaluation, Score
from typetoken.evaluation.scoring.resampling import interval
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items

Evaluations = Mapping[str, Evaluation]
NO_SCORE = "no test set has enough covered items"


def bounds(samples: ArrayLike, prefix: str = "") -> Row:
    low, high = interval(np.asarray(samples))
    return {f"{prefix}low": low, f"{prefix}high": high}


def gap(first: Score, second: Score, name: str = "difference", prefix: str = "") -> Row:
    samples = np.subtract(first.bootstrap, second.bootstrap)
    return {name: first.value - second.value} | bounds(samples, prefix)


def described(score: Score) -> Row:
    named = {"metric": score.metric, "score": score.value}
    return named | bounds(score.bootstrap) | {"items": score.items}


def coverage(evaluations: Evaluations) -> pd.DataFrame:
    rows = []
    for testset, evaluation in evaluations.items():
        few = f"fewer than {FEW_ITEMS} items" if len(evaluation.items) < FEW_ITEMS else ""
        for model, result in evaluation.models.items():
            why_unscored = evaluation.shared.why_unscored
            if any(math.isnan(score.value) for score in result.scores):
                why_unscored = "all cosines are equal"
            rows.append(
                {"testset": testset, "model": model, "items_total": evaluation.total}
                | {"phrases": evaluation.phrases, "known": result.known}
                | {"shared": len(evaluation.items), "candidates": evaluation.candidates or ""}
                | {"note": f"no score: {why_unscored}" if why_unscored else few}
            )
    return pd.DataFrame(rows)


def intervals(evaluations: Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "task": evaluation.task, "model": model}
        | described(score)
        | {"noise": math.nan if index or result.noise is None else result.noise}
        for testset, evaluation in evaluations.items()
        for model, result in evaluation.models.items()
        for index, score in enumerate(result.own_scores or result.scores)  # the paper's is first
        if not math.isnan(score.value)
    ]
    return table(rows, NO_SCORE)


def by_frequency(evaluations: Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "model": model, "rarest_word": band} | described(part)
        for testset, evaluation in evaluations.items()
        for model, result in evaluation.models.items()
        for score in result.own_scores or result.scores
        for band, part in score.bands.items()
    ]
    return table(rows, NO_SCORE)


def unseen(evaluations: Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "model": model, "scored_on": which} | described(score)
        for testset, evaluation in evaluations.items()
        for model, result in evaluation.models.items()
        for which, score in result.unseen.items()
    ]
    return table(rows, "no fastText model has 'unseen: true' and enough items")


def differences(evaluations: Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "metric": a.metric, "first": first, "second": second} | gap(a, b)
        for testset, evaluation in evaluations.items()
        for (first, x), (second, y) in itertools.combinations(evaluation.models.items(), 2)
        for a, b in zip(x.scores, y.scores, strict=True)
    ]
    return table(rows, "it needs two models and a scored test set")


def stacking(evaluations: Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "distilled": stack.distilled, "static": stack.static}
        | {"scaling": stack.scaling, "distilled_score": stack.parts[0].value}
        | {"static_score": stack.parts[1].value, "score": stack.score.value}
        | bounds(stack.score.bootstrap)
        | gap(stack.score, max(stack.parts, key=lambda part: part.value), "gain", "gain_")
        | {"distilled_share": stack.share}
        for testset, evaluation in evaluations.items()
        for stack in evaluation.stacks
    ]
    return table(rows, "it needs a static model, an encoder and a scored test set")


def scorable(evaluations: Evaluations) -> dict[str, Items]:
    """The shared items of the test sets on which every model has a score."""
    return {
        name: evaluation.shared
        for name, evaluation in evaluations.items()
        if all(r.scores and not math.isnan(r.scores[-1].value) for r in evaluation.models.values())
    }
