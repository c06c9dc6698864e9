"""Which units and strata a comparison gets, and what it then says of itself."""

import itertools
import json
from collections import Counter

import numpy as np
import pytest

from typetoken.config.extras import Comparison
from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.streams import count_divisions, permutations
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.selections.variants import true_and_shuffled
from typetoken.explore.design import caveats, is_testable, other_fields
from typetoken.explore.paired_rates import paired_rates


def corpus(documents):
    """A document has `length` stretches of 1,000 words."""
    lengths = [facts.pop("length", 2) for facts in documents]
    numbers = np.repeat(np.arange(len(documents)), lengths)
    described = [json.dumps({"file": "f", "id": n} | facts) for n, facts in enumerate(documents)]
    return Stretches(np.ones_like(numbers), np.full(len(numbers), 1000), numbers, described)


def design(documents, by="side", width=None, **keys):
    return designed(Groups.divide(corpus(documents), by, width), **keys)


def said(groups):
    return " ".join(caveats(groups, 0.05))


def by_authors(side, texts=3):
    return [{"author": f"A{n}", "side": "ab"[n % 2]} for n in range(2 * side) for _ in range(texts)]


def following_the_year(seed=0, cut=1887):
    odd = (np.random.default_rng(seed).random(200) < 0.1).tolist()
    return [{"year": 1800 + n, "side": "ab"[(1800 + n >= cut) ^ odd[n]]} for n in range(200)]


def test_four_authors_a_side_are_the_units_and_three_speak_of_these_texts():
    four, three = design(by_authors(4)), design(by_authors(3))
    assert (four.unit, four.distinct_divisions, said(four)) == ("authors", 35, "")
    assert (three.unit, is_testable(three, 0.05)) == ("documents", True)
    assert "speaks of these texts, and not of their side in general" in said(three)
    assert design(by_authors(4), unit="documents").unit == "documents"


@pytest.mark.parametrize("name", [None, "", "(Anonym)", "Anonymous", "N. N.", "[unknown author]"])
def test_authors_that_are_not_known_are_not_counted(name):
    facts = {} if name is None else {"author": name}
    groups = design([facts | {"year": 1800 + 5 * n} for n in range(20)], "year", 50)
    assert (groups.unit, groups.known_authors) == ("documents", [0, 0])
    assert "these texts, and not of their periods. Their authors are not known" in said(groups)
    assert Groups.whole(groups.stretches).unit == "documents"


def test_anonymous_texts_beside_known_authors_are_units_but_no_authors():
    groups = design(by_authors(4) + [{"side": side} for side in "aabb"])
    assert (groups.known_authors, groups.sizes(groups.units)) == ([4, 4], [6, 6])
    assert "14% of the words have no known author" in said(groups)
    assert Groups.whole(groups.stretches).unit == "authors"


