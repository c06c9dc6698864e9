"""A comparison's own encoder leads its report, and takes no part in anything else."""

import json
import os
import zipfile

import pytest
import toy
import yaml

from typetoken import Results
from typetoken.config.load import validate
from typetoken.core.errors import InputError
from typetoken.plan.study import Study

CHANGE = {"by": "year", "width": 50, "max_words": 20, "contexts": 12, "words": ["baba"]}


def planned(change, **keys):
    listed = [{"name": "bert", "model": "some/bert"}]
    config = {"corpus": [{"path": str(toy.ROOT / "LICENSE")}], "encoders": listed, "change": change}
    return Study(validate(config | keys), toy.ROOT)


def test_each_comparison_has_its_own_encoder_beside_the_studys_models():
    own, listed = {"by": "a", "encoder": "builtin:senses"}, {"by": "a", "encoder": "bert"}
    only = own | {"name": "only", "models": ["collocates"]}
    study = planned([own | {"name": "own"}, listed | {"name": "listed"}, only], testsets=["men"])
    usual = ["bert-sum-median-median", "collocates"]
    assert {name: asked.models for name, asked in study.change.comparisons.items()} == {
        "own": ["sense-encoder", *usual], "listed": usual, "only": ["sense-encoder", "collocates"],
    }  # fmt: skip
    assert [name for name in study.passes if "sense" in name] == ["sense-encoder+change"]
    assert [model.name for model in study.outline.models] == study.config.exported == usual[:1]
    assert planned(own | {"run": False}).encoders == {}


def test_slips_in_a_comparisons_encoder_are_named():
    with pytest.raises(InputError, match="The built-in one is builtin:senses"):
        planned({"by": "a", "encoder": "builtin:sense"})
    with pytest.raises(InputError, match="two encoders are named 'bert'"):
        planned({"by": "a", "encoder": "other/bert"})
    with pytest.raises(InputError, match="encoder: unknown key 'cells'"):
        planned({"by": "a", "encoder": {"model": "builtin:senses", "cells": ["sum-mean-mean"]}})


def test_it_leads_the_answer_finds_the_senses_and_is_pinned_in_the_archive(fresh):
    toy.save_adapter(fresh.path / "tuned", "encoder")
    fresh.write("chronicle.jsonl", "".join(json.dumps(record) + "\n" for record in toy.chronicle()))
    fresh.configure(corpus=[{"path": "chronicle.jsonl"}], testsets=[], static=[])
    fresh.configure(change=CHANGE | {"encoder": "tuned", "models": ["collocates"]})
    fresh.run()
    assert "by tuned" in fresh.read("results/answer.txt").splitlines()[1]
    assert {row["model"] for row in fresh.table("change/ranking.tsv")} == {"tuned", "collocates"}
    (states,) = fresh.path.glob("work/states/*/")
    pieces = sum(file.stat().st_size for file in states.glob("*.states")) / (16 * 4)
    assert pieces < 2 * 12 * 2 * (20 + 10 + 1)  # of one plane: two for each word, at most
    study = Results(fresh.path)
    assert study.senses("baba") == study.senses("baba", encoder="tuned")
    fresh.typetoken("archive")
    pinned = yaml.safe_load(zipfile.ZipFile(fresh.path / "study.zip").read("study/study.yaml"))
    assert pinned["change"]["encoder"]["precision"] == "float32"
    assert validate(pinned).all_encoders[0].name == "tuned"


@pytest.mark.slow
@pytest.mark.encoders
def test_the_built_in_encoders_jobs_need_no_network_after_fetch(fresh):
    fresh.write(
        "chronicle.jsonl", "".join(json.dumps(record) + "\n" for record in toy.chronicle(8))
    )
    fresh.configure(corpus=[{"path": "chronicle.jsonl"}], testsets=[], static=[], encoders=[])
    fresh.configure(change=CHANGE | {"encoder": "builtin:senses", "max_words": 0})
    fresh.run("fetch")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": os.fspath(fresh.path / "empty")}
    assert "fetch_encoder" not in (run := fresh.run(env=fresh.environment | offline)).jobs
    assert run.encoded
    assert "by sense-encoder" in fresh.read("results/answer.txt")
