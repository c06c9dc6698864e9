"""A study needs no test set, and makes no model that it does not use."""

import json
import zipfile

import pytest
import toy
from toy import ROOT

from typetoken.config.load import read_config, validate, with_defaults
from typetoken.core.errors import InputError
from typetoken.explore.results import Results
from typetoken.files.workspace import Workspace
from typetoken.plan.study import Study

CORPUS = {"corpus": [{"path": str(ROOT / "LICENSE")}]}
ENCODER = {"encoders": [{"name": "e", "model": "some/encoder"}]}
AXIS = {"name": "a", "poles": [["a"], ["b"]], "words": ["c"]}


def planned(**keys):
    return Study(validate(with_defaults(CORPUS | keys, read_config(ROOT / "config.yaml"))), ROOT)


@pytest.mark.parametrize(
    ("keys", "testsets", "static", "encoders"),
    [
        ({}, 5, 3, 1),
        ({"testsets": []}, 0, 0, 0),
        ({"testsets": None}, 0, 0, 0),
        ({"language": "latin"}, 0, 0, 0),
        ({"language": "french", "testsets": ["fr-multisimlex"]}, 1, 3, 0),
    ],
)
def test_what_a_study_takes_from_the_default_one(keys, testsets, static, encoders):
    config = planned(**keys).config
    lists = config.testsets, config.static, config.encoders
    assert tuple(map(len, lists)) == (testsets, static, encoders)


@pytest.mark.parametrize(
    ("keys", "passes"),
    [
        ({}, []),
        ({"evidence": True}, []),
        ({"change": {"by": "year", "models": ["collocates"]}}, []),
        ({"change": {"by": "year"}}, ["e+change"]),
        ({"words": [str(ROOT / "LICENSE")]}, ["e"]),
        ({"evidence": {"axes": [AXIS]}}, ["e"]),
        ({"vocabulary": True}, ["e", "e+vocabulary"]),
    ],
)
def test_an_encoder_reads_only_what_is_asked_about(keys, passes):
    study = planned(testsets=[], **ENCODER, **keys)
    assert list(study.passes) == passes
    assert bool(study.encoders) == bool(passes)
    assert any("vectors/e-" in path for path in study.results) == ("e" in passes)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"curves": True}, "needs a test set"),
        ({"recommend": True}, "needs a test set"),
        ({"stability": True}, "Add a test set or 'words'"),
        ({"synonyms": ["openthesaurus"]}, "Add a test set"),
        ({"derived": [{"name": "d", "of": "e-sum-median-median"}]}, "has no words to distil"),
    ],
)
def test_what_needs_test_words_says_so(keys, message):
    with pytest.raises(InputError, match=message):
        planned(testsets=[], **ENCODER, **keys)


def test_a_latin_comparison_without_test_sets_or_vectors(fresh):
    fresh.write("chronicle.jsonl", "".join(json.dumps(r) + "\n" for r in toy.chronicle(16)))
    config = {
        "language": "latin",
        "corpus": [{"path": "chronicle.jsonl"}],
        "encoders": fresh.config["encoders"],
        "change": {"by": "year", "width": 50, "words": ["baba"], "models": ["collocates"]},
    }
    fresh.write("study.yaml", json.dumps(config))
    checked = fresh.typetoken("check").output
    assert "no test set" in checked
    assert "Nothing uses the encoder toy" in checked
    answer = fresh.typetoken("run").output
    assert "\n  baba " in answer
    assert "models cannot be compared" not in answer
    steps = {job["step"] for job in json.loads(fresh.read("results/manifest.json"))["jobs"]}
    assert not steps & {"train", "fetch_encoder", "extract", "evaluate", "analyse", "plot"}

    page = fresh.read("results/report.html")
    assert 'id="section-change"' in page
    for absent in ("section-scores", "section-coverage", "covered items", "we distilled"):
        assert absent not in page
    fresh.typetoken("archive")
    with zipfile.ZipFile(fresh.path / "study.zip") as archive:
        readme = archive.read("study/README.md").decode()
    assert "change/ranking.tsv" in readme
    assert "The encoder" not in readme

    results = Results(fresh.path)
    assert results.neighbours("baba", group=results.groups[0])["collocates"]
    assert sum(len(sense.contexts) for sense in results.senses("baba", 20)) == 20
    for question in (
        results.vectors,
        lambda: results.neighbours("baba"),
        lambda: results.axis(["baba"], [["bade"], ["deba"]]),
    ):
        with pytest.raises(InputError, match="List one under 'static'"):
            question()


def test_an_encoder_that_only_a_comparison_uses_gives_no_neighbours(fresh):
    fresh.write("chronicle.jsonl", "".join(json.dumps(r) + "\n" for r in toy.chronicle(16)))
    change = {"by": "year", "width": 50, "words": ["baba"], "max_words": 20}
    fresh.configure(corpus=[{"path": "chronicle.jsonl"}], testsets=[], static=[], change=change)
    fresh.run()
    ranked = {row["model"] for row in fresh.table("change/ranking.tsv")}
    parts = json.loads(fresh.read(Workspace.WORD_PAGES))["parts"]
    assert ranked == {"toy-sum-median-median", "collocates"}
    assert {model for part in parts for model in part["neighbours"]} == {"collocates"}
