"""Several named comparisons in one study, and their groups found by name."""

import pytest
import toy

from typetoken.config.load import validate
from typetoken.core.errors import InputError
from typetoken.files.group_index import Group, find_group, read_groups
from typetoken.files.vectors import read_vectors
from typetoken.files.workspace import Workspace

STUDY = {"corpus": [{"path": "a"}], "testsets": ["men"], "static": [{"name": "m", "path": "m"}]}


@pytest.mark.slow
@pytest.mark.studies
def test_a_second_comparison_leaves_the_first_as_it_was(extras, tmp_path):
    folder = extras.copy(tmp_path / "copy")
    ends = {"by": "year", "groups": [{"max": 1829}, {"min": 1870}]}
    distilled = {"models": ["toy-sum-median-median"]}
    halves = folder.config["change"] | distilled | {"name": "halves"}
    folder.configure(change=[ends | distilled | {"name": "ends"}, halves])
    folder.run("results/change")
    before = [r for r in extras.table("change/ranking.tsv") if r["model"] in distilled["models"]]
    after = {row["word"]: float(row["score"]) for row in folder.table("change/halves/ranking.tsv")}
    assert after == pytest.approx({row["word"]: float(row["score"]) for row in before}, abs=1e-4)
    index = folder.path / Workspace.GROUPS_INDEX
    late = find_group(read_groups(index.parent), "ends/1870-")
    texts = [row["id"] for row in folder.table(f"change/{late.texts}") if row["group"] == late.name]
    assert texts == [record["id"] for record in toy.chronicle() if record["year"] >= 1870]
    assert "baba" in read_vectors(late.vectors["toy-sum-median-median"]).words


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ([{"name": "a", "by": "x"}, {"by": "y"}], "entry 2 of the list has no 'name'"),
        ([{"name": "a"}, {"name": "A"}], "two comparisons are named 'a'"),
        ([{"name": "a/b"}], "becomes part of file names"),
        ([{"name": "a", "bye": "x"}], "entry 1: unknown key 'bye'"),
    ],
)
def test_slips_in_a_list_of_comparisons_are_named(change, message):
    with pytest.raises(InputError, match=message):
        validate(STUDY | {"change": change})


def test_a_list_survives_the_manifest():
    config = validate(STUDY | {"change": [{"name": "a", "by": "x"}, {"name": "b", "by": "y"}]})
    again = validate(config.plain).change
    assert (again.run, [comparison.by for comparison in again.each.values()]) == (True, ["x", "y"])


def test_a_name_that_two_comparisons_share_needs_the_comparisons():
    groups = [Group(comparison=c, name="Goethe", texts="", vectors={}) for c in "ab"]
    assert find_group(groups[:1], "goethe") is find_group(groups, "a/Goethe")
    with pytest.raises(InputError, match="Write one of: a/Goethe, b/Goethe"):
        find_group(groups, "Goethe")
    with pytest.raises(InputError, match="has no group 'Göthe'"):
        find_group(groups, "Göthe")
