"""Each rule fits its step and its environment and can be read alone, and each path has one home."""

import inspect
import json
import pkgutil
import re
import subprocess
import sys
import tomllib
from importlib import metadata

import imports
import pytest
import yaml
from packaging.requirements import Requirement
from toy import ROOT

from typetoken.corpus.terms.table import Terms
from typetoken.plan.costs import Estimates
from typetoken.plan.steps import PLANNING, STAGE_OF, STEPS
from typetoken.runner.jobs.job import INDIRECT

# In a process of its own, since loading the workflow changes Snakemake and the environment.
LIST_RULES = """
import json, pathlib, sys
from snakemake.api import SnakemakeApi
from snakemake.settings.types import ResourceSettings

with SnakemakeApi() as api:
    loaded = api.workflow(ResourceSettings(cores=1), snakefile=pathlib.Path(sys.argv[1]))
    workflow, rules = loaded._workflow, {}
    for rule in (rule for rule in workflow.rules if rule.output):
        functions = [getattr(getattr(f, "_file", f), "callable", None) for f in rule.input]
        functions.append(rule.params.arguments)
        named = [name for f in functions for name in getattr(f, "arguments", ())]
        rules[rule.name] = {
            "given": [*rule.input.keys(), *rule.output.keys(), *named],
            "conda": "encoder" if callable(rule.conda_env) else pathlib.Path(rule.conda_env).stem,
            "local": rule.name in workflow._localrules,
            "log": str(rule.log[0]),
            "checkpoint": rule.is_checkpoint,
        }
    print(json.dumps(rules))
"""


@pytest.fixture(scope="module")
def rules(once):
    def list_rules(folder):
        command = [sys.executable, "-c", LIST_RULES, ROOT / "Snakefile"]
        (folder / "rules.json").write_bytes(subprocess.check_output(command, cwd=folder))

    return json.loads((once("rules", list_rules) / "rules.json").read_text())


def test_each_rule_gives_its_function_just_what_it_takes(rules):
    assert rules.keys() == STEPS.keys()
    for name, step in STEPS.items():
        given = rules[name]["given"]
        taken = inspect.signature(pkgutil.resolve_name(f"typetoken.{step.function}")).parameters
        needed = {key for key, value in taken.items() if value.default is value.empty}
        needed -= {"threads", "saved"}  # the job offers these
        assert needed <= set(given) - {INDIRECT} <= taken.keys(), name
        twice = {key for key in given if given.count(key) > 1}  # as files and as settings
        assert twice <= {"corpus", "terms"}, name
        if "terms" in taken and taken["terms"].annotation is Terms:
            assert "terms" in twice, name
        assert f'case "{step.cost}":' in inspect.getsource(Estimates.cost), name
        assert STAGE_OF[name] != PLANNING or rules[name]["checkpoint"], name
        assert step.resumes == ("saved" in taken or name == "extract"), name


def test_each_rule_has_a_log_of_its_name(rules):
    logs = {name: re.sub(r",.*?\}(?=-\{|\.log$)", "}", rules[name]["log"]) for name in rules}
    assert logs["count_words"] == "logs/count_words.log"
    assert logs["extract"] == "logs/extract/{encoder_pass}-{key}-{request}.log"
    assert all(re.match(f"logs/{name}[/.]", log) for name, log in logs.items())


def test_steps_that_train_share_the_trainers_version():
    trainer = "typetoken.embeddings.static.training"
    trainers = [
        step.version
        for step in STEPS.values()
        if trainer in imports.modules(imports.module_of(step.function))
    ]
    assert len(trainers) >= 4
    assert set(trainers) == {STEPS["train"].version}


CONDA_NAMES = {
    "pytorch-cpu": "torch", "pytorch-gpu": "torch", "matplotlib-base": "matplotlib",
    "fasttext": "fasttext-community", "huggingface_hub": "huggingface-hub",
    "msgpack-python": "msgpack",
}  # fmt: skip


def pins(environment):
    spec = yaml.safe_load((ROOT / f"envs/{environment}.yaml").read_text())
    assert spec["channels"] == ["conda-forge"]
    listed = (
        own for d in spec["dependencies"] for own in (d["pip"] if isinstance(d, dict) else [d])
    )
    pairs = (re.split("==?", dependency) for dependency in listed)
    return {CONDA_NAMES.get(name, name): version for name, version in pairs if name != "python"}


@pytest.mark.parametrize("environment", [path.stem for path in (ROOT / "envs").iterdir()])
def test_environments_hold_what_their_rules_import_within_the_projects_bounds(rules, environment):
    used = [name for name in rules if rules[name]["conda"] == environment.removesuffix("-cuda")]
    modules = [imports.module_of(STEPS[name].function) for name in used]
    imported = {
        name for module in [*modules, "runner.jobs.job"] for name in imports.libraries(module)
    }
    imported -= {*sys.stdlib_module_names, "stan"}
    providers = metadata.packages_distributions()
    needed = {providers[name][0].lower().replace("_", "-") for name in imported}
    pinned = pins(environment)
    assert pinned.keys() - {"pip"} == needed
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    bounds = {r.name: r.specifier for r in map(Requirement, project["dependencies"])}
    # conda-forge has fastText's own last release, and PyPI has wheels only of its continuation.
    assert [n for n, v in pinned.items() if v not in bounds[n] and n != "fasttext-community"] == []


def test_only_local_rules_download(rules):
    for name, step in STEPS.items():
        if {"requests", "huggingface_hub"} & imports.libraries(imports.module_of(step.function)):
            assert (rules[name]["conda"], rules[name]["local"]) == ("fetch", True), name


def test_a_file_of_rules_uses_only_its_own_names_and_the_common_ones():
    texts = {file.stem: file.read_text() for file in ROOT.glob("workflow/rules/*.smk")}
    defined = {}
    for stem, text in texts.items():
        lines = re.findall(r"^(?:from \S+ )?import (.*)|^def (\w+)|^([\w, ]+) = ", text, re.M)
        defined[stem] = set(re.findall(r"\w+", " ".join(map("".join, lines))))
    assert {"study", "inputs", "by_name"} <= defined["common"]
    for stem, text in texts.items():
        code = re.sub(r'#.*|"[^"\n]*"', "", text)
        used = set(re.findall(r"(?<![.\w])\w+\b(?!=)", code))
        assert not (used & set().union(*defined.values())) - defined[stem] - defined["common"], stem


def test_only_the_workspace_knows_the_paths():
    files = [ROOT / "Snakefile", *ROOT.glob("workflow/*/*.smk"), *ROOT.glob("src/**/*.py")]
    knowing = {file.name for file in files if re.search(r'"(work|results)/', file.read_text())}
    assert knowing - {"older_releases.py"} == {"workspace.py"}
