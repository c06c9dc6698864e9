"""Notes and records of every release are known as typetoken's own."""

import json
import os
from pathlib import Path

import pytest

from typetoken.core.hashing import fingerprint
from typetoken.files import records
from typetoken.files.digests import Digests
from typetoken.runner import asked


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("work").mkdir()


@pytest.mark.parametrize(
    "note",
    [
        {"version": 1, "configs": ["a.yaml"], "extras": ["curves"]},
        {"version": 2, "extras": ["curves"], "studies": {fingerprint(["a.yaml"]): ["curves"]}},
    ],
)
def test_extras_stay_asked_for(note):
    Path("work/asked.json").write_text(json.dumps(note))
    asked.remember(["b.yaml"], ["change"])
    studies = json.loads(Path("work/asked.json").read_text())["studies"]
    assert studies == {fingerprint(["a.yaml"]): ["curves"], fingerprint(["b.yaml"]): ["change"]}


def test_the_bare_hashes_of_0_2_0_are_kept_beside_a_name_that_is_no_text():
    Path("work/digests.json").write_text(json.dumps({"a.txt": ["abc", 1, 2, 3]}))
    (name := Path(os.fsdecode(b"B\xe4r.txt"))).write_text("baba")
    digests = Digests()
    sha256 = digests(str(name))
    digests.save()
    assert [Digests().planned(path) for path in ("a.txt", str(name))] == ["abc", sha256]


def test_a_retired_record_keeps_its_stored_form():
    stored = {"version": 2, "output": "results/a", "files": {}, "place": "work/retired/a"}
    (path := Path("record.json")).write_text(json.dumps(stored))
    record = records.read_file(path)
    assert record.retired_to == "work/retired/a"
    records.write_file(path, record)
    assert json.loads(path.read_text()) == stored
