"""Which words and sentences a comparison takes, and what it says about them."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import toy
from compared import Compared

from typetoken.core.streams import permutations
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.selections.variants import Variant
from typetoken.explore.contrast import Divisions
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.senses import SenseShares
from typetoken.explore.text.contexts import Context
from typetoken.extras.change.neighbourhoods import SHARED, Neighbourhoods


def by_authors(documents=24):
    """Two texts by each."""
    return [r | {"author": f"A{n // 2}"} for n, r in enumerate(toy.chronicle(documents))]


def with_lines(records, lines, places):
    for place in places:
        records[place]["text"] += "".join(f"{line}\n" for line in lines)
    return records


def company(word, seed, count=10):
    return [f"{word} {line}" for line in toy.sentences(count, seed).splitlines()]


def test_only_widely_used_content_words_are_compared_unless_named(tmp_path, punkt):
    records = with_lines(by_authors(), ["Ab."] * 5, range(24))
    with_lines(records, company("selten", 1) + company("genannt", 2), [0, 12])
    for place in (0, 1, 2, 3, 12, 13, 14, 15):
        with_lines(records, company("eigen", place), [place])
    found = Compared(tmp_path, punkt, records, ["fifi"], words=["genannt"], min_documents=4).chosen
    assert set(found.words) == {*toy.WORDS, "genannt"} - {"fifi", "nünü"}
    assert dict(found.words["genannt"]) == {
        "count": [10, 10],
        "documents": [1, 1],
        "authors": [1, 1],
    }
    having = [r for r in records[:12] if "gogo" in r["text"]]
    assert found.words["gogo"].documents[0] == len(having)
    assert found.words["gogo"].authors[0] == len({r["author"] for r in having})


def test_no_author_dominates_a_sample_and_shuffles_keep_authors_whole(tmp_path, punkt):
    records = with_lines(by_authors(48), company("gogo", 1, 500), [0])
    found = Compared(tmp_path, punkt, records, contexts=30)
    groups, quotes = found.groups, found.quotes
    own = quotes[quotes["word"] == list(found.chosen.words).index("gogo")]
    assert own["group"].tolist() == [0] * 30 + [1] * 30
    assert max(Counter(groups.authors[own["stretch"]]).values()) == 3
    assert {r.printed[r.printed_start : r.printed_end] for r in own.itertuples()} == {"gogo"}
    shuffled = Variant(kind="shuffle", number=1).of_groups(groups, 1)
    first, second = (set(groups.authors[s.weights > 0]) for s in shuffled)
    assert (groups.unit, len(first), first & second) == ("authors", 12, set())


@pytest.mark.parametrize(("keys", "sizes"), [({}, (200, 50)), ({"contexts": 30}, (30, 30))])
def test_a_named_word_has_a_larger_sample_unless_the_config_sets_one(tmp_path, punkt, keys, sizes):
    records = by_authors(48)
    for number, record in enumerate(records):
        record["text"] += "".join(f"\nDa sah er gogo und gugu, {number}-{n}." for n in range(12))
    found = Compared(tmp_path, punkt, records, words=["gogo"], **keys)
    sampled, words = found.quotes.groupby(["word", "group"]).size(), list(found.chosen.words)
    for word, size in zip(("gogo", "gugu"), sizes, strict=True):
        assert sampled[words.index(word)].tolist() == [size, size]


def test_a_sentence_that_both_groups_have_counts_in_both(tmp_path, punkt):
    records = with_lines(by_authors(), company("doppelt", 1), [0, 1, 23])
    for name, ordered in (("forward", records), ("backward", records[::-1])):
        found = Compared(tmp_path / name, punkt, ordered, deduplicate=True, words=["doppelt"])
        assert found.chosen.words["doppelt"].count == [10, 10]


def test_collocates_flag_the_changed_word_and_quote_it_from_both_groups(tmp_path, punkt):
    found = Compared(tmp_path, punkt, toy.chronicle(40), words=["baba"])
    section = found.summarise()
    ranking, planted = found.table("ranking"), found.table("planted")
    assert ranking["score"].is_monotonic_decreasing
    assert (ranking["word"][0], ranking["flagged"][0]) == ("baba", True)
    assert ((ranking["score"] >= ranking["chance"]) == (ranking["p"] <= 0.05)).mean() > 0.98
    assert planted["found"].is_monotonic_increasing
    # A word's company is its topic, so a donor of the same topic changes nothing.
    topics = [word[:2] for word in found.chosen.words]
    changed = sum(topics[word] != topics[donor] for word, donor in found.chosen.donors.items())
    assert changed / 2 < planted["found"].iloc[-1] <= changed
    last = found.table("paths").query("group == '1850–1899'")
    assert last["score"].tolist() == pytest.approx([ranking["score"][0]], rel=1e-3)
    quoted = found.table("sentences").query("word == 'baba'")
    assert quoted["group"].tolist() == ["1800–1849"] * 3 + ["1850–1899"] * 3
    assert quoted["source"].nunique() == 6
    assert quoted["sentence"].str.contains("[baba]", regex=False).all()
    (methods,) = (block["data"] for block in section["blocks"] if block["kind"] == "methods")
    assert "1800–1849 (20 documents) and 1850–1899 (20 documents)" in methods


@pytest.mark.parametrize(("documents", "unit", "count"), [(6, "auto", 10), (2, "documents", 1)])
def test_too_few_documents_are_said_to_flag_nothing(tmp_path, punkt, documents, unit, count):
    found = Compared(tmp_path, punkt, toy.chronicle(documents, 200), words=["baba"], unit=unit)
    (asked,) = found.summarise()["questions"]
    warning = asked["caveats"][0]
    assert (asked["about"], asked["words"]) == ({"baba": "cannot be tested with these groups."}, [])
    assert f"No word can be flagged: so few documents have only {count} division" in warning
    assert found.table("control")[["flagged", "shuffles"]].values.tolist() == [[0, count - 1]]
    assert found.table("ranking")["word"][0] == "baba"


def test_senses_have_their_shares_markers_and_sentences():
    random, sense = np.random.default_rng(0), np.repeat([0, 1], [45, 15])
    rows = 3 * random.normal(size=(2, 30))[sense] + random.normal(size=(60, 30))
    near = [["Tinte", "Vogel"][n] for n in sense]
    quotes = pd.DataFrame({"word": 0, "group": np.repeat([0, 1], 30), "unit": range(60)}).assign(
        company=[[word, "überall", "und"] for word in near],
        printed=[f"Feder {word} {n}" for n, word in enumerate(near)],
        printed_start=0,
        printed_end=5,
        metadata=[{"file": f"f{n % 4}"} for n in range(60)],
    )
    printed = quotes[["printed", "printed_start", "printed_end", "metadata"]].itertuples(
        index=False
    )
    quotes["context"] = [Context(*quote) for quote in printed]
    senses = SenseShares(quotes, unit(rows), ["früh", "spät"], {"Tinte", "Vogel", "überall"})
    divided = {"Feder": dict(enumerate(clusters(rows)[0], 1))}
    divisions = Divisions.plain(permutations(np.repeat([0, 1], 30), 199, 1))
    shares, sentences = senses.tables(divided, divisions, 0.05)
    assert shares[["sense", "group", "share", "markers"]].values.tolist() == [
        [1, "früh", 1, "Tinte"],
        [1, "spät", 0.5, "Tinte"],
        [2, "früh", 0, "Vogel"],
        [2, "spät", 0.5, "Vogel"],
    ]
    assert shares["q"].max() <= 0.01
    assert shares["change_low"].iloc[-1] > 0
    assert sentences["sentence"].str.contains("Vogel").tolist() == [False] * 6 + [True] * 3


def test_a_neighbour_is_gained_lost_or_kept():
    words = ["Feder", "Gans", "Stahl", "Tinte", *map(str, range(60))]
    early = np.random.default_rng(0).normal(size=(64, 20))
    late, word = early.copy(), early[0]
    early[1:4], late[1:4] = [word, -word, word], [-word, word, word]
    spaces = [Vectors(words, unit(rows)) for rows in (early, late)]
    near = Neighbourhoods(spaces, ["Feder"], words)
    found = near("Feder", 1)
    assert (found["gained"], found["lost"], found["kept"][0]) == (["Stahl"], ["Gans"], "Tinte")
    points = near.points("Feder", ["früh", "spät"])
    assert points.query("label == 'Tinte'")["group"].tolist() == [SHARED]


def test_a_field_groups_documents_however_each_file_capitalises_it(tmp_path, punkt):
    records = toy.chronicle(24)
    plain = Compared(tmp_path / "plain", punkt, records).groups
    for record in records[1::2]:
        record["Year"] = record.pop("year")
    mixed = Compared(tmp_path / "mixed", punkt, records).groups
    assert mixed.names == plain.names
    assert mixed.sizes(mixed.documents) == plain.sizes(plain.documents) == [12, 12]


def test_many_strata_are_sampled_in_pairs_whatever_their_labels(tmp_path, punkt):
    def sampled(name, swapped):
        records = [
            {"title": f"t{n}", "side": "ab"[part != (n in swapped)], "play": n}
            | {"text": toy.sentences(30, 2 * n + part)}
            for n in range(60)
            for part in (0, 1)
        ]
        keys = {"by": "side", "width": None, "within": "play", "contexts": 10, "max_words": 20}
        compared = Compared(tmp_path / name, punkt, records, **keys, words=["baba"])
        quotes = compared.quotes.query(f"word == {list(compared.chosen.words).index('baba')}")
        documents = compared.groups.stretches.document[quotes["stretch"]]
        return sorted((compared.groups.stretches.metadata[d]["play"], d % 2) for d in documents)

    plain = sampled("plain", ())
    assert plain == [(play, part) for play, _ in plain[::2] for part in (0, 1)]
    assert len(set(plain)) == 20
    assert sampled("swapped", range(0, 60, 3)) == plain
