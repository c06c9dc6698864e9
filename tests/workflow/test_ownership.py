"""No command deletes, overwrites or moves a file that typetoken did not write."""

import os
import random
import re

import pytest
import toy
import yaml


def test_users_files_in_the_way_stop_the_run_before_any_job(quick):
    names = ["results/figures/my-map.png", "results/scores.tsv", "logs/plot.log"]
    for name in names:
        quick.write(name, "mine")
    run = quick.run(ok=False)
    assert not run.jobs
    assert [(name in run.output, quick.read(name)) for name in names] == [(True, "mine")] * 3


@pytest.mark.slow
@pytest.mark.studies
def test_foreign_files_all_over_the_folder_survive_every_command(finished):
    draw, planted = random.Random(1), {}
    tops = [finished.path / top for top in ("work", "results", "resources", "logs")]
    further = [
        "work/static",
        "work/retired",
        "work/failures",
        "resources/downloads/x",
        "work/parts",
    ]
    folders = {
        *tops,
        *(p for top in tops for p in top.rglob("*/")),
        *map(finished.path.joinpath, further),
    }
    names = ["a.json", "a.arrow", "a.states", "a.bin", "a.log", ".a.part", "request-a", "in/a.tsv"]
    for folder in sorted(folders):
        for name in [".DS_Store", *draw.sample(names, 4)]:
            planted[str((folder / name).relative_to(finished.path))] = f"mine {draw.random()}"
    for name, text in planted.items():
        finished.write(name, text)
        os.utime(finished.path / name, (0, 0))

    def survives(*command, ok=True):
        run = finished.typetoken(*command, ok=ok)
        assert {name: finished.read(name) for name in planted} == planted, command
        return run

    survives("prune", "--states")
    survives("init", ok=False)
    finished.write("texts/b.txt", toy.sentences(200, 7))
    survives("check")
    survives("run", "fetch")
    refused = survives("run", "--verbose", ok=False)
    named = re.findall(r"^  (\S+)$", refused.output.partition("did not write")[2], re.MULTILINE)
    assert not refused.jobs
    assert {name.split("/")[1] for name in named} == {"figures", "tables"}
    for name in named:
        (finished.path / name).unlink()
        del planted[name]
    assert survives("run", "--verbose").encoded > 0
    for command in ("neighbours", "contexts", "concordance"):
        survives(command, "baba")
    survives("frequency", "baba", "--by", "file", "--export", "work/a")
    survives("senses", "baba", "-n", "3")
    survives("archive", "work/a")
    survives("prune")
    survives("run", "--delete-all-output")
    assert not (finished.path / "results/scores.tsv").exists()


@pytest.mark.slow
@pytest.mark.studies
def test_inputs_may_lie_anywhere_and_have_any_name(quick):
    texts = ["Faust {Teil1}.txt", os.fsdecode(b"B\xe4r.txt")]
    for number, name in enumerate(texts):
        quick.write(f"resources/downloads/x/{name}", toy.sentences(300, number))
    quick.write("work/testsets/{pairs}.tsv", quick.read("pairs.tsv"))
    quick.configure(
        corpus=[{"path": "resources/downloads/x"}],
        testsets=[{"name": "pairs", "task": "similarity", "path": "work/testsets/{pairs}.tsv"}],
    )
    quick.write("home", "A file, so that not even root can write below it.")
    quick.typetoken("run", HOME=str(quick.path / "home"), XDG_CACHE_HOME="")
    quick.typetoken("prune")
    assert sorted(os.listdir(quick.path / "resources/downloads/x")) == sorted(texts)
    assert quick.read("work/testsets/{pairs}.tsv") == quick.read("pairs.tsv")
    assert "Faust {Teil1}.txt" in quick.typetoken("contexts", "baba", "-n", "50").output


@pytest.mark.slow
@pytest.mark.studies
def test_two_configs_keep_their_own_work(finished):
    finished.run("evidence")
    results, counted = finished.contents("results"), finished.typetoken("neighbours", "baba").output
    imported = {"name": "imported", "path": "results/vectors/w2v.bin"}
    other = finished.config | {
        "corpus": [{"path": "texts/a.txt"}],
        "static": [imported],
        "encoders": [],
    }
    finished.write("other.yaml", yaml.safe_dump(other))
    finished.typetoken("check", "--configfile", "other.yaml")
    assert finished.contents("results") == results
    assert finished.typetoken("neighbours", "baba").output == counted

    finished.typetoken("run", "--configfile", "other.yaml")
    assert [row["model"] for row in finished.table("scores.tsv")] == ["imported"]
    assert (finished.path / imported["path"]).exists()
    finished.typetoken("prune")
    assert "rule train:" not in finished.run("--dry-run").output
    assert not finished.run().jobs
    shown = {name: data for name, data in results.items() if "/." not in str(name)}
    assert shown.items() <= finished.contents("results").items()


def test_a_result_that_is_also_an_input_is_refused(finished):
    finished.configure(static=[{"name": "w2v", "path": "results/vectors/w2v.bin"}])
    assert "both an input and a result" in finished.run(ok=False).output


@pytest.mark.slow
@pytest.mark.studies
def test_an_earlier_comparison_is_kept_and_lost_members_are_rebuilt(extras, tmp_path):
    folder = extras.copy(tmp_path / "copy")
    ranking = folder.read("results/change/ranking.tsv")
    groups = [{"max": 1829}, {"min": 1870}]
    change = {"by": "year", "groups": groups, "shuffles": 4, "models": ["toy-sum-median-median"]}
    folder.configure(change=change)
    folder.run("results/change")
    assert folder.read("work/retired/change/ranking.tsv") == ranking
    members = folder.path / "work/encoded/toy+change/0/members.arrow"
    members.unlink()
    assert folder.run("results/change").encoded == 0
    assert members.exists()


def test_a_dry_run_changes_no_file(finished):
    finished.typetoken("prune", "--states")
    before = finished.contents("work") | finished.contents("results")
    finished.write("pairs.tsv", toy.ratings(40, 4))
    finished.run("--dry-run")
    after = finished.contents("work") | finished.contents("results")
    assert {str(name) for name in before if before[name] != after.get(name)} == {
        "work/digests.json"
    }
