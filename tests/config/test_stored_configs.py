"""The configs in the manifests of earlier releases."""

import json

import pytest

import typetoken
from typetoken.config.load import stored_config

STUDY = {"corpus": [{"path": "a"}], "testsets": [{"name": "men"}]}


def test_a_config_of_0_2_0_means_the_libraries_and_no_disguise():
    static = [{"name": "m", "algorithm": "word2vec", "epochs": 5}]
    config = stored_config(STUDY | {"static": static}, "manifest")
    assert (config.static[0].engine, config.faithfulness.run) == ("library", False)


@pytest.mark.parametrize(
    ("name", "added"), [("Faithful", ["recommended"]), ("collocates", ["faithful", "recommended"])]
)
def test_a_folder_of_0_3_0_opens_with_a_model_of_a_reserved_name(tmp_path, name, added):
    static = [{"name": name, "algorithm": "word2vec", "engine": "fast", "epochs": "auto"}]
    config = STUDY | {"static": static, "faithfulness": {"run": True}, "recommend": {"run": True}}
    (tmp_path / "results").mkdir()
    manifest = {"version": 1, "config": config, "jobs": []}
    (tmp_path / "results/manifest.json").write_text(json.dumps(manifest))
    assert typetoken.Results(tmp_path).models == [name, *added]
