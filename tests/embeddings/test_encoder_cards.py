"""Cards that another release wrote for an encoder from the hub."""

import pytest

from typetoken.embeddings.encoders.fetch import is_fetched
from typetoken.files.versioned_json import write_stored

COMMIT = "d50cb1df" * 5


@pytest.mark.parametrize(
    ("reader", "model", "revision", "holds"),
    [
        ({"reader": "transformers"}, "a/b", None, True),
        ({"reader": "transformers"}, "a/b", COMMIT, True),
        ({"reader": "transformers"}, "a/b", "0" * 40, False),
        ({"reader": "transformers"}, "a/c", None, False),
        ({}, "a/b", None, False),  # 0.2.0 may have misread its family
    ],
)
def test_a_card_outlasts_the_hubs_cache(tmp_path, reader, model, revision, holds):
    folder = tmp_path / "emptied/snapshots" / COMMIT
    card = {"model": "a/b", "folder": str(folder), "revision": COMMIT, "family": "bert"}
    write_stored(tmp_path / "card.json", card | reader | {"depth": 2, "width": 8})
    assert is_fetched(tmp_path / "card.json", model, revision, "") == holds
