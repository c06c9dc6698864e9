"""Each rule fits its function, and each path has one home."""

import inspect
import json
import pkgutil
import re
import subprocess
import sys

from toy import ROOT

from typetoken.runner.call import INDIRECT
from typetoken.runner.table import STEPS

# In a process of its own, since loading the workflow changes Snakemake and the environment.
LIST_RULES = """
import json, pathlib, sys
from snakemake.api import SnakemakeApi
from snakemake.settings.types import ResourceSettings

with SnakemakeApi() as api:
    loaded = api.workflow(ResourceSettings(cores=1), snakefile=pathlib.Path(sys.argv[1]))
    found = {}
    for rule in (rule for rule in loaded._workflow.rules if rule.output):
        step, inputs = rule.params.step, [getattr(f, "_file", f) for f in rule.input]
        functions = [getattr(f, "callable", None) for f in inputs]
        named = [name for f in (step, *functions) for name in getattr(f, "arguments", ())]
        found[rule.name] = step.step, [*rule.input.keys(), *rule.output.keys(), *named]
    print(json.dumps(found))
"""


def test_each_rule_gives_its_function_just_what_it_takes(tmp_path):
    command = [sys.executable, "-c", LIST_RULES, ROOT / "Snakefile"]
    rules = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert {step for step, _ in rules.values()} == STEPS.keys()
    for rule, (step, given) in rules.items():
        taken = inspect.signature(pkgutil.resolve_name(STEPS[step].function)).parameters
        needed = {name for name, own in taken.items() if own.default is own.empty} - {"threads"}
        assert needed <= set(given) - {INDIRECT} <= taken.keys(), rule
        assert len(set(given)) == len(given), rule


def test_only_the_workspace_knows_the_paths():
    files = [ROOT / "Snakefile", *ROOT.glob("workflow/*/*.smk"), *ROOT.glob("src/**/*.py")]
    knowing = [file.name for file in files if re.search(r'"(work|results)/', file.read_text())]
    assert knowing == ["workspace.py"]
