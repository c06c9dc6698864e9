"""The methods paragraph names what was run, and nothing else."""

import numpy as np
import pandas as pd
import pytest
import simulated

from typetoken.config.schema import Config
from typetoken.core.cells import Grid
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.analysis.scores import intervals
from typetoken.report.methods import paragraph, references
from typetoken.report.public import PublicStudy

RANDOM = np.random.default_rng(0)
MODEL = simulated.truth(80, 4, RANDOM)
RATED, RELATED = simulated.rated(MODEL, 40, RANDOM), simulated.relations(MODEL.words, "ab", 20)


def written(testsets, source=None, **tables):
    config = Config.model_validate(
        {"corpus": [source or {"path": "plays/*.xml"}], "testsets": ["men"]}
        | {"static": [{"name": "a", "algorithm": "ppmi"}, {"name": "b", "algorithm": "ppmi"}]}
    )
    corpus = {"files": 2, "fingerprint": "f", "words": 900, "sentences": 90}
    manifest = {"typetoken": "1", "config": config.plain, "corpus": corpus}
    manifest |= {"packages": {}, "inputs": [], "encoders": {}}
    scored = {n: simulated.evaluation(t, dict.fromkeys("ab", MODEL)) for n, t in testsets.items()}
    findings = Findings(tables | {"intervals": intervals(scored)})
    text = paragraph(PublicStudy(manifest).manifest, simulated.outline("ab", testsets), findings)
    return " ".join([text, *references(findings.tables)])


def test_a_plain_study_names_its_corpus_and_metric_and_no_method_that_did_not_run():
    text = written({"pairs": RATED})
    assert "The corpus is plays/*.xml" in text
    assert "for relatedness by Spearman's ρ on pairs" in text
    absent = ("cross-validated", "Corani", "Bayesian", "grid", "disguise", "mask")
    assert [word for word in absent if word in text] == []


def test_relations_the_grid_and_each_bayesian_test_are_named_where_they_ran():
    cells = pd.DataFrame(Grid.named("centroids", ["layer1", "sum"]).cells).assign(encoder="e")
    text = written({"r": RELATED}, ranking=cells, comparisons_per_testset=cells)
    assert "Relations were cross-validated" in text
    assert "grid of 24 cells: 2 vectorizations, 4 poolings and 3 aggregations" in text
    assert ("correlated t-test" in text, "Corani" in text) == (True, False)
    assert written({"r": RELATED}, comparisons=cells).count("Corani") == 2


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ({"path": "/home/secret/letters/*.txt"}, "*.txt"),
        (
            {"url": "https://me:secret@example.org/a.zip?key=secret", "sha256": 64 * "0"},
            "https://example.org/a.zip",
        ),
        (
            {"pypi": "p==1", "sha256": 64 * "0", "member": "data/t.gz"},
            "t.gz in the Python package p 1",
        ),
    ],
)
def test_the_corpus_is_named_without_private_folders_or_tokens(source, name):
    text = written({"pairs": RATED}, source)
    assert f"The corpus is {name} (" in text
    assert "secret" not in text