def test_the_key_author_names_the_field(tmp_path):
    records = [
        {"text": "Eins.", "President": "Polk", "author": "clerk"},
        {"text": "Zwei.", "author": "x"},
    ]
    (file := tmp_path / "a.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    passages = CorpusReader(Reading(author="president"), TextSettings()).passages([file])
    assert [json.loads(passage.document).get("author") for passage in passages] == ["Polk", None]


def test_shuffles_within_strata_are_all_those_that_there_are():
    groups, strata = np.array([0, 1, 1, 0, 1, 0, 0, 1]), np.array([0, 0, 1, 1, 2, 2, 1, 1])
    cells = Counter(zip(strata, groups, strict=True))
    every = itertools.product((0, 1), repeat=8)
    fitting = {labels for labels in every if Counter(zip(strata, labels, strict=True)) == cells}
    drawn = permutations(groups, 999, 1, strata)
    assert len(drawn) == count_divisions(groups, strata) == len(fitting) / 2
    assert {tuple(labels) for labels in (*drawn, *(1 - drawn))} == fitting


def test_groups_that_differ_in_time_are_shuffled_and_trained_within_periods():
    groups = design(following_the_year())
    years = np.array([facts["year"] for facts in groups.stretches.metadata])[
        groups.stretches.document
    ]
    periods = years // groups.within["year"]
    assert f"compared only within the same {groups.within['year']} years" in said(groups)
    for variant in true_and_shuffled("c", 3):
        first, second = (Counter(periods[one.weights > 0]) for one in variant.of_groups(groups, 1))
        assert first == second
        assert len(first) > 4
    assert design(following_the_year(), within="none").strata is None
    assert design(following_the_year(), within={"year": 50}).strata.max() == 3


def test_a_group_in_the_middle_of_the_others_time_differs_from_it():
    """The parties of the presidents since 1829, whose mean years are nearly the same."""
    parties = "DDDDDRRRRDRRRRDRRRDDRDDRRDRRDRDRD"
    documents = [
        {"author": f"P{n}", "year": 1829 + 6 * n, "side": party} for n, party in enumerate(parties)
    ]
    assert design(documents).within == {"year": 25}


def test_periods_and_groups_of_one_time_have_no_strata():
    assert design(following_the_year(), "year", 50).strata is None
    assert design([{"year": 1800 + n, "side": "ab"[n % 2]} for n in range(60)]).strata is None


def test_nothing_is_credited_to_groups_that_do_not_overlap_in_time():
    documents = [{"year": 1800 + n, "side": "ab"[n >= 33]} for n in range(60)]
    groups = design(documents)
    assert not is_testable(groups, 0.05)
    assert "a and b do not overlap in time" in said(groups)
    of_three = [{"year": 1800 + n, "side": "ab"[n % 2] if n < 60 else "c"} for n in range(90)]
    assert "Choose only the other groups" in said(design(of_three))
    assert is_testable(plain := design(documents, within="none"), 0.05)
    assert "also differ in year" in said(plain)


@pytest.mark.parametrize("names", ["title", "play"])
def test_the_parts_of_one_text_stay_paired(names):
    groups = design([{names: f"P{n // 2}", "side": "FM"[n % 2]} for n in range(16)])
    assert (groups.unit, groups.distinct_divisions) == ("documents", 2**7)
    by_play = groups.shuffles(50, 1)[:, groups.units[::2]].reshape(-1, 8, 2)
    assert (by_play.sum(axis=2) == 1).all()


def test_an_authors_parts_change_sides_together():
    plays = [
        {"title": f"P{n // 2}", "author": f"A{n // 6}", "side": "FM"[n % 2]} for n in range(36)
    ]
    groups = design(plays)
    assert (groups.unit, groups.distinct_divisions) == ("authors", 2**5)
    assert "only within the same author" in said(groups)


def test_an_author_belongs_to_the_stratum_with_most_of_their_text():
    documents = [f | {"genre": "xxyy"[n % 4]} for n, f in enumerate(by_authors(8, texts=1))]
    documents += [{"author": "A0", "side": "a", "genre": "y", "length": 3}]
    documents += [{"author": "A1", "side": "b", "genre": "y", "length": 1}]
    groups = design(documents, within="genre")
    first, second, third = groups.strata[groups.units[:6:2]]
    assert second != first == third
    assert groups.units[0] == groups.units[-2]


def test_a_stratum_with_one_group_is_left_out_and_the_design_is_stored(tmp_path):
    documents = [f | {"genre": "x"} for f in by_authors(5, 1)] + [{"side": "a", "genre": "y"}] * 10
    groups = design(documents, within="genre")
    groups.write(tmp_path / "groups")
    stored = Groups.read(tmp_path / "groups", groups.stretches)
    assert stored.sizes(stored.documents) == [15, 5]
    assert stored.sizes(stored.compared.documents) == [5, 5]
    assert "within the same genre. That leaves out 50% of the words" in said(stored)


def test_other_fields_are_shown_but_private_values_are_not():
    documents = [
        facts | {"genre": "Tragedy" if n % 2 and n > 4 else "Comedy", "owner": f"secret{n // 10}"}
        for n, facts in enumerate(by_authors(10, 1))
    ]
    table = other_fields(groups := design(documents))
    assert table.query("value == 'Tragedy'")["share"].tolist() == [0, 0.8]
    assert "also differ in genre" in said(groups)
    assert set(table["field"]) == {"genre", "owner"}
    assert "secret" not in table.to_csv()


@pytest.mark.parametrize("value", [25, [], {"year": 0}, {"year": "x"}, True])
def test_a_slip_in_within_gets_one_message(value):
    with pytest.raises(ValueError, match=r"1 validation error(.|\n)*a field with a width"):
        Comparison(within=value)


def casts(plays, roles=6, side=lambda play, role: "FM"[role % 2], **facts):
    return [
        {"spoken_in": f"P{play}", "side": side(play, role)}
        | {name: value(play) for name, value in facts.items()}
        for play in range(plays)
        for role in range(roles)
    ]


@pytest.mark.parametrize("plays", [1, 3])
def test_speakers_change_sides_only_inside_their_play(plays):
    groups = design(casts(plays, roles=8))
    by_play = groups.shuffles(30, 1)[:, groups.units[::2]].reshape(-1, plays, 8)
    assert (groups.unit, len(by_play)) == ("documents", 31)
    assert (by_play.sum(axis=2) == 4).all()


def test_the_speakers_of_a_playwright_change_sides_together():
    groups = design(casts(16, author=lambda play: f"A{play // 2}"))
    assert (groups.unit, groups.distinct_divisions) == ("authors", 2**7)


def test_plays_with_both_groups_are_compared_however_few_they_are():
    groups = design(casts(10, side=lambda play, role: "FM"[play > 2 or role % 2]))
    assert groups.sizes(groups.units) == [9, 9]
    assert "leaves out 70% of the words" in said(groups)


def test_a_label_of_whole_plays_moves_all_their_speakers():
    groups = design(casts(8, side=lambda play, role: "ab"[play % 2]))
    assert (groups.unit, groups.sizes(groups.units)) == ("documents", [4, 4])


def test_frequencies_are_compared_within_the_play():
    """Every second playwright loves the word, and gives women more to say."""
    documents = casts(12, roles=2, author=lambda play: f"A{play}")
    loves, is_female = np.arange(24) // 2 % 2 == 0, np.arange(24) % 2 == 0
    words = np.where(loves == is_female, 9000, 1000)
    groups = Groups.divide(corpus(documents), "side")
    by_author = words * np.where(loves, 10, 1) // 1000
    by_sex = by_author + words * is_female * 2 // 1000
    assert by_author[is_female].sum() > 4 * by_author[~is_female].sum()
    same, differing = paired_rates(groups, {"a": by_author, "b": by_sex}, words)
    assert "5,500 in F and 5,500 in M per million words. That is within chance" in same
    assert "7,500 in F and 5,500 in M per million words. That is more than chance" in differing
    assert not list(paired_rates(Groups.divide(groups.stretches, "author"), {"a": by_sex}, words))
