"""What typetoken changes in Snakemake, on this machine and on a stand-in for SLURM."""

import logging
import os
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import snakemake_executor_plugin_slurm as slurm
import toy

from typetoken.core.errors import InputError
from typetoken.runner import snakemake_hooks
from typetoken.runner.launch import PACKAGE

# The command, which also lists the hooks that it replaces, and those that are called.
WATCHED = """
import atexit, sys, threading
from typetoken.cli.main import main
from typetoken.runner import snakemake_hooks as engine

patch, replaced, called = getattr(engine, "patch", None), set(), set()

def watch(owner, hook, replacement):
    is_property = isinstance(replacement, property)
    function = replacement.fget if is_property else replacement
    if not callable(function):
        return patch(owner, hook, replacement)

    def watched(*arguments, **keywords):
        called.add(hook)
        return function(*arguments, **keywords)

    replaced.add(hook)
    return patch(owner, hook, property(watched) if is_property else watched)

engine.patch = watch
threading.Timer.start = lambda timer: (print("a timer"), threading.Thread.start(timer))
atexit.register(lambda: print("replaced:", *replaced, "\\ncalled:", *called))
sys.exit(main(sys.argv[1:]))
"""

# While a job waits in this queue, the user goes on working. The cluster has no accounting.
SLURM = {
    "sbatch": """
        for argument; do case $argument in --wrap=*) job=${argument#--wrap=};; esac; done
        echo "$job" >> submitted
        sed -i.bak 's/dim: 6/dim: 4/' study.yaml
        echo "Quorx quorx quorx." > texts/new.txt
        SLURM_JOB_ID=$$ bash -c "$job" >> cluster.log 2>&1 && state=COMPLETED || state=FAILED
        echo "$$|$state" >> queue
        echo $$
    """,
    "srun": 'while [[ $1 == -* ]]; do shift; done; exec "$@"',
    "squeue": "cat queue",
    "scancel": "",
}
TARGET = "results/vectors/m.bin"


def watched(folder, *arguments, ok=True, **environment):
    environment = os.environ | {"PYTHONPATH": str(folder.root / "src")} | environment
    return folder.call([sys.executable, "-c", WATCHED, *arguments], ok, env=environment).output


@pytest.fixture(scope="module")
def trained(tmp_path_factory, with_punkt):
    """A study of one text after its one model was trained here, and what that run said."""
    folder = with_punkt(toy.Folder(tmp_path_factory.mktemp("trained")))
    folder.write("texts/a.txt", toy.sentences(300, 1))
    folder.write("pairs.tsv", toy.ratings(40, 3))
    folder.configure(
        corpus=[{"path": "texts/*.txt"}],
        testsets=[{"name": "pairs", "task": "relatedness", "path": "pairs.tsv"}],
        static=[{"name": "m", "algorithm": "ppmi", "dim": 8}],
        encoders=[],
    )
    return folder, watched(folder, "run", TARGET, "--cores", "1")


def test_each_hook_is_called(trained):
    folder, said = trained
    said += watched(folder, "run", "--corez", ok=False)
    replaced, called = (
        set(" ".join(re.findall(f"{word}:(.*)", said)).split()) for word in ("replaced", "called")
    )
    hooks = {"_build_dag", "update_needrun", "remove", "apply_wildcards", "output_mintime", "error"}
    hooks |= {"update_checkpoint_dependencies"}
    assert replaced == called == hooks | ({"run_func"} if sys.platform == "linux" else set())


def test_the_scheduler_waits_for_local_jobs_without_polling(trained):
    assert "a timer" not in trained[1]


def test_a_missing_hook_is_an_error():
    with pytest.raises(InputError, match="This Snakemake has no 'renamed'"):
        snakemake_hooks.patch(SimpleNamespace(), "renamed", None)


def test_only_one_module_imports_what_a_snakefile_could_not_use():
    internal = re.compile(r"^\s*(from|import) snakemake\b(?!\.io import unpack$)", re.MULTILINE)
    reaching = [path for path in PACKAGE.rglob("*.py") if internal.search(path.read_text("utf-8"))]
    assert reaching == [Path(snakemake_hooks.__file__)]


def test_touch_reports_no_work(trained):
    folder, _ = trained
    said = folder.typetoken("run", TARGET, "--touch", ok=False).output
    assert said.startswith("error: --touch can make nothing current")


@pytest.mark.skipif(bool(shutil.which("sacct")), reason="the stand-in needs a PATH without SLURM")
def test_a_job_in_a_queue_runs_as_it_was_planned(trained, tmp_path):
    folder, _ = trained
    for name, script in SLURM.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{script}\n")
        (tmp_path / name).chmod(0o755)
    folder.configure(static=[{"name": "m", "algorithm": "ppmi", "dim": 6}])
    options = ["--executor", "slurm", "--jobs", "1", "--cores", "1"]
    options += ["--slurm-status-command", "squeue", "--seconds-between-status-checks", "1"]
    options += ["--slurm-init-seconds-before-status-checks", "1"]
    options += ["--default-resources", "slurm_partition=cpu"]
    folder.typetoken("run", TARGET, *options, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert "dim: 4" in folder.read("study.yaml")
    assert (folder.path / TARGET).read_bytes().startswith(b"64 6\n")
    assert "study.yaml" not in folder.read("submitted")  # so it may also be deleted


@pytest.mark.parametrize(("account", "option"), [(None, ""), ("mine", " -A mine")])
def test_an_account_needs_no_program_for_accounting(monkeypatch, tmp_path, account, option):
    monkeypatch.setenv("PATH", str(tmp_path))
    for hook in ("get_account", "validate_account"):
        monkeypatch.setattr(slurm, hook, getattr(slurm, hook))  # to be put back
    snakemake_hooks._do_without_accounting()
    executor = SimpleNamespace(_fallback_account_arg=None, logger=logging.getLogger("test"))
    job = SimpleNamespace(resources=SimpleNamespace(get=lambda _: account, slurm_account=account))
    assert next(slurm.Executor.get_account_arg(executor, job)) == option
