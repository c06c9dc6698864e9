"""A study that version 0.2.0 has finished, opened and run again by today's code."""

import json
import re
import shutil

import pytest
import toy
from toy import Folder

import typetoken


@pytest.fixture(scope="session")
def released(once, with_punkt, release):
    def finish(path):
        folder = with_punkt(toy.study_with_extras(path))
        folder.write("encoder/README.md", "A model's folder usually has one.")
        Folder(path, release).run()

    return Folder(once("released", finish))


@pytest.fixture
def upgraded(released, tmp_path):
    return Folder(shutil.copytree(released.path, tmp_path / "upgraded"))


def test_it_opens_as_it_is(released):
    study = typetoken.Results(released.path)
    assert study.models == ["counts", "toy-sum-median-median", "both", "recommended"]
    assert study.count("nünü") == sum(r["text"].count("nünü") for r in toy.chronicle())
    row = next(r for r in released.table("stability/neighbours.tsv") if r["word"] == "baba")
    nearest = study.neighbours("baba")[row["model"]][0]
    assert (nearest.word, nearest.share) == (row["neighbour"], float(row["share_resample"]))
    typical = released.table("evidence/senses.tsv")[0]["sentence"]
    assert typical in {str(own) for sense in study.senses("baba") for own in sense.contexts}


@pytest.mark.slow
@pytest.mark.studies
def test_its_rerun_downloads_and_encodes_nothing_and_loses_no_result(upgraded):
    vectors = (upgraded.path / "results/vectors/counts.bin").read_bytes()
    run = upgraded.run()
    assert not run.jobs.keys() & {"download", "fetch_encoder"}
    # Only passes that 0.2.0 did not have, and the groups' samples, which have grown.
    assert set(re.findall(r"log: logs/extract/([\w+]+)-", run.output)) == {
        "toy+disguised", "toy+alone", "toy+lexicon", "toy+evidence", "toy+change",
    }  # fmt: skip
    assert (upgraded.path / "work/retired/counts.bin").read_bytes() == vectors
    assert "torch" in json.loads(upgraded.read("results/manifest.json"))["packages"]
    assert not upgraded.run().jobs
