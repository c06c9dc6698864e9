"""Tables of the models' scores and differences, of F1 per relation, and of synonyms' spread."""

import itertools
import math
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
from scipy.special import stdtr

from typetoken.evaluation.analysis import findings
from typetoken.evaluation.tasks.relation import f1_per_class
from typetoken.evaluation.testsets.items import FEW_ITEMS, MIN_ITEMS, SYNONYMS


def coverage(evaluations: findings.Evaluations) -> pd.DataFrame:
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


def intervals(evaluations: findings.Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "task": evaluation.task, "model": model}
        | findings.described(score)
        | {"noise": math.nan if index or result.noise is None else result.noise}
        for testset, evaluation in evaluations.items()
        for model, result in evaluation.models.items()
        for index, score in enumerate(result.own_scores or result.scores)  # the paper's is first
        if not math.isnan(score.value)
    ]
    return findings.table(rows, findings.NO_SCORE)


def by_frequency(evaluations: findings.Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "model": model, "rarest_word": band} | findings.described(part)
        for testset, evaluation in evaluations.items()
        for model, result in evaluation.models.items()
        for score in result.own_scores or result.scores
        for band, part in score.bands.items()
    ]
    return findings.table(rows, findings.NO_SCORE)


def unseen(evaluations: findings.Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "model": model, "scored_on": which} | findings.described(score)
        for testset, evaluation in evaluations.items()
        for model, result in evaluation.models.items()
        for which, score in result.unseen.items()
    ]
    return findings.table(rows, "no fastText model has 'unseen: true' and enough items")


def differences(evaluations: findings.Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "metric": a.metric, "first": first, "second": second}
        | findings.gap(a, b)
        for testset, evaluation in evaluations.items()
        for (first, x), (second, y) in itertools.combinations(evaluation.models.items(), 2)
        for a, b in zip(x.scores, y.scores, strict=True)
    ]
    return findings.table(rows, "it needs two models and a scored test set")


def stacking(evaluations: findings.Evaluations) -> pd.DataFrame:
    rows = [
        {"testset": testset, "distilled": stack.distilled, "static": stack.static}
        | {"scaling": stack.scaling, "distilled_score": stack.parts[0].value}
        | {"static_score": stack.parts[1].value, "score": stack.score.value}
        | findings.bounds(stack.score)
        | dict(zip(("gain", "gain_low", "gain_high"), stack.gain, strict=True))
        | {"distilled_share": stack.share}
        for testset, evaluation in evaluations.items()
        for stack in evaluation.stacks
    ]
    return findings.table(rows, "it needs a static model, an encoder and a scored test set")


def overlap(a: str, b: str) -> float:
    """The longest run of letters that two words share, as a share of the longer word."""
    a, b = a.lower(), b.lower()
    longest = SequenceMatcher(None, a, b, autojunk=False).find_longest_match()
    return longest.size / max(len(a), len(b))


def per_relation(evaluations: findings.Evaluations) -> pd.DataFrame:
    rows: list[findings.Row] = []
    for testset, evaluation in evaluations.items():
        items = evaluation.shared
        if not items.kind.has_classes or items.why_unscored:
            continue
        sizes = np.bincount(items.gold)
        overlaps = np.bincount(items.gold, [overlap(*item.words) for item in items.items]) / sizes
        for model, result in evaluation.models.items():
            scores = f1_per_class(result.fair_outcomes, items.gold).mean(axis=0)
            fitted = f1_per_class(np.array(result.outcomes), items.gold)
            rows += [
                {"testset": testset, "relation": relation, "model": model, "pairs": int(sizes[n])}
                | {"overlap": overlaps[n], "f1": scores[n], "f1_in_sample": fitted[n]}
                for n, relation in enumerate(items.relations)
            ]
    return findings.table(rows, "the study has no scored relation set")


def regression(relations: pd.DataFrame) -> pd.DataFrame:
    """Least squares of F1 on overlap, the number of pairs and the test set, for each model."""
    rows: list[findings.Row] = []
    for model, of_model in relations.groupby("model", sort=False):
        testsets = pd.get_dummies(of_model["testset"], drop_first=True).add_prefix("testset ")
        varying = [term for term in ("overlap", "pairs") if of_model[term].nunique() > 1]
        terms = pd.concat([of_model[varying], testsets], axis=1).assign(intercept=1)
        x, y = terms.to_numpy(float), of_model["f1"].to_numpy()
        freedom = len(y) - x.shape[1]
        if "overlap" not in varying or freedom < 2 or np.linalg.matrix_rank(x) < x.shape[1]:
            continue
        fitted = np.linalg.lstsq(x, y)[0]
        variance = max(np.sum((y - x @ fitted) ** 2) / freedom, 1e-20)
        errors = np.sqrt(variance * np.diag(np.linalg.inv(x.T @ x)))
        rows += [
            {"model": model, "term": term, "coefficient": value, "standard_error": error}
            | {"p": 2 * stdtr(freedom, -abs(value / error)), "relations": len(y)}
            for term, value, error in zip(terms.columns, fitted, errors, strict=True)
        ]
    return findings.table(rows, "there are too few relations for a regression")


def distances(lists: findings.Evaluations) -> pd.DataFrame:
    rows: list[findings.Row] = []
    for name, evaluation in lists.items():
        synonymous = np.array([item.label == SYNONYMS for item in evaluation.items], bool)
        if min(synonymous.sum(), (~synonymous).sum()) < MIN_ITEMS:
            continue
        for model, result in evaluation.models.items():
            distance = 1 - np.array(result.outcomes)
            chance = distance[~synonymous]
            standardized = (distance - chance.mean()) / max(chance.std(), 1e-12)
            rows += [
                {"synonyms": name, "model": model, "word1": item.words[0], "word2": item.words[1]}
                | {"standardized": value}
                for item, value in zip(evaluation.items, standardized, strict=True)
                if item.label == SYNONYMS
            ]
    return findings.table(
        rows, "too few pairs are covered" if lists else "the config lists no 'synonyms'"
    )


def spread(pairs: pd.DataFrame) -> pd.DataFrame:
    groups = pairs.groupby(["synonyms", "model"], sort=False, as_index=False)["standardized"]
    return groups.agg(pairs="size", mean="mean", deviation="std")
