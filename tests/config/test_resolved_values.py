"""Defaults that depend on other keys, reserved names, and configs that are read again."""

import json

import pytest
from pydantic import BaseModel
from toy import ROOT

from typetoken.config.load import read_config, validate
from typetoken.core.errors import InputError
from typetoken.plan.study import check_models

STUDY = {"corpus": [{"path": "a"}], "testsets": ["men"]}
W2V = {"name": "w2v", "algorithm": "word2vec"}
FASTTEXT = {"name": "ft", "algorithm": "fasttext"}
MODELS = [
    (W2V, "fast", "auto"),
    (W2V | {"options": {"sample": "1e-5", "shrink_windows": False}}, "fast", "auto"),
    (FASTTEXT | {"options": {"neg": 10}, "unseen": True}, "fast", "auto"),
    (W2V | {"epochs": 5}, "fast", 5),
    (W2V | {"engine": "library"}, "library", "auto"),
    (W2V | {"architecture": "cbow"}, "library", 5),
    (W2V | {"architecture": "cbow", "epochs": "auto"}, "library", "auto"),
    (W2V | {"options": {"hs": 1, "negative": 0}}, "library", 5),
    (W2V | {"options": {"sample": 100}}, "library", 5),
    (FASTTEXT | {"options": {"loss": "hs"}}, "library", 5),
    ({"name": "counts", "algorithm": "ppmi"}, "library", 5),
    ({"name": "imported", "path": "a.vec"}, "library", 5),
]


@pytest.mark.parametrize(("model", "engine", "epochs"), MODELS)
def test_a_model_holds_the_engine_and_epochs_that_it_runs_with(model, engine, epochs):
    config = validate(STUDY | {"static": [model]})
    check_models(config)
    (dumped,) = config.plain["static"]
    assert (dumped["engine"], dumped["epochs"]) == (engine, epochs)


def parts(value):
    if isinstance(value, BaseModel):
        yield value
        value = dict(value)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts(inner)


def test_a_config_and_each_part_come_back_from_json():
    config = validate({
        "corpus": [{"path": "a", "where": {"year": [{"min": 1800}, 1750], "verse": True}}],
        "text": {"lemmas": "given", "merge": {"a": "b"}, "phrases": "phrases.txt"},
        "testsets": ["men", {"name": "mine", "task": "relatedness", "path": "a.tsv"}],
        "static": [model | {"name": f"m{n}"} for n, (model, _, _) in enumerate(MODELS)],
        "encoders": [{"name": "e", "model": "a/b", "keep": "sum"}],
        "derived": [{"name": "d", "of": "m0", "start": "m1"}, {"name": "t", "through": "e"}],
        "faithfulness": {"run": None},
        "curves": {"sizes": ["1/3", 1000]},
        "stability": False,
        "change": [{"name": "c", "by": "year", "groups": [{"max": 1799}, "1800-1850"]}],
        "evidence": {"axes": [{"name": "x", "poles": [["a"], "b.txt"], "words": ["c"]}]},
    })  # fmt: skip
    assert validate(json.loads(json.dumps(config.plain))) == config
    for part in parts(config):
        assert type(part).model_validate(json.loads(part.model_dump_json())) == part


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("config.yaml", ("fast", "auto")),
        ("studies/open.yaml", ("fast", "auto")),
        ("studies/paper.yaml", ("library", 5)),
    ],
)
def test_the_shipped_studies_train_as_the_manual_says(path, expected):
    models = validate(read_config(ROOT / path)).static
    assert {(m.engine, m.epochs) for m in models if m.algorithm != "ppmi"} == {expected}


@pytest.mark.parametrize("name", ["faithful", "Collocates", "recommended"])
def test_the_names_of_built_in_models_are_reserved(name):
    for keys in ({"static": [W2V | {"name": name}]}, {"derived": [{"name": name, "of": "w2v"}]}):
        with pytest.raises(InputError, match=f"'{name}' is reserved .* Rename yours"):
            validate(STUDY | {"static": [W2V]} | keys)
