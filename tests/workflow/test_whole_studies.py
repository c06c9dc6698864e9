"""Whole studies, run as a user would."""

import itertools
import json
import os
import re
import resource
import signal
import subprocess

import numpy as np
import pytest
import toy
import yaml
from gensim.models import KeyedVectors
from scipy.stats import spearmanr
from toy import SCORES, Folder, assert_same_results, shared


def test_real_gbert_matches_the_reference_study(tmp_path, with_punkt):
    case = shared("cases/gbert")
    folder = with_punkt(Folder(tmp_path / "Meine Texte ä"))
    for name in ("corpus.txt", "pairs.tsv"):
        folder.write(name, (case / name).read_text(encoding="utf-8"))
    folder.configure(**yaml.safe_load((case / "config.yaml").read_text()))
    folder.run()
    expected = np.load(case / "expected.npz")
    published = [0.8741, 0.7203, 0.7622, 0.6853, 0.8392, 0.9161]
    rows = zip(
        folder.config["encoders"][0]["cells"], folder.table("scores.tsv"), published, strict=True
    )
    for cell, row, score in rows:
        assert (row["model"], row["items"]) == (f"gbert-{cell}", "12")
        assert float(row["score"]) == pytest.approx(score, abs=5e-5)
        file = folder.path / f"results/vectors/gbert-{cell}.bin"
        vectors = KeyedVectors.load_word2vec_format(file, binary=True)[expected["words"].tolist()]
        errors = np.linalg.norm(vectors - expected[cell], axis=1) / np.linalg.norm(
            expected[cell], axis=1
        )
        assert errors.max() < 1e-4
    assert "because the study scores no grid" in folder.read("results/report.html")


def test_gensim_and_scipy_give_the_published_scores(finished):
    pairs = [line.split("\t") for line in finished.read("pairs.tsv").splitlines()[1:]]
    rows = finished.table("scores.tsv")
    assert list(rows[0]) == ["model", "testset", "task", "metric", "score", "items", "items_total"]
    assert [row["model"] for row in rows] == ["w2v", "toy-sum-median-median"]
    for row in rows:
        file = finished.path / f"results/vectors/{row['model']}.bin"
        vectors = KeyedVectors.load_word2vec_format(file, binary=True)
        cosines = [vectors.similarity(a, b) for a, b, _ in pairs]
        expected = spearmanr(cosines, [float(rating) for *_, rating in pairs]).statistic
        assert float(row["score"]) == pytest.approx(expected, abs=1e-3)
    grid = {"-".join(list(row.values())[:4]): row["score"] for row in finished.table("grid.tsv")}
    assert float(grid["toy-sum-median-median"]) == pytest.approx(float(rows[1]["score"]), abs=1e-3)
    manifest = json.loads(finished.read("results/manifest.json"))
    assert {"texts/a.txt", "pairs.tsv"} <= {entry["file"] for entry in manifest["inputs"]}
    assert "torch" in manifest["packages"]  # a warm start has the lighter libraries in any case


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"gird": "all"}, "unknown key 'gird'. Did you mean 'grid'?"),
        ({"corpus": [{"path": "missing.txt"}]}, "'missing.txt' does not exist"),
        ({"corpus": [{"path": "texts/*.md"}]}, "'texts/*.md' matches no file"),
        ({"corpus": [{"path": "texts/a.txt", "sha256": "0" * 64}]}, "texts/a.txt has the sha256"),
        ({"corpus": [{"path": "empty.txt"}]}, "every file is empty"),
        ({"corpus": [{"path": "dots.txt"}], "encoders": []}, "The corpus has no words"),
        ({"language": "french", "testsets": ["schm280"]}, "this test set is German"),
        ({"testsets": ["schm28"]}, "Did you mean 'schm280'?"),
        (
            {"testsets": [{"name": "t", "task": "choice", "path": "dots.txt"}]},
            "dots.txt has no items",
        ),
        ({"encoders": [{"name": "e", "model": "nobody/nothing"}]}, "'nobody/nothing' is no folder"),
        (
            {"encoders": [{"name": "e", "model": "encoder", "cells": ["layer9-mean-mean"]}]},
            "4 layers",
        ),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_result(fresh, change, message):
    fresh.variables = {"HF_HUB_OFFLINE": "1"}
    fresh.write("empty.txt", "")
    fresh.write("dots.txt", "...\n")
    fresh.configure(**change)
    output = fresh.run(ok=False).output
    assert output.count(message) == 1
    assert not [path for path in (fresh.path / "results").rglob("*") if path.is_file()]


