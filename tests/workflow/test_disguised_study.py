"""A study with every kind of model, as it is and in disguise."""

import re

import numpy as np
import pytest
import toy
import warm
from toy import WORDS, Folder

from typetoken.cli.main import main
from typetoken.core.vectors import Vectors
from typetoken.corpus.disguise import Disguise
from typetoken.evaluation.disguise.caution import failing_models, most_faithful
from typetoken.files.vectors import read_vectors

FAST = {"engine": "fast", "dim": 16, "epochs": 10, "threads": 1}
DISTILLED = "toy-sum-median-median"
TARGETS = [WORDS[1:4], WORDS[9:12]]
FAILING = ["outside", "centred", "warm"]


def study_of_all_kinds(path):
    folder = toy.toy_study(path)
    folder.write("pairs.tsv", toy.ratings(400, 3))
    topics = np.repeat(np.eye(8), 8, axis=0) + np.random.default_rng(0).normal(0, 0.01, (64, 8))
    Vectors(WORDS, topics.astype(np.float32)).write(path / "topics.bin")
    folder.configure(
        static=[
            {"name": "w2v", "algorithm": "word2vec"} | FAST,
            {"name": "ft", "algorithm": "fasttext", "options": {"t": 1}} | FAST,
            {"name": "outside", "path": "topics.bin"},
        ],
        derived=[
            {"name": "centred", "of": "outside", "scale": "centre"},
            {"name": "warm", "of": "w2v", "start": "outside"},
            {"name": "carte", "through": "toy"},
        ],
        faithfulness=True,
        evidence={
            "resamples": 0,
            "associations": [{"name": "w", "targets": TARGETS, "attributes": [["baba"], ["deba"]]}],
            "fields": [{"name": "f", "words": WORDS[:4]}],
        },
    )
    folder.variables = warm.BLANK_FIGURES
    return folder


@pytest.fixture(scope="module")
def study(once, with_punkt):
    return Folder(once("disguised", lambda path: with_punkt(study_of_all_kinds(path)).run()))


def scores_of(study):
    return {row["model"]: row for row in study.table("tables/faithfulness.tsv")}


def test_only_what_was_learnt_from_the_corpus_survives(study):
    rows = scores_of(study)
    for blind in ("w2v", "carte"):
        assert rows[blind]["disguised"] == rows[blind]["score"]
    for learning in ("w2v", "ft", "carte"):
        assert float(rows[learning]["disguised_low"]) > 0.1, learning
    for imported in ("outside", "centred"):
        row = rows[imported]
        assert float(row["disguised_low"]) < 0 < float(row["disguised_high"]) < float(row["score"])
    for condition in ("no_corpus", "masked"):
        assert [model for model, row in rows.items() if row[condition]] == [DISTILLED]
    assert failing_models(study.path / "results/tables") == FAILING


def test_both_answers_are_stated(study):
    language, corpus = study.table("tables/two_answers.tsv")
    assert (language["question"], corpus["question"]) == ("language", "corpus")
    assert corpus["best"] not in ("outside", "centred")
    assert most_faithful(study.path / "results/tables") == corpus["advised"] == corpus["best"]
    answer = " ".join(study.read("results/answer.txt").split())
    assert re.search(rf"these texts\? By your own pairs {corpus['best']} .* for 64 words", answer)


def test_the_run_ends_with_what_was_asked_and_its_warning(study, offline_page):
    offline_page.goto((study.path / "results/report.html").as_uri())
    answer = " ".join(study.read("results/answer.txt").split())
    assert offline_page.locator("h1").first.inner_text() in answer
    assert "outside, centred and warm fail in disguise" in answer


def test_the_report_warns_beside_each_result_of_a_failing_model(study, offline_page):
    page, report = offline_page, (study.path / "results/report.html").as_uri()
    page.goto(report)
    assert page.locator(".advice details", has_text="It has vectors for 64 words").count() >= 2
    warning = "outside, centred and warm fail in disguise"
    assert page.locator(".asked").first.locator(".warning", has_text=warning).count() == 1
    parts = page.locator("section:has(#section-evidence)").inner_html().split("<h3>")[1:]
    assert [part.count(warning) for part in parts] == [1, 1, 1]  # association, field, neighbours
    page.goto(f"{report}#word=baba")
    page.locator(".neighbours").first.wait_for()
    assert page.locator("#word h3:has(+ .warning)").all_inner_texts() == FAILING


@pytest.mark.parametrize(
    ("arguments", "warned"),
    [
        ("neighbours baba", ["outside, centred and warm"]),
        ("axis baku --poles baba deba", FAILING),
        ("axis baku --poles baba deba --model w2v", []),
        ("association --targets bago,bama dego --attributes baba deba --model warm", ["warm"]),
    ],
)
def test_the_commands_warn_of_a_failing_model(study, capfd, arguments, warned):
    assert main([*arguments.split(), "-d", str(study.path)]) == 0
    assert re.findall(r"(?m)^ *(.*) fails? in disguise", capfd.readouterr().out) == warned


def test_the_grid_in_disguise_agrees_with_the_distilled_model(study):
    cell = ("sum", "median", "median")
    cells = study.table("tables/faithfulness_grid.tsv")
    (row,) = [r for r in cells if (r["vectorization"], r["pooling"], r["aggregation"]) == cell]
    for column in ("score", "disguised"):
        assert float(row[column]) == pytest.approx(
            float(scores_of(study)[DISTILLED][column]), abs=1e-3
        )


@pytest.mark.slow
@pytest.mark.studies
def test_a_new_rating_trains_and_encodes_nothing(study, tmp_path):
    folder = study.copy(tmp_path / "again")
    folder.write("pairs.tsv", re.sub(r"\t[\d.]+\n", "\t3.33\n", folder.read("pairs.tsv"), count=1))
    jobs = folder.run().jobs
    assert "score_disguised" in jobs
    assert not jobs.keys() & {"train", "train_disguised", "extract"}


def test_the_models_in_disguise_keep_all_their_words(study):
    (folder,) = (study.path / "work/disguised").iterdir()
    assert Disguise.read(folder / "disguise.json").spellings.keys() <= set(WORDS[:48])
    assert sorted(read_vectors(folder / "ft.bin").words) == sorted(WORDS)
