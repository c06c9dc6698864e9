"""The paper's claims on made-up studies in which they hold, fail, or cannot be told."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import simulated

from typetoken.core.cells import CENTROID_POOLINGS, CENTROIDS, Grid, vectorizations
from typetoken.core.outline import PAPER_CELL, ModelInfo
from typetoken.evaluation.analysis import ranking
from typetoken.evaluation.analysis.claims import Replication, claims
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.scoring.evaluation import Evaluation, ModelResult, Score
from typetoken.evaluation.tasks.task import Item
from typetoken.files.arrow import write_table

CELLS = Grid.named("all", vectorizations(12)).cells
BERT = ModelInfo(name="bert", algorithm="distilled", encoder="e", cell=PAPER_CELL, contexts=100)
MODELS = [
    ModelInfo(name=f"{algorithm}{dim}", algorithm=algorithm, dim=dim, window=window)
    for algorithm, dim, window in [
        ("word2vec", 300, 5), ("word2vec", 768, 5), ("fasttext", 300, 5), ("fasttext", 768, 2),
    ]
] + [BERT]  # fmt: skip
LEADS = {  # over BERT, as in the paper
    ("simlex", "similarity"): [0, 0, 0.05, 0.1],
    ("toefl", "choice"): [0.06, 0.1, 0.1, 0.2],
    ("germanet", "relation"): [0, 0.08, 0, 0.06],
    ("wiktionary", "relation"): [-0.1] * 4,
}


def cell_score(cell, sign):
    centroid = cell.pooling in CENTROID_POOLINGS and cell.aggregation in CENTROIDS
    if sign >= 0:
        return sign * (
            0.2 * centroid + 0.05 * (cell.vectorization == "sum") + 0.01 * (str(cell) == PAPER_CELL)
        )
    return (
        0.2 * (cell.aggregation == "l0.5medoid")
        + 0.05 * (cell.pooling == "mean")
        + 0.01 * (cell.vectorization == "layer1")
    )


def evaluations(sign, random):
    labels = ["derivation: a", "derivation: b", "inflection: c", "inflection: d"]
    items = [Item((f"a{n}", f"b{n}"), labels[n // 100]) for n in range(400)]
    gold, found = np.arange(400) // 100, {}
    for (testset, task), leads in LEADS.items():
        results = {}
        for model, lead in zip(MODELS, [*leads, 0], strict=True):
            value = 0.5 + sign * lead
            influence = random.normal(0, 0.005 / 20, 400)
            score = Score(metric="m", value=value, items=400, least=0, influence=influence)
            wrong = (
                np.where(gold < 2, 0.4 - 0.3 * sign * model.distilled, 0.4)
                > np.arange(400) % 100 / 100
            )
            results[model.name] = ModelResult(
                known=400, scores=[score], outcomes=gold ^ wrong, noise=0.1
            )
        found[testset] = Evaluation(task=task, items=items, total=400, phrases=0, models=results)
    return found


@pytest.fixture(scope="module")
def run_of(tmp_path_factory):
    @cache
    def made(sign):
        """As the paper reports for +1, the reverse for -1, and with no differences for 0."""
        random, path = np.random.default_rng(1), tmp_path_factory.mktemp("claims") / "grid"
        doubt = 0.0005
        values = np.array([cell_score(cell, sign) for cell in CELLS]) + random.normal(0, doubt, 918)
        if not sign:  # the limit of claim 2 then lies within the doubt too
            values, doubt = 100 * values, 100 * doubt
        columns = dict(zip(ranking.AXES, zip(*CELLS, strict=True), strict=True))
        influence = list(random.normal(0, doubt / 20, (918, 400)))
        write_table(path, "grid", columns | {"fair": values, "influence": influence})
        grids, found = {("e", "simlex"): path}, evaluations(sign, random)
        wins, spread = 0.5 + 0.47 * sign, {1: 2, 0: 1.25, -1: 0.5}[sign]
        distances = random.normal(size=(len(MODELS), 300))
        distances /= distances.std(axis=1, keepdims=True)
        tables = {
            "cells": ranking.standardized(grids),
            "regression": [
                {
                    "model": "bert",
                    "term": "overlap",
                    "coefficient": 0,
                    "standard_error": 0.05,
                    "relations": 40,
                }
            ],
            "comparisons": [
                {"first": "fasttext768", "second": "bert", "p_first": wins, "p_second": 1 - wins},
                {"first": "word2vec300", "second": "bert", "p_first": 0.518, "p_second": 0.479},
            ],
            "synonym_distances": [
                {
                    "synonyms": "s",
                    "model": m.name,
                    "word1": f"a{n}",
                    "word2": f"b{n}",
                    "standardized": d * (1 if m.distilled else spread),
                }
                for m, own in zip(MODELS, distances, strict=True)
                for n, d in enumerate(own)
            ],
        }
        findings = Findings({name: pd.DataFrame(rows) for name, rows in tables.items()})
        return Replication(
            findings, found, grids, simulated.outline(MODELS, found, grids=["e"]), 21 * 10**9
        )

    return made


@pytest.mark.parametrize(
    ("sign", "verdict"), [(1, "holds"), (-1, "does not hold"), (0, "undecided")]
)
def test_every_claim_can_hold_can_fail_and_can_stay_open(run_of, sign, verdict):
    assert claims(run_of(sign))["verdict"].tolist() == [verdict] * 10


def test_an_open_claim_names_an_interval_that_holds_zero(run_of):
    for row in claims(run_of(0)).query("number != 9").itertuples():  # that has probabilities
        named = re.findall(r"open because [^(]* is (\S+) \((\S+) to (\S+)\)", row.this_run)
        assert named, row.number
        for value, low, high in np.array(named, float):
            assert low <= min(value, 0) <= max(value, 0) <= high
    for sign in (1, -1):
        assert not claims(run_of(sign))["this_run"].str.contains("open because").any()


def test_a_sure_tie_is_no_open_win(run_of):
    tie = run_of(1).findings["comparisons"].assign(p_first=0.0, p_second=0.0)
    findings = Findings(run_of(1).findings.tables | {"comparisons": tie})
    assert numbers(replace(run_of(1), findings=findings), "does not hold") == [9]


def numbers(run, verdict):
    return claims(run).query("verdict == @verdict")["number"].tolist()


def test_claims_without_their_models_are_not_testable(run_of):
    outline = run_of(1).outline.model_copy(update={"models": [MODELS[0], BERT]})
    assert numbers(replace(run_of(1), outline=outline), "not testable") == [5, 7, 9]


def test_claims_without_their_premises_are_not_comparable(run_of):
    small = replace(run_of(-1), corpus_words=2_000_000)
    assert numbers(small, "not comparable") == [5, 6, 7, 8, 9, 10]
    assert set(claims(small)["here"]) == {"does not hold"}
    lucky = {name: own.model_copy(deep=True) for name, own in run_of(1).evaluations.items()}
    lucky["germanet"].models["bert"].noise = 0.99
    assert numbers(replace(run_of(1), evaluations=lucky), "not comparable") == [7]
