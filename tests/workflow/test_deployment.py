"""The slow checks: SLURM, conda, kills and the installed package."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
import toy
import yaml
from filelock import FileLock
from toy import ROOT, Folder, assert_same_results

from typetoken.embeddings.encoders.adapters import adapter_revision, local_folder

pytestmark = pytest.mark.slow
needs_slurm = pytest.mark.skipif(
    not shutil.which("sbatch"), reason="needs SLURM with the partitions cpu and gpu"
)
needs_conda = pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on the PATH")
ANSWER = "Which model knows the language best?"


def gbert_study(path):
    folder = toy.toy_study(path)
    folder.write("texts/b.txt", toy.sentences(900, 2))
    folder.configure(encoders=[{"name": "gbert", "model": "deepset/gbert-base", "contexts": 20}])
    folder.configure_encoder(precision="float32")  # 'auto' may be int8 here, but not on a cluster
    return folder


@pytest.fixture(scope="module")
def local(once, with_punkt):
    """A small study with real GBERT, run in the plain way."""
    return Folder(once("local", lambda path: with_punkt(gbert_study(path)).run()))


def wait_for(condition, process):
    while not (outcome := condition()):
        assert process.poll() is None, "the run ended too early"
        time.sleep(0.2)
    return outcome


def write_slurm_profile(folder):
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    profile |= {"cores": 2, "latency-wait": 5, "slurm-status-command": "squeue"}
    profile |= {"slurm-init-seconds-before-status-checks": 2, "seconds-between-status-checks": 2}
    profile["set-threads"]["extract"] = 2
    folder.write("slurm/config.yaml", yaml.safe_dump(profile))


def assert_same_extras(actual, expected):
    assert_same_results(actual, expected, 1e-3)  # the count model's SVD is iterative
    for name in ("change/groups.tsv", "vocabulary/cost.tsv"):
        assert actual.table(name) == expected.table(name)
    for name, column in (
        ("change/ranking.tsv", "score"),
        ("curves/scores.tsv", "score"),
        ("stability/scores.tsv", "mean"),
        ("evidence/senses.tsv", "share"),
    ):
        mine, theirs = ([float(row[column]) for row in f.table(name)] for f in (actual, expected))
        assert mine == pytest.approx(theirs, abs=0.01)


@pytest.mark.slurm
@needs_slurm
def test_on_slurm_with_a_cancelled_job(local, tmp_path):
    folder = gbert_study(tmp_path)
    write_slurm_profile(folder)
    folder.typetoken("run", "fetch")

    def queue(*options):
        command = ["squeue", "--noheader", "--me", "--format=%i|%P|%b|%k|%Z", *options]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return [line.split("|") for line in lines.splitlines() if line.endswith(str(tmp_path))]

    offline = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "PIP_NO_INDEX": "1",
        "TYPETOKEN_PART_SECONDS": "1",
    }
    command = [sys.executable, "-m", "typetoken", "run", "--profile", "slurm"]
    with (tmp_path / "output").open("w") as log:
        run = subprocess.Popen(command, cwd=tmp_path, env=offline, stdout=log, stderr=log)
        try:
            wait_for(lambda: list(tmp_path.glob("work/states/*/[!.]*.arrow")), run)
            subprocess.run(
                ["scancel", queue("--partition=gpu", "--states=running")[0][0]], check=True
            )
            assert run.wait(900) == 0, folder.read("output")[-5000:]
        finally:
            run.kill()
    assert_same_results(folder, local)
    assert "RuntimeWarning" not in folder.read("output")
    jobs = queue("--states=all")
    assert len(jobs) > 10
    for _, partition, gres, comment, _ in jobs:
        assert (partition == "gpu") == ("gpu" in gres) == ("rule_extract" in comment)
    assert sum(job[1] == "gpu" for job in jobs) == 2
    resumed, whole = (
        yaml.safe_load(next(f.path.glob("work/encoded/gbert/*/request-*.json")).read_text())[
            "sentences"
        ]
        for f in (folder, local)
    )
    assert 0 < resumed < whole


@pytest.mark.slurm
@needs_slurm
def test_extras_on_slurm(extras, tmp_path):
    """Two are asked for by name, which a job's own command line does not tell it."""
    folder, named = toy.study_with_extras(tmp_path), ("vocabulary", "recommend")
    config = {key: value for key, value in folder.config.items() if key not in named}
    folder.write("study.yaml", yaml.safe_dump(config))
    write_slurm_profile(folder)
    folder.typetoken("run", *named, "--profile", "slurm")
    assert_same_extras(folder, extras)


