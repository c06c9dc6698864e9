"""Senses and comparisons on demand: stored states, labels and names."""

import csv
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import toy

from typetoken import InputError, Results, Usage, find_senses
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.explore.meaning.teaching import taught
from typetoken.explore.questions.labels import read_labels


def about(topic, count, seed):
    """So alike that even a random encoder tells the topics apart."""
    lot, words = random.Random(seed), [word for word in toy.WORDS if word.startswith(topic)]
    return [
        " ".join([*words[:2], words[0], words[2], *lot.choices(words, k=2)]) + "."
        for _ in range(count)
    ]


def records():
    """Later authors use baba among the words of another topic, and all use fifi alike."""
    words = [word for word in toy.WORDS if word not in ("baba", "fifi")]
    for number in range(24):
        lines = toy.sentences(40, number, words).splitlines()
        for word, topic, count in (
            ("baba", "de", 10 - number // 12 * 8),
            ("baba", "ku", number // 12 * 8 + 1),
            ("fifi", "go", 10),
        ):
            lines += [f"{word} {line}" for line in about(topic, count, number)]
        yield {
            "author": f"A{number}",
            "year": 1800 + 100 * number // 24 + 1,
            "text": "\n".join(lines),
        }


@pytest.fixture
def study(prepare, toy_card):
    prepare(
        records(), {"encoders": [{"name": "toy", "model": toy_card.folder}]}, language="english"
    )
    return Results()


@pytest.fixture
def encoded(monkeypatch):
    """How many usages each call of an encoder reads."""
    counts, encode = [], OccurrenceEncoder.encode
    monkeypatch.setattr(
        OccurrenceEncoder, "encode", lambda e, w: counts.append(len(w)) or encode(e, w)
    )
    return counts


def table(name):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write(name, rows, delimiter="\t", encoding="utf-8"):
    with open(name, "w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def topic_of(row):
    return row["sentence"].split()[1][:2]


@pytest.fixture
def marked(study, ask):
    """The exported usages, with three of each topic labelled."""
    ask("senses", "baba", "--width", "50", "--export", "first")
    rows = table("first-usages.tsv")
    for topic, label in (("de", "früh"), ("ku", "=late")):
        for row in [row for row in rows if topic_of(row) == topic][:3]:
            row["label"] = label
    write("marked.tsv", rows)
    return rows


def test_compare_flags_the_changed_word_and_encodes_only_what_is_new(study, encoded):
    first = study.compare("baba", width=50)
    assert (list(first["word"]), list(first["flagged"])) == (["baba"], [True])
    assert sum(encoded) > 200
    encoded.clear()
    assert Results().compare("baba", width=50).equals(first)
    study.ask("senses", word="baba", width=50)
    assert not encoded
    both = study.compare(["fifi", "fehlt", "baba"], width=50)
    assert (list(both["word"]), list(both["flagged"])) == (["fifi", "baba"], [False, True])
    assert 0 < sum(encoded) <= both["sampled"][0]
    with pytest.raises(InputError, match="'fehlt' does not occur in these groups"):
        study.compare("fehlt", width=50)


def test_a_few_labels_teach_all_usages_and_the_doubtful_come_first(marked, ask):
    before = Path("marked.tsv").read_bytes()
    output = ask("senses", "baba", "--width", "50", "--labels", "marked.tsv", "--export", "out")
    usages, names = table("out-usages.tsv"), {"de": "früh", "ku": "'=late"}
    assert np.mean([row["sense"] == names[topic_of(row)] for row in usages]) > 0.85
    doubts = [row["doubtful"] for row in usages]
    assert doubts == sorted(doubts, reverse=True)
    assert "rest on the model's labels" in output and "The share of 'früh' falls" in output
    for row in table("out.tsv"):
        own = [names[topic_of(u)] == row["sense"] for u in usages if u["group"] == row["group"]]
        assert float(row["low"]) <= np.mean(own) <= float(row["high"])
    assert Path("marked.tsv").read_bytes() == before


@pytest.mark.parametrize(
    ("columns", "saved"),
    [
        (["usage", "label"], {"delimiter": ";", "encoding": "utf-8-sig"}),
        (["label", "sentence"], {"delimiter": ",", "encoding": "utf-16"}),
    ],
)
def test_labels_are_found_by_id_or_sentence_and_teach_outside_their_texts(
    marked, study, columns, saved
):
    write("other.csv", [{name: row[name] for name in columns} for row in marked], **saved)
    where = {"year": {"min": 1890}}
    senses = study.senses("baba", where=where, labels="other.csv")
    assert [sense.label for sense in senses] == ["=late", "früh"]
    assert senses == study.senses("baba", where=where, labels="marked.tsv")
    assert all(c.metadata["year"] >= 1890 for sense in senses for c in sense.contexts)


def test_names_are_kept_in_new_files_and_read_from_then_on(marked, study, ask):
    Path("labels/baba").mkdir(parents=True)
    before = Path(shutil.copy("marked.tsv", "labels/baba/0.tsv")).read_bytes()
    assert "Sense early:" in ask("senses", "baba", "--name", "früh=early")
    assert {sense.label for sense in study.senses("baba")} == {"early", "=late"}
    assert Path("labels/baba/0.tsv").read_bytes() == before
    assert "Sense only: " in ask("senses", "fifi", "--name", "1=only")
    assert "name one of" in ask("senses", "fifi", "--name", "7=other", ok=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("usage\tsense\nu1\ta\n", "needs a column 'label'"),
        ("usage\tlabel\nu1\t\n", "has no label"),
        ("usage\tlabel\nu1\ta\nu1\tb\n", "line 3: this usage has another label above"),
        ("usage\tlabel\nu1\ta\n", "line 2: that is no usage of 'baba'"),
    ],
)
def test_slips_in_labels_are_named(study, text, message):
    Path("bad.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        study.senses("baba", labels="bad.tsv")


def test_a_label_holds_no_control_characters(tmp_path):
    (tmp_path / "labels.tsv").write_text("usage\tlabel\nu1\tgood\x1bname\x07\n")
    assert [each.label for each in read_labels(tmp_path / "labels.tsv")] == ["good name"]


def test_find_senses_gives_each_usage_one_of_the_examples_labels(toy_card):
    lines = [line for topic in ("de", "ku") for line in about(topic, 20, 1)]
    usages = [Usage("baba", 1, f"baba {line}", 0, 4) for line in lines]
    examples = {0: "a", 1: "a", 20: "b", 21: "b", 22: "b"}
    labels = find_senses(usages, toy_card.folder, "english", examples=examples)
    assert np.mean(np.array(labels) == np.repeat(["a", "b"], 20)) > 0.9
    assert find_senses(usages, toy_card.folder, "english", examples={3: 7}) == [7] * 40
    with pytest.raises(InputError, match="The example 40 is no place among 40 usages"):
        find_senses(usages, toy_card.folder, "english", examples={40: "a"})


def test_labels_that_tell_nothing_apart_leave_most_usages_in_doubt():
    rows = np.random.default_rng(0).normal(size=(200, 768)) + 1
    assert taught(rows, dict(enumerate([0, 0, 0, 1, 1, 1]))).is_doubtful.mean() > 0.8
