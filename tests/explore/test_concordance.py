"""The concordance and the frequencies, against regular expressions on the plain texts."""

import csv
import re
from collections import Counter

import numpy as np
import pytest
import toy

RECORDS = toy.chronicle()
PLAYS = {
    (1781, "Schiller, Friedrich"): "Es lebe die Freyheit! Die Freyheiten der bürgerlichen "
    "Geſellſchaft ſind dahin. Sie ſind bürgerlich, Geſellſchaft!",
    (1835, "Büchner, Georg"): "Bürgerliche Gesellschaft und Freiheit. Die Libertät, das freie "
    "Leben. Freiheit, Gleichheit und die Gesellschaft.",
    (None, "Anonymus"): "Die Freiheitsliebe bleibt.",
}


def table(name):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize(
    ("query", "pattern"),
    [
        ("baba", "baba"),
        ("ba*", r"ba\w*"),
        ("?übA", r"\wüba"),
        ("baba | dede", "baba|dede"),
        ("baba baba", "baba baba"),
        ("bade baba|baba", "bade baba|baba"),
        ("bade baba | dede", "bade baba|dede"),
        ("bade baba|bafi", "bade (?:baba|bafi)"),
        ("baba * ba*", r"baba \w+ ba\w*"),
    ],
)
def test_every_occurrence_is_exported(prepare, ask, query, pattern):
    prepare(RECORDS)
    output = ask("concordance", query, "--where", "Year=1820-1869", "--export", "lines")
    expected = [
        (own["id"], line, found[0])
        for own in RECORDS
        if 1820 <= own["year"] <= 1869
        for line in own["text"].splitlines()
        for found in re.finditer(rf"\b(?:{pattern})\b", line)
    ]
    rows, texts = table("lines.tsv"), {own["id"]: " ".join(own["text"].split()) for own in RECORDS}
    assert [(row["id"], row["sentence"], row["match"]) for row in rows] == expected
    assert all(row["left"] + row["match"] + row["right"] in texts[row["id"]] for row in rows)
    total = next(line for line in output.splitlines() if "occurrences" in line)
    assert total.startswith(f"{len(expected):,} occurrences in {len({e[0] for e in expected})} ")
    assert rows[0]["title"] == f"'{toy.HOSTILE}"
    assert "\x1b" not in output


def test_lines_are_aligned_sorted_and_drawn_from_each_period(prepare, ask):
    prepare(RECORDS)
    few, more = (ask("concordance", "baba", "-n", n).splitlines()[1:-1] for n in ("5", "30"))
    assert (len(few), len(more), set(few) < set(more)) == (5, 30, True)
    assert {(line.index("  baba  "), line.index("│")) for line in more} == {(40, 89)}
    years = [int(line[90:94]) for line in more]
    assert years == sorted(years) and years[-1] - years[0] > 50
    lines = ask("concordance", "baba", "--sort", "right").splitlines()[1:-1]
    following = [re.findall(r"\w+", line[48:89])[:1] for line in lines]
    assert following == sorted(following)
    early, late = ask("concordance", "baba", "--width", "50", "-n", "2").strip().split("\n\n")
    for text, first in ((early, 1800), (late, 1850)):
        head, *lines = text.splitlines()
        assert head.startswith(f"{first}–{first + 49}: ")
        assert [first <= int(line[90:94]) < first + 50 for line in lines] == [True, True]


