"""Stored formats state their version, and older ones stay readable."""

import json

import pyarrow as pa
import pytest

from typetoken.core.errors import InputError
from typetoken.files.arrow import read_facts
from typetoken.files.versioned_json import read_key, read_stored, read_words


def test_every_stored_file_of_a_study_states_its_version(extras):
    stored = [p for top in ("work", "resources", "results") for p in (extras.path / top).rglob("*")]
    texts, tables = ([p for p in stored if p.suffix == suffix] for suffix in (".json", ".arrow"))
    assert min(len(texts), len(tables)) > 20
    assert [p for p in texts if json.loads(p.read_bytes()).get("version") not in (1, 2, 3)] == []
    for path in tables:
        kind = json.loads(pa.ipc.open_file(str(path)).schema.metadata[b"typetoken"])["kind"]
        assert read_facts(path, kind)["version"] in (1, 2)


@pytest.mark.parametrize("read", [read_stored, read_words, read_key])
def test_a_newer_format_is_refused(tmp_path, read):
    (tmp_path / "file").write_text('{"version": 99}')
    with pytest.raises(InputError, match="file was written by a newer typetoken"):
        read(tmp_path / "file")


def test_bare_values_are_version_1(tmp_path):
    (tmp_path / "words").write_text('["version", "words"]')
    (tmp_path / "key").write_text('"abc"')
    assert (read_words(tmp_path / "words"), read_key(tmp_path / "key")) == (
        ["version", "words"],
        "abc",
    )
