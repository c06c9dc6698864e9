import re
import shutil
import subprocess
import tomllib
from types import SimpleNamespace

import pytest
import write_key_reference
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from snakemake_executor_plugin_slurm.utils import set_gres_string
from toy import ROOT

from typetoken.config import base, extras, schema, sources
from typetoken.config import text as text_keys
from typetoken.config.load import read_config, validate
from typetoken.core.errors import InputError
from typetoken.corpus.documents import is_wanted
from typetoken.plan import costs
from typetoken.plan.study import check_models

DEFAULT = yaml.safe_load((ROOT / "config.yaml").read_text())
W2V = {"name": "w2v", "algorithm": "word2vec"}
BERT = {"name": "b", "model": "m"}


@pytest.mark.parametrize(
    "path",
    [
        "config.yaml",
        "studies/open.yaml",
        "studies/paper.yaml",
        "studies/english.yaml",
        "studies/grid.yaml",
    ],
)
def test_the_shipped_configs_are_valid(path):
    assert len(validate(DEFAULT | yaml.safe_load((ROOT / path).read_text())).models) >= 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"corpsu": []}, "config: unknown key 'corpsu'. Did you mean 'corpus'?"),
        (
            {"static": [W2V | {"windwo": 2}]},
            "static, entry 1: unknown key 'windwo'. Did you mean 'window'?",
        ),
        ({"static": [W2V, W2V]}, "two models are named 'w2v'"),
        ({"static": [W2V | {"name": "../x"}]}, "part of file names"),
        ({"static": [], "encoders": None}, "there is no model"),
        (
            {"encoders": [BERT | {"contexts": 0}]},
            "encoders, entry 1, contexts: must be greater than 0",
        ),
        ({"encoders": [BERT | {"cells": ["sum-median"]}]}, "'sum-median' is no cell"),
        ({"corpus": [{"url": "https://example.org/a"}]}, "'url' needs the file's 'sha256'"),
        ({"corpus": ["texts"]}, "expected keys with values"),
        ({"corpus": []}, "corpus: the list is empty"),
        ({"static": [W2V | {"options": {"negativ": 3}}]}, "Did you mean 'negative'?"),
        ({"static": [W2V | {"options": {"negative": 1.5}}]}, "'negative' must be like 5"),
        ({"static": [W2V | {"path": "a.vec"}]}, "either an 'algorithm' to train or a 'path'"),
        (
            {"corpus": [{"path": "a", "where": {"year": {"from": 1}}}]},
            "like {min: 1800, max: 1850}",
        ),
        ({"grid": "some"}, "grid: must be 'all', 'centroids' or 'none'"),
    ],
)
def test_slips_are_named(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        check_models(validate(DEFAULT | change))


def test_the_manual_has_every_key_as_the_schema_describes_it():
    manual = write_key_reference.PAGE.read_text()
    assert manual == write_key_reference.page(), "run scripts/write_key_reference.py"
    modules = (schema, sources, text_keys, extras)
    defined = [value for module in modules for value in vars(module).values()]
    groups = [
        value for value in defined if isinstance(value, type) and issubclass(value, base.Keys)
    ]
    unlisted = {key for group in groups for key in group.model_fields if f"`{key}`" not in manual}
    assert unlisted == {"formerly", "comparisons"}  # which only the catalogue uses


def test_one_line_of_the_profile_chooses_how_to_ask_for_a_gpu():
    class Resources(dict):
        __getattr__ = dict.get

    profile = (ROOT / "profiles/slurm/config.yaml").read_text()
    for text, flag in (
        (profile, "--gres=gpu:1"),
        (profile.replace('gres: "gpu:1"', "gpu: 1"), "--gpus=1"),
    ):
        ((rule, resources),) = yaml.safe_load(text)["set-resources"].items()
        asked = set_gres_string(SimpleNamespace(resources=Resources(resources)))
        assert (rule, asked.strip()) == ("extract", flag)


def test_estimates_grow_with_the_input_and_on_retry():
    model = schema.StaticModel(**W2V)
    small, large = (costs.training(model, size) for size in (1e7, 1e11))
    memory = [cost.memory_request(attempt) for cost in (small, large) for attempt in (1, 2)]
    minutes = [cost.minutes_request(1, attempt) for cost in (small, large) for attempt in (1, 2)]
    assert memory == sorted(set(memory))
    assert minutes == sorted(set(minutes))


def from_yaml(tmp_path, text):
    (tmp_path / "study.yaml").write_text(text, encoding="utf-8")
    return validate(DEFAULT | read_config(tmp_path / "study.yaml"))


@pytest.mark.parametrize(
    ("where", "kept", "dropped"),
    [
        ("{lang: [no, sv]}", {"lang": "no"}, {"lang": "false"}),
        ("{canon: yes}", {"canon": "yes"}, {"canon": "no"}),
        ("{canon: yes}", {"canon": True}, {"canon": False}),
        ("{id: 010}", {"id": "010"}, {"id": "8"}),
        ("{id: 1.10}", {"id": "1.10"}, {"id": "1.1"}),
        ("{time: 12:30}", {"time": "12:30"}, {"time": "750"}),
        ("{Author: Raabe}", {"author": "Raabe"}, {"author": "Storm"}),
        ("{year: 1850-1899}", {"year": 1870}, {"year": 1900}),
        ("{period: 1850-1899}", {"period": "1850-1899"}, {"period": "1860-1869"}),
        ("{date: 1772-03-13}", {"date": "1772-03-13"}, {"date": "1772-03-14"}),
    ],
)
def test_conditions_mean_what_was_typed(tmp_path, where, kept, dropped):
    (source,) = from_yaml(tmp_path, f"corpus:\n- path: a\n  where: {where}").corpus
    handed = sources.Reading(**source.model_dump(mode="json", include={"where"})).where
    assert (is_wanted(kept, handed), is_wanted(dropped, handed)) == (True, False)


def test_numbers_and_switches_as_people_write_them(tmp_path):
    config = from_yaml(
        tmp_path,
        "static:\n- name: 2020\n  algorithm: fasttext\n  buckets: 2,000,000\n"
        "curves: {sizes: [1/16, 0.50, 2e6]}\nevidence: yes\ndeduplicate: off",
    )
    assert (config.static[0].name, config.static[0].buckets) == ("2020", 2_000_000)
    assert config.curves.sizes == [0.0625, 0.5, 2_000_000]
    assert (config.evidence.run, config.deduplicate) == (True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("corpus:\n- path: a\n  path: b", 'line 3: .*duplicate key "path".* with a dash'),
        ("corpus: [{path: a, where: {year: {min: 1900, max: 1800}}}]", "'min' lies above 'max'"),
        ("corpus:\n- path: a\n  where:\n    author:", "the condition is empty"),
        ("curves: {sizes: [2,000,000]}", "a comma ends the value"),
    ],
)
def test_slips_in_the_yaml_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        from_yaml(tmp_path, text)


def test_the_bounds_exclude_what_cannot_be_installed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (torch,) = (r for r in map(Requirement, project["dependencies"]) if r.name == "torch")
    assert "3.14" not in SpecifierSet(project["requires-python"])
    assert "2.5" not in torch.specifier


def test_an_environment_whose_installation_failed_is_made_anew(tmp_path):
    (tmp_path / "scripts").mkdir()
    for name in ("scripts/setup.sh", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for python in (tmp_path / ".venv/bin/python", tmp_path / "chosen"):
        python.write_text('#!/bin/sh\necho "$0 $*" >> calls\n')
        python.chmod(0o755)
    subprocess.run(
        ["bash", "-c", "PYTHON=./chosen; source scripts/setup.sh"], cwd=tmp_path, check=True
    )
    assert "./chosen -m venv --clear" in (tmp_path / "calls").read_text()


def test_the_profile_fits_the_narrowest_node():
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    assert profile["set-threads"]["extract"] == 1
