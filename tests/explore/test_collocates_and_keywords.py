"""Collocates and keywords, against NLTK and plain counts, and on groups that do not differ."""

import math
import random
import re
from collections import Counter

import pytest
import toy
from nltk.collocations import BigramCollocationFinder

from typetoken import InputError, Results

RECORDS = toy.chronicle()


def sentences(records, phrase=None):
    lines = (line for record in records for line in record["text"].splitlines())
    joined = (line.replace(phrase, phrase.replace(" ", "_")) if phrase else line for line in lines)
    return [re.findall(r"\w+", line) for line in joined]


def by_author(count, seed, lines=40):
    """Each has a pet word. Every second one belongs to the other group."""
    records = []
    for number in range(count):
        pets = [random.Random(f"{seed} {number}").choice(toy.WORDS)] * 12
        text = toy.sentences(lines, 1000 * seed + number, toy.WORDS + pets)
        records.append({"author": f"A{number}", "side": "ab"[number % 2], "text": text})
    return records


@pytest.mark.parametrize(
    ("word", "window", "phrase"),
    [("baba", 5, None), ("fifi", 1, None), ("baba", 3, "bade bafi"), ("bade bafi", 2, "bade bafi")],
)
def test_counts_equal_nltks_and_scores_their_formula(prepare, word, window, phrase):
    prepare(RECORDS, phrases=[phrase] if phrase else [])
    table = Results().collocates(word, width=50, where={"year": "1810-1899"}, window=window)
    word = word.replace(" ", "_")
    for first, name in ((1810, "1800–1849"), (1850, "1850–1899")):
        texts = sentences((r for r in RECORDS if first <= r["year"] <= int(name[-4:])), phrase)
        finders = [BigramCollocationFinder.from_words(text, window + 1) for text in texts]
        alone, together = Counter(token for text in texts for token in text), Counter()
        for (a, b), count in (entry for finder in finders for entry in finder.ngram_fd.items()):
            together[b] += count * (a == word)
            together[a] += count * (b == word)
        rows = table[table["group"] == name]
        assert dict(zip(rows["collocate"], rows["count"], strict=True)) == +together
        expected = [
            14 + math.log2(2 * together[b] / (alone[word] + alone[b])) for b in rows["collocate"]
        ]
        assert list(rows["log_dice"]) == pytest.approx(expected)
        assert rows["log_dice"].is_monotonic_decreasing


def test_a_group_gains_a_collocate_but_not_a_word_that_it_has_more_of_everywhere(prepare, ask):
    records, lot = by_author(40, 1, 120), random.Random(1)
    for record in records[1::2]:
        text = re.sub(
            "baba", lambda _: "baba neu" if lot.random() < 0.4 else "baba", record["text"]
        )
        record["text"] = re.sub(" ", lambda _: " oft " if lot.random() < 0.08 else " ", text)
    prepare(records)
    table = Results().collocates("baba", by="side").set_index(["group", "collocate"])
    assert table.loc[("b", "oft"), "count"] > 100
    assert dict(table["differs"][table["differs"] != ""]) == {("b", "neu"): "gained"}
    assert "b gains neu" in ask("collocates", "baba", "--by", "side")
    lines = ask("concordance", "baba", "--near", "neu", "--window", "1")
    pairs = sum(len(re.findall(r"(?<=neu )baba|baba(?= neu)", r["text"])) for r in records)
    assert f"{pairs} occurrences" in lines


def test_a_keyword_has_many_authors_and_one_prolix_author_makes_none(prepare, ask):
    records = by_author(24, 2)
    for record in records[1::2]:
        record["text"] += "gogo alle fifi alle.\n" + "fifi alle.\n" * len(record["author"])
    records[0]["text"] += "einer fifi einer.\n" * 500
    prepare(records)
    table = Results().keywords(by="side")
    assert table[table["flagged"]][["group", "word"]].to_numpy().tolist() == [["b", "alle"]]
    assert table.set_index("word")["q"]["einer"] > 0.5
    for side, rows in table.groupby("group"):
        counts = Counter(
            w for text in sentences(r for r in records if r["side"] == side) for w in text
        )
        assert list(rows["count"]) == [counts[word] for word in rows["word"]]
        assert list(rows["per_million"]) == pytest.approx(
            list(1e6 * rows["count"] / counts.total())
        )
    assert "b has 1 keyword beyond chance: alle." in ask("keywords", "--by", "side")


