"""Analyses of word pairs: F1 per relation against shared letters, and the spread of synonyms."""

from difflib import SequenceMatcher

import numpy as np
import pandas as pd
from scipy.special import stdtr

from typetoken.evaluation.analysis.findings import Row, table
from typetoken.evaluation.analysis.scores import Evaluations
from typetoken.evaluation.tasks.relation import f1_per_class
from typetoken.evaluation.testsets.items import MIN_ITEMS, SYNONYMS


def overlap(a: str, b: str) -> float:
    """The longest run of letters that two words share, as a share of the longer word."""
    a, b = a.lower(), b.lower()
    longest = SequenceMatcher(None, a, b, autojunk=False).find_longest_match()
    return longest.size / max(len(a), len(b))


def per_relation(evaluations: Evaluations) -> pd.DataFrame:
    rows: list[Row] = []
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
                {"testset": testset, "relation": relation, "model": model}
                | {"pairs": int(size), "overlap": shared, "f1": f1, "f1_in_sample": inside}
                for relation, size, shared, f1, inside in zip(
                    items.relations, sizes, overlaps, scores, fitted, strict=True
                )
            ]
    return table(rows, "the study has no scored relation set")


def regression(relations: pd.DataFrame) -> pd.DataFrame:
    """Least squares of F1 on overlap, the number of pairs and the test set, for each model."""
    rows: list[Row] = []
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
    return table(rows, "there are too few relations for a regression")


def distances(lists: Evaluations) -> pd.DataFrame:
    rows: list[Row] = []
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
    return table(rows, "too few pairs are covered" if lists else "the config lists no 'synonyms'")


def spread(pairs: pd.DataFrame) -> pd.DataFrame:
    groups = pairs.groupby(["synonyms", "model"], sort=False, as_index=False)["standardized"]
    return groups.agg(pairs="size", mean="mean", deviation="std")