def test_a_word_stands_for_its_term(prepare, ask):
    records = [{"year": y, "author": a, "text": text} for (y, a), text in PLAYS.items()]
    made = prepare(
        records, spelling="modern", lemmas=True, historical=True,
        merge={"Freiheit": ["Libertät", "freies Leben"]}, phrases=["bürgerliche Gesellschaft"],
    )  # fmt: skip

    def exported(*arguments):
        (made.folder / "lines.tsv").unlink(missing_ok=True)
        ask("concordance", *arguments, "--export", "lines.tsv")
        return [row["match"] for row in table("lines.tsv")]

    forms = ["Freyheit", "Freyheiten", "Freiheit", "Libertät", "freie Leben", "Freiheit"]
    assert exported("Freyheiten") == forms
    assert made.counts["Freiheit"] == len(forms)
    assert exported("Freyheit", "--as-written") == ["Freyheit"]
    for form in forms:
        assert exported("Freiheit", "--form", form) == [form] * forms.count(form)
    assert "Did you mean 'Freyheit'?" in ask("concordance", "Freiheit", "--form=Freyhei", ok=False)
    assert exported("freiheit*", "--where", "author=*Schiller*|Anonymus") == [
        "Freyheit", "Freyheiten", "Freiheitsliebe",
    ]  # fmt: skip
    phrases = ["bürgerlichen Geſellſchaft", "Bürgerliche Gesellschaft"]
    assert exported("bürgerliche Gesellschaft") == phrases
    assert len(exported("Gesellschaft")) == 4
    assert exported("Freiheit, Gleichheit") == ["Freiheit, Gleichheit"]
    assert "does not occur" in ask("concordance", "Freiheit Gleichheit", ok=False)
    assert "Left out: 1 document without" in ask("frequency", "Freiheit")


def test_an_interval_goes_by_authors_or_says_that_it_does_not(prepare, ask):
    """One of the four authors of the first half is fond of the word."""
    records = [r | {"author": f"A{n % 4 if n < 12 else 9}"} for n, r in enumerate(RECORDS)]
    for record in records[:12:4]:
        record["text"] += "gogo gogo gogo.\n" * 20
    prepare(records)
    output = ask("frequency", "gogo", "bade gogo|fifi", "--width", "50", "--export", "rates")
    early, late, *_ = table("rates.tsv")
    assert (early["unit"], early["authors"], late["unit"]) == ("authors", "4", "documents")
    assert float(early["low"]) < float(late["per_million"]) < float(early["per_million"]) / 2
    assert "* This interval speaks of these texts, and not of their period" in output
    assert "bade gogo|fifi (bade gogo or bade fifi)" in output


def test_frequencies_and_their_figure(prepare, ask, tmp_path):
    prepare(RECORDS)
    output = ask("frequency", "baba", "nünü", "--width", "25", "--export", "out/rates.pdf")
    rows = table("out/rates.tsv")
    assert len(rows) == 8
    for row in rows:
        first = int(row["group"][:4])
        texts = [own["text"] for own in RECORDS if first <= own["year"] < first + 25]
        counts = [Counter(re.findall(r"\w+", text)) for text in texts]
        hits, words = [own[row["word"]] for own in counts], sum(own.total() for own in counts)
        names = ("documents", "documents_with", "words", "count", "top_count")
        expected = [len(texts), np.count_nonzero(hits), words, sum(hits), max(hits)]
        assert [int(row[name]) for name in names] == expected
        assert float(row["per_million"]) == pytest.approx(1e6 * sum(hits) / words, rel=5e-4)
        assert f" {1e6 * sum(hits) / words:,.0f}" in output
    assert len(table("out/rates-documents.tsv")) == 2 * len(RECORDS)
    ask("frequency", "baba", "--by", "id", "--export", "out/ids")
    assert {file.suffix for file in tmp_path.glob("out/ids*")} == {".pdf", ".png", ".tsv", ".txt"}
    assert len(list((tmp_path / "out").iterdir())) == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fehlt"], "'fehlt' does not occur in the corpus"),
        (["*"], "'*' is no word"),
        (["baba", "--where", "yaer=1800"], "No document has a 'yaer'. Did you mean 'year'?"),
        (["baba", "--where", "year=-1700"], "'year' has values such as: 1800 | 1804"),
        (["baba", "--where", "year"], "write a field and a value"),
        (["baba", "--where", "year=1900-1800"], "ends before it begins"),
        (["baba", "--by", "titel"], "Did you mean 'title'?"),
        (["baba", "--by", "file", "--width", "5"], "Leave out --width"),
        (["baba", "--export", "mine"], "mine.tsv exists and is left as it is"),
    ],
)
def test_slips_are_named(prepare, ask, tmp_path, arguments, message):
    prepare(RECORDS[:4])
    (tmp_path / "mine.tsv").write_text("mine")
    for command in ("concordance", "frequency"):
        assert message in ask(command, *arguments, ok=False)
    assert [file.read_text() for file in tmp_path.glob("mine*")] == ["mine"]


def test_the_corpus_must_have_been_read(ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Run 'typetoken check' first" in ask("concordance", "baba", ok=False)
