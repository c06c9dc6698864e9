"""A result is current only if its record proves it."""

import json
import shutil
import signal
import subprocess

import pytest
import toy


def test_changes_are_noticed_without_snakemakes_own_folder(finished):
    shutil.rmtree(finished.path / ".snakemake")
    before = [float(row["score"]) for row in finished.table("scores.tsv")]
    rows = [line.rpartition("\t") for line in finished.read("pairs.tsv").splitlines()[1:]]
    finished.write("pairs.tsv", "".join(f"{pair}\t-{rating}\n" for pair, _, rating in rows))
    finished.configure(static=[finished.config["static"][0] | {"dim": 9}])
    finished.run("results/scores.tsv")
    assert float(finished.table("scores.tsv")[1]["score"]) == pytest.approx(-before[1])
    assert (finished.path / "results/vectors/w2v.bin").read_bytes().startswith(b"64 9\n")


def test_a_text_that_is_edited_during_a_run_leaves_no_wrong_shard(quick):
    original, command = (
        quick.read("texts/b.txt"),
        quick.command("work/counts.arrow", "--cores", "1"),
    )
    with subprocess.Popen(command, cwd=quick.path, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("localrule"))
        run.send_signal(signal.SIGSTOP)
        for name in "ab":
            quick.write(f"texts/{name}.txt", "Quorx " + quick.read(f"texts/{name}.txt"))
        run.send_signal(signal.SIGCONT)
        assert "was changed during the run" in run.stderr.read()
    quick.write("texts/a.txt", toy.sentences(300, 1))
    quick.write("texts/b.txt", original)
    quick.run("results/vectors/m.bin")
    assert "Quorx" not in quick.read("work/training.txt")


@pytest.mark.slow
@pytest.mark.studies
def test_fewer_contexts_and_a_readme_encode_nothing_and_keep_the_libraries(finished):
    finished.write("encoder/README.md", "Trained in May.")
    finished.configure_encoder(contexts=2)
    assert finished.run().encoded == 0
    packages = json.loads(finished.read("results/manifest.json"))["packages"]
    assert f"transformers {packages['transformers']}, torch" in finished.read("results/report.html")


def test_a_file_that_an_option_names_is_an_input(quick):
    options = {"pretrainedVectors": "start.vec"}
    model = {"name": "m", "algorithm": "fasttext", "dim": 2, "buckets": 9, "threads": 1}
    quick.configure(static=[model | {"options": options}])
    for value in "12":
        quick.write("start.vec", f"1 2\nbaba {value} 0\n")
        assert quick.run("results/vectors/m.bin").jobs["train"] == 1
