"""What jobs ask a cluster for, and what `check` expects."""

import re
from pathlib import Path

import pytest
import yaml
from toy import ROOT, Folder

from typetoken.config.load import read_config, validate
from typetoken.config.schema import StaticModel
from typetoken.core.errors import InputError
from typetoken.files.arrow import write_table
from typetoken.files.workspace import Workspace
from typetoken.plan import costs
from typetoken.plan.check import speed
from typetoken.plan.costs import Estimates
from typetoken.plan.devices import Devices
from typetoken.plan.study import Study
from typetoken.runner.snakemake_hooks import limit_minutes


def minutes(cost, threads):
    return cost.minutes_request(threads, 1)


def test_only_what_shares_its_work_asks_for_less_time_with_threads():
    counted, trained = (
        StaticModel(name="m", algorithm=name, engine="library", epochs=5)
        for name in ("ppmi", "word2vec")
    )
    for cost in (costs.training(counted, 1e9), costs.extraction(1e6, on_gpu=True)):
        assert minutes(cost, 16) == minutes(cost, 1)
    for cost in (costs.training(trained, 1e9), costs.extraction(1e6)):
        assert minutes(cost, 1) / 16 < minutes(cost, 16) < minutes(cost, 1) / 8


def test_a_gpu_job_asks_for_more_memory_and_less_time():
    cpu, gpu = (costs.extraction(500_000, on_gpu=on_gpu) for on_gpu in (False, True))
    assert gpu.megabytes > cpu.megabytes + 2000
    assert minutes(gpu, 1) < minutes(cpu, 1) / 10


def test_a_limit_is_minutes_or_a_span():
    assert [limit_minutes(value) for value in (90, "48h")] == [90, 2880]
    for value in ("soon", 0):
        with pytest.raises(InputError, match="is no time"):
            limit_minutes(value)


def test_the_fast_engine_is_advised_only_for_a_training(capsys):
    for rule in ("train", "tokenise"):
        assert costs.further_attempts(rule, f"{rule} a", 600, 60, resumes=False) == 0
    advised = ["engine: fast" in line for line in capsys.readouterr().err.splitlines()]
    assert advised == [True, False]


def test_the_machine_is_measured():
    assert all(factor > 0 for factor in speed.slowness())


def test_a_change_study_is_estimated_by_its_real_groups(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Folder(tmp_path).write("work/extras/texts.txt", "baba")
    change = {"by": "year", "width": 10, "shuffles": 4, "max_words": 100, "contexts": 10}
    own = {"corpus": [{"path": "work/extras/texts.txt"}], "change": change}
    study = Study(validate(read_config(ROOT / "config.yaml") | own), ROOT)
    spec, estimates = study.change, Estimates(study, Devices())

    def trainings():
        return [share for variant in study.variants.values() for share in estimates.shares(variant)]

    assert (trainings(), spec.sampled("unnamed")) == ([0.5] * 10, 2000)
    stretches = {"sentences": [1] * 4, "words": [40, 10, 20, 30], "document": list("abcd")}
    write_table(Path(Workspace.STRETCHES), "stretches", stretches)
    groups = {"group": [-1, 0, 1, 2], "unit": [0, 1, 2, 3]}
    facts = {"field": "year", "names": list("xyz"), "unit": "documents"}
    (path := Path(Workspace.GROUPS.format(comparison="unnamed"))).parent.mkdir(parents=True)
    write_table(path, "groups", groups, **facts)
    assert (trainings(), spec.sampled("unnamed")) == ([0.1, 0.2, 0.3] * 5, 3000)


def test_a_time_limit_caps_requests_and_adds_attempts(tmp_path):
    """A stand-in for training always fails, as one does that runs out of time."""
    folder = Folder(tmp_path)
    folder.write(
        "Snakefile",
        "from typetoken.plan import costs\n"
        "from typetoken.runner.snakemake_hooks import limit_time\n"
        "cost = costs.Cost(1000, 4600)\n"
        "rule train:\n"
        "    output: '{model}.done'\n"
        "    resources:\n"
        "        mem_mb=lambda wildcards, attempt: cost.memory_request(attempt),\n"
        "        runtime=lambda wildcards, attempt: cost.minutes_request(1, attempt),\n"
        "    shell: 'echo {resources.runtime} {resources.mem_mb} >> {wildcards.model}; false'\n"
        "for own in workflow.rules:\n"
        "    limit_time(own, lambda rule, w: w.model == 'fast')\n",
    )
    command = folder.command()[:3]
    options = ["--cores", "1", "--retries", "2", "--default-resources", "max_runtime=60"]
    output = folder.call([*command, "fast.done", "library.done", "-k", *options], ok=False).output
    asked = ["60 1000"] * 4 + ["60 1500", "60 2000"]
    assert folder.read("fast").splitlines() == asked
    assert re.findall("warning: train (.*) may take", output) == ["library"]


def test_the_profile_names_the_limit():
    text = (ROOT / "profiles/slurm/config.yaml").read_text().replace("# max_runtime", "max_runtime")
    profile = yaml.safe_load(text)
    for resources in (profile["default-resources"], profile["set-resources"]["extract"]):
        assert limit_minutes(resources["max_runtime"]) > 60