@pytest.mark.slow
@pytest.mark.studies
def test_a_study_of_one_model_goes_on_without_a_score(fresh):
    fresh.write("pairs.tsv", "baba\tbade\t1\nzu Hause\tbaba\t2\nfehlt\tbaba\t3\n")
    fresh.configure(encoders=[])
    assert "no score, since only 1 of 3 items are covered" in fresh.run().output
    assert fresh.table("scores.tsv") == []
    assert fresh.table("tables/coverage.tsv")[0]["phrases"] == "1"
    assert "No test set could be scored" in fresh.read("results/report.html")


@pytest.mark.slow
@pytest.mark.studies
def test_each_model_can_be_scored_on_its_own_items(finished):
    finished.write("pairs.tsv", finished.read("pairs.tsv") + "baba\tbababa\t9\n")
    finished.write("texts/c.txt", "bababa baba.\n")  # too rare for word2vec
    finished.configure(items="per-model")
    finished.run("results/scores.tsv")
    assert [row["items"] for row in finished.table("scores.tsv")] == ["40", "41"]


def test_files_cut_short_are_named_and_then_rebuilt(finished, tmp_path):
    before, cut = finished.copy(tmp_path / "before"), []
    for pattern in (
        "work/shards/a*.sentences.arrow",
        "work/states/*/*.states",
        "results/scores.tsv",
    ):
        (file,) = finished.path.glob(pattern)
        os.truncate(file, file.stat().st_size // 2)
        cut.append(file)
    output = finished.run(ok=False).output
    for file in cut:
        assert f"{file.relative_to(finished.path)} is damaged" in output
        file.unlink()
    finished.run(*SCORES, "--forcerun", "distil", "count_words")
    assert_same_results(finished, before)


@pytest.mark.slow
@pytest.mark.studies
def test_a_full_disk_is_named_and_costs_no_result(fresh, finished):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))  # less than the states need

    assert "Free some disk space" in fresh.run(*SCORES, ok=False, preexec_fn=small_files).output
    fresh.run(*SCORES, "--cores", "1")
    assert_same_results(fresh, finished)


def test_two_runs_in_one_folder_do_not_mix(fresh):
    fresh.configure(corpus=[{"path": "texts/a.txt"}])
    with subprocess.Popen(
        fresh.command("work/counts.arrow"), cwd=fresh.path, stderr=subprocess.PIPE, text=True
    ) as first:
        next(line for line in first.stderr if "localrule" in line)
        first.send_signal(signal.SIGSTOP)  # hold it while the second one starts
        try:
            assert "Another run is at work" in fresh.run(ok=False).output
        finally:
            first.send_signal(signal.SIGCONT)
        first.stderr.read()
    assert first.returncode == 0


def test_init_and_check(fresh):
    (fresh.path / "study.yaml").rename(fresh.path / "toy.yaml")
    assert "for 2 files" in fresh.typetoken("init", "texts", "--language=german").output
    assert "is left as it is" in fresh.typetoken("init", ok=False).output
    assert fresh.config["corpus"][0]["path"] == "texts"
    assert "build_testset" in fresh.typetoken("run", "--dry-run").output
    options = ["--configfile", "toy.yaml", "--config", "curves=true"]
    output = fresh.typetoken("check", "stability", *options).output
    assert "training w2v for curves" in output
    assert "with toy+stability" in output
    words = sum(len(fresh.read(f"texts/{name}.txt").split()) for name in "ab")
    assert f"Corpus: {words:,} words" in output
    assert "pairs: 40 of 40 items" in output
    assert not (fresh.path / "work/states").exists()
    count = sum(fresh.read(f"texts/{name}.txt").count("baba") for name in "ab")
    assert fresh.typetoken("concordance", "baba").output.startswith(f"{count} occurrences in 2 ")
    next(fresh.path.glob("work/shards/a*.counts.arrow")).unlink()
    assert "Run 'typetoken check' first" in fresh.typetoken("concordance", "baba", ok=False).output