@pytest.fixture
def in_conda(once):
    """One test at a time: two that fill conda's cache at once remove each other's downloads."""
    folder = once("environments", lambda path: None)
    prefix = os.environ.get("SNAKEMAKE_CONDA_PREFIX") or folder
    with FileLock(folder / "in-use.lock"):
        yield ("--sdm", "conda", "--conda-prefix", str(prefix))


@pytest.mark.conda
@needs_conda
def test_extras_in_conda_environments(extras, in_conda, tmp_path):
    folder = toy.study_with_extras(tmp_path)
    assert "Activating conda environment" in folder.run(*in_conda).output
    assert_same_extras(folder, extras)


@pytest.mark.conda
@needs_conda
def test_in_conda_environments(local, in_conda, tmp_path):
    folder = gbert_study(tmp_path)
    output = folder.run(*in_conda).output
    assert "Activating conda environment" in output
    assert_same_results(folder, local)
    pinned = yaml.safe_load((ROOT / "envs/encoder.yaml").read_text())["dependencies"]
    packages = yaml.safe_load(folder.read("results/manifest.json"))["packages"]
    assert f"transformers={packages['transformers']}" in pinned
    folder.configure_encoder(precision="int8")
    assert folder.run(*in_conda).encoded
    mine, theirs = ([float(row["score"]) for row in f.table("scores.tsv")] for f in (folder, local))
    assert mine == pytest.approx(theirs, abs=0.03)


@pytest.mark.kills
@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.ci] if seed == 9 else []) for seed in range(20)]
)
def test_a_run_killed_at_any_moment_resumes(finished, fresh, seed):
    """The moment is a seeded delay after a seeded job has started, so that any machine meets it.

    Both runs start cold, so this also shows that the other tests' warm starts change no result.
    """
    draw, fresh.cold = random.Random(seed), True
    jobs = {job["recipe"] for job in json.loads(finished.read("results/manifest.json"))["jobs"]}
    command = [sys.executable, "-m", "typetoken", "run", "--verbose"]
    with subprocess.Popen(command, cwd=fresh.path, stderr=subprocess.PIPE, text=True) as run:
        starts = (line for line in run.stderr if line.startswith(("localrule", "localcheckpoint")))
        for _ in range(1 + seed * len(jobs) // 19):
            next(starts)
        time.sleep(draw.uniform(0, 1.5))
        run.send_signal(signal.SIGSTOP)
        for process in [*psutil.Process(run.pid).children(recursive=True), psutil.Process(run.pid)]:
            try:
                process.kill()
            except psutil.NoSuchProcess:
                continue
    assert run.returncode == -signal.SIGKILL
    fresh.run()
    assert_same_results(fresh, finished)
    assert fresh.table("tables/claims.tsv") == finished.table("tables/claims.tsv")
    assert not list((fresh.path / "results").rglob("*.part"))
    packages = json.loads(fresh.read("results/manifest.json"))["packages"]
    assert {"torch", "numba", "nltk"} <= packages.keys()


def build_wheel(folder):
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT]
    subprocess.run(command, cwd=folder, check=True)
    (wheel,) = folder.glob("typetoken-*.whl")
    return wheel


@pytest.mark.package
@pytest.mark.ci
def test_the_wheel_runs_a_study_with_the_libraries_that_are_here(quick, tmp_path):
    quick.root = tmp_path / "unpacked"  # which has no Snakefile, unlike a checkout
    shutil.unpack_archive(build_wheel(tmp_path), quick.root / "src", "zip")
    quick.variables = {"NUMBA_DISABLE_JIT": "1"}
    output = quick.typetoken("run", "--verbose").output
    assert "unpacked/src/typetoken/study/" in output
    assert ANSWER in quick.read("results/report.html")
    quick.typetoken("archive")
    find = "from typetoken.embeddings.encoders.adapters import *; f = local_folder(SENSE_ENCODER)"
    found = quick.call([sys.executable, "-c", f"{find}; print(f, adapter_revision(f))"]).output
    assert "unpacked/src" in found and adapter_revision(local_folder("builtin:senses")) in found


@pytest.mark.package
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_package_runs_a_study(finished, tmp_path, origin):
    def call(*command):
        subprocess.run(list(map(str, command)), cwd=tmp_path, check=True)

    call(sys.executable, "-m", "venv", "environment")
    source = build_wheel(tmp_path) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    call("environment/bin/pip", "install", "--quiet", "--no-compile", source)
    folder = toy.toy_study(tmp_path / "Meine Bücher")
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = tmp_path / "environment/bin/typetoken"
    output = folder.call([command, "run", "--verbose"], env=bare).output
    assert "site-packages/typetoken/study/Snakefile" in output
    assert_same_results(folder, finished)
    assert ANSWER in folder.read("results/report.html")