def test_groups_by_lot_seldom_have_a_keyword_or_a_gain(prepare):
    records, lot = by_author(24, 3), random.Random(3)
    for draw in range(40):
        for record, label in zip(records, lot.sample("abc" * 8, 24), strict=True):
            record[f"lot{draw}"] = label
    prepare(records)
    study = Results()
    keywords = [study.keywords(by=f"lot{draw}")["flagged"].any() for draw in range(40)]
    gains = [(study.collocates("baba", by=f"lot{draw}")["q"] <= 0.05).any() for draw in range(40)]
    assert sum(keywords) <= 5 and sum(gains) <= 5  # of the 2 that are expected


def test_groups_that_allow_no_test_get_no_q(prepare, ask):
    prepare([record | {"side": "ab"[record["year"] >= 1850]} for record in RECORDS])
    assert Results().keywords(by="side")["q"].isna().all()
    for command in (["keywords"], ["collocates", "baba"]):
        said = " ".join(ask(*command, "--by", "side").split())
        assert "allow no test" in said and "add --within none" in said
        assert not re.search("too few|were tested|Chance is|other groups, or", said)
    assert "a has 1 keyword beyond chance: nünü" in ask(
        "keywords", "--by", "side", "--within", "none"
    )


def test_an_export_has_a_title_few_digits_and_the_samples_size(prepare, ask, tmp_path):
    prepare(RECORDS)
    ask("collocates", "baba", "--width", "50", "--export", "out", "--title", "Mine $x$", "-n", "3")
    count = sum(record["text"].count("baba") for record in RECORDS)
    assert (tmp_path / "out.txt").read_text().startswith(f"Mine $x$\n\n{count} occurrences in")
    header, *rows = (line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines())
    assert len(rows) == 6
    assert all(len(row[header.index("log_dice")]) <= 4 for row in rows)
    assert (tmp_path / "out.png").exists()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda study: study.keywords(), "No groups are named"),
        (lambda study: study.keywords(by="id"), "'id' gives 24 groups, but at most 20"),
        (lambda study: study.collocates("fehlt"), "'fehlt' does not occur in the corpus"),
        (lambda study: study.collocates("baba", window=999), "window: must be less than or equal"),
        (lambda study: study.collocates("baba", where="1800"), "must map fields to conditions"),
        (
            lambda study: study.ask("keywords", width=50, within="genre"),
            "No document has a 'genre'",
        ),
        (lambda study: study.passages("baba"), "Run the study in that folder"),
    ],
)
def test_slips_are_named(prepare, call, message):
    prepare(RECORDS)
    with pytest.raises(InputError, match=message):
        call(Results())


def test_a_field_counts_each_occurrence_once_and_shows_what_its_members_add(prepare, ask, tmp_path):
    prepare(RECORDS, {"evidence": {"fields": [{"name": "mine", "words": ["baba", "ba*", "fifi"]}]}})
    output = ask("frequency", "--field", "mine", "--width", "50", "--export", "field")
    early = "".join(record["text"] for record in RECORDS if record["year"] < 1850)
    counts = [len(re.findall(rf"\b(?:{p})\b", early)) for p in (r"ba\w+|fifi", r"ba\w+", "baba")]
    assert (tmp_path / "field.tsv").read_text().splitlines()[1].split("\t")[4] == str(counts[0])
    members = [
        line.split("\t") for line in (tmp_path / "field-members.tsv").read_text().splitlines()
    ]
    assert [(row[0], int(row[2])) for row in members[1:5:2]] == [
        ("ba*", counts[1]),
        ("baba", counts[2]),
    ]
    assert "ba* alone has" in output
    assert "alone" not in ask("frequency", "fifi", "gogo", "--field", "even")
    assert "no word field 'mein'. Did you mean 'mine'?" in ask(
        "frequency", "--field", "mein", ok=False
    )