def test_check_counts_the_users_words_in_each_group(extras, tmp_path):
    folder = extras.copy(tmp_path / "copy")
    lines = folder.typetoken("check").output.partition("by year:\n")[2].splitlines()
    assert lines[0].split() == ["1800–1849", "1850–1899"]
    rows = {line.split()[0]: line.replace(",", "").split()[1:] for line in lines[1:] if line}
    periods = [
        [record for record in toy.chronicle() if record["year"] // 50 == n] for n in (36, 37)
    ]
    texts = [" ".join(record["text"] for record in period) for period in periods]
    assert rows["documents"] == [str(len(period)) for period in periods]
    assert rows["words"] == [str(len(text.split())) for text in texts]
    assert rows["'baba'"] == [str(text.count("baba")) for text in texts]
    assert rows["'fehlt'"][:4] == ["0", "0", "too", "rare"]


@pytest.mark.slow
@pytest.mark.studies
@pytest.mark.ci
def test_pruning_frees_only_what_no_study_uses(finished, tmp_path):
    def states():
        return sum(file.stat().st_size for file in finished.path.glob("work/states/*/*.states"))

    (finished.path / "texts/b.txt").unlink()
    finished.run()
    before, size = finished.copy(tmp_path / "before"), states()
    assert "would be freed" in finished.typetoken("prune", "--dry-run").output
    assert states() == size
    finished.typetoken("prune")
    assert 0 < states() < 0.8 * size
    assert not list(finished.path.glob("work/shards/b*"))
    assert finished.run(*SCORES, "--forcerun", "distil").encoded == 0
    assert_same_results(finished, before)
    finished.typetoken("prune", "--states")
    assert states() == 0
    assert "Nothing to be done" in finished.run(*SCORES).output
    finished.write("pairs.tsv", toy.ratings(40, 3).replace("\t0.", "\t1."))
    assert finished.run(*SCORES).encoded > 0


@pytest.mark.slow
@pytest.mark.studies
def test_a_study_of_mixed_formats_models_and_tasks(fresh):
    """TEI and OSCAR as published, every kind of model, and analogies."""
    fresh.write(
        "mine.vec", "".join(f"{word} {n % 8} {n // 8} 1\n" for n, word in enumerate(toy.WORDS))
    )
    corners = list(itertools.permutations(toy.SYLLABLES, 4))[::49]
    fresh.write(
        "questions.txt", "".join(f"{a}{x} {a}{y} {b}{x} {b}{y}\n" for a, b, x, y in corners)
    )
    fresh.write(
        "pairs.tsv",
        fresh.read("pairs.tsv")
        + "".join(f"{w}\t{w}xy\t{n}\n" for n, w in enumerate(toy.WORDS[:4])),
    )
    small = {"dim": 8, "threads": 1, "epochs": 1}
    elmo = {
        "name": "elmo",
        "model": str(shared("data/elmo")),
        "contexts": 2,
        "cells": ["layer2-mean-mean"],
    }
    fresh.configure(
        corpus=[{"path": "texts"}, {"path": str(shared("data/formats"))}],
        deduplicate=True,
        testsets=[
            *fresh.config["testsets"],
            {"name": "analogies", "task": "analogy", "path": "questions.txt"},
        ],
        static=[
            {
                "name": "ft",
                "algorithm": "fasttext",
                "architecture": "cbow",
                "buckets": 99,
                "unseen": True,
            }
            | small,
            {"name": "ppmi", "algorithm": "ppmi"} | small,
            {"name": "mine", "path": "mine.vec"},
        ],
        encoders=[*fresh.config["encoders"], elmo],
    )
    fresh.run()
    rows = fresh.table("scores.tsv")
    assert [row["metric"] for row in rows] == ["spearman"] * 5 + ["3cosadd", "3cosmul"] * 5
    assert (rows[0]["items"], rows[0]["items_total"]) == ("40", "44")
    unseen = [row["items"] for row in fresh.table("tables/unseen.tsv") if row["testset"] == "pairs"]
    assert unseen == ["44", "4"]
    assert len([row for row in fresh.table("grid.tsv") if row["encoder"] == "elmo"]) == 5 * 12
    text = fresh.read("work/training.txt")
    assert "Klagen nichts als Klagen" in text
    assert not re.search("ELTeC|DraCor|Zenodo|TextGrid|warc", text)
