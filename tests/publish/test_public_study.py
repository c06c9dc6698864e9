"""The manifest and the config on their way out."""

import json

import pytest

from typetoken.config.load import validate
from typetoken.config.schema import Config
from typetoken.publish.archive import Contents
from typetoken.report.public import PUBLIC_KEYS, PublicStudy

SMALLEST = {
    "corpus": [{"path": "texts"}],
    "testsets": ["simlex999"],
    "static": [{"name": "m", "algorithm": "ppmi"}],
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "alice/study").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "alice/study")
    monkeypatch.setenv("HOME", str(tmp_path / "alice"))
    return tmp_path / "alice"


def public(inputs=(), facts=None, **keys):
    files = [{"file": str(file), "sha256": ""} for file in inputs]
    config = validate(SMALLEST | keys).plain
    return PublicStudy({"config": config, "inputs": files, "encoders": facts or {}})


@pytest.mark.parametrize(
    ("path", "file", "shown_path", "shown_file"),
    [
        ("texts/*.txt", "texts/a.txt", "texts/*.txt", "texts/a.txt"),
        ("{home}/study/texts", "texts/a.txt", "texts", "texts/a.txt"),
        ("../../alice/study/*.txt", "../../alice/study/a.txt", "*.txt", "a.txt"),
        ("~", "{home}/b/a.txt", "external-1", "external-1/b/a.txt"),
        ("~/a.txt", "{home}/a.txt", "external-1/a.txt", "external-1/a.txt"),
        ("{home}/**/*.xml", "{home}/b/a.xml", "external-1/**/*.xml", "external-1/b/a.xml"),
        ("x/../../../alice/b/", "../../alice/b/a.txt", "external-1", "external-1/a.txt"),
    ],
)
def test_paths_start_in_the_study(home, path, file, shown_path, shown_file):
    manifest = public([file.format(home=home)], corpus=[{"path": path.format(home=home)}]).manifest
    assert manifest["config"]["corpus"][0]["path"] == shown_path
    assert manifest["inputs"][0]["file"] == shown_file


def test_a_stand_in_is_no_folder_that_the_study_uses():
    study = public(["external-1/a.txt"], corpus=[{"path": "external-1"}, {"path": "/mnt/b"}])
    assert [entry["path"] for entry in study.pinned_config["corpus"]] == [
        "external-1",
        "external-2",
    ]


def test_every_key_that_names_a_file_hides_its_folder():
    file, pair = "~/list.txt", ["~/a.txt", "~/b.txt"]
    study = public(
        corpus=[{"path": file, "metadata": file, "where": {"section": "/politics/*"}}],
        text={"merge": file, "phrases": file},
        leave_out={"words": file},
        testsets=[{"name": "duden", "path": file, "norms": file, "vocabulary": file}],
        synonyms=[{"name": "germanet", "path": file}],
        thesaurus={"name": "mine", "path": file},
        static=[
            {"name": "a", "path": file},
            {"name": "b", "algorithm": "fasttext", "options": {"pretrainedVectors": file}},
        ],
        change=[{"name": "c", "by": "year", "words": file, "ratings": file}],
        evidence={
            "senses": file,
            "gendered_nouns": pair,
            "axes": [{"name": "a", "poles": pair, "words": file}],
            "associations": [{"name": "w", "targets": pair, "attributes": pair}],
            "fields": [{"name": "f", "words": file}],
        },
    )
    text = json.dumps(study.manifest)
    assert "~" not in text
    assert "alice" not in text
    assert validate(study.pinned_config).corpus[0].where == {"section": "/politics/*"}


def test_a_url_keeps_its_host_and_path_only():
    url = "https://alice:p@ss@example.org:8443/a/b.zip;session=1?token=2#3"
    (entry,) = public(corpus=[{"url": url, "sha256": "0" * 64}]).pinned_config["corpus"]
    assert (entry["url"], entry["sha256"]) == ("https://example.org:8443/a/b.zip", "0" * 64)


def test_an_encoder_from_the_hub_is_pinned_and_a_local_one_is_not():
    study = public(
        facts={"hub": {"revision": "ab" * 20}, "local": {"revision": "ab" * 6}},
        encoders=[
            {"name": "hub", "model": "deepset/gbert-base", "revision": "main"},
            {"name": "local", "model": "models/ours"},
        ],
    )
    assert [e.revision for e in validate(study.pinned_config).encoders] == ["ab" * 20, None]


def test_precision_and_reach_are_pinned_as_they_were_chosen():
    study = public(
        facts={"e": {"precision": "int8", "reach": 500}},
        encoders=[{"name": "e", "model": "deepset/gbert-base"}],
        change=[{"name": "a", "by": "year"}, {"name": "b", "by": "year", "reach": 3}],
    )
    config = validate(study.pinned_config)
    assert (config.encoders[0].precision, config.evidence.run) == ("int8", None)
    assert [comparison.reach for comparison in config.change.each.values()] == [500, 3]


def test_every_key_of_the_config_is_listed():
    """If this fails, decide in report/public.py how the new key goes out."""
    schema = Config.model_json_schema()
    groups = [schema, *(group for name, group in schema["$defs"].items() if name != "Range")]
    assert {key for group in groups for key in group.get("properties", ())} <= PUBLIC_KEYS


def test_what_is_not_listed_stays_out():
    config = {"seed": 1, "password": "x"}
    manifest = {"config": config, "inputs": [], "encoders": {"e": {"folder": "x"}}, "user": "x"}
    expected = {"config": {"seed": 1}, "inputs": [], "encoders": {"e": {}}}
    assert PublicStudy(manifest).manifest == expected
    everything = Contents(sentences=True, vectors=True, fields=())
    assert everything.admits("change/map-x/map-words.png")
    assert not any(map(everything.admits, ["change/new.tsv", "figures/new.png", "notes.txt"]))
    assert everything.meaning("change/map-x/map-words.tsv", "label")
    assert not everything.meaning("change/ranking.tsv", "new")
    assert not everything.meaning("change/map-x/texts.tsv", "word")
