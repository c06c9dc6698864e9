"""Every way to ask about a word gives the same answer, at a cost in step with the text."""

import cProfile
import csv
import re
import shutil
from pathlib import Path

import pytest
import toy
from termed import STUDY, Termed, passages_of

from typetoken import Results
from typetoken.cli.main import main
from typetoken.corpus.counts import merge_counts
from typetoken.corpus.prepared import Prepared
from typetoken.files.versioned_json import write_stored
from typetoken.files.workspace import Workspace


@pytest.fixture
def study(tmp_path, punkt, monkeypatch):
    """Lays out the records as a finished study has them, and opens that."""

    def laid_out(records, deduplicate=False, **text):
        made = Termed(tmp_path, punkt, passages_of(records), **text)
        made.as_checked(monkeypatch, deduplicate)
        merge_counts([made.shard], tmp_path / "counts", deduplicate)
        shard = forms = Workspace.SENTENCES, Workspace.TYPES
        files = dict(zip(forms, made.forms, strict=True)) | {Workspace.COUNTS: "counts"}
        if made.table:
            shard = Workspace.TERM_SENTENCES, Workspace.TERM_TYPES
            files |= dict(zip(shard, made.shard, strict=True)) | {Workspace.TERMS: made.table}
        Path("work/shards").mkdir(parents=True)
        for name, file in files.items():
            shutil.copy(file, name.format(shard="a"))
        config = STUDY | {"language": "german", "text": text, "deduplicate": deduplicate}
        shards = [[name.format(shard="a") for name in shard]]
        write_stored(Path(Workspace.MANIFEST), {"config": config, "jobs": [], "shards": shards})
        return Results(tmp_path)

    return laid_out


def table(name):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


SENTENCES = """Die bürgerliche Gesellschaft lebt.
Der bürgerlichen Gesellschaft fehlt die Macht.
Es lebe die Freiheit, Gleichheit nicht.
Das freie Leben und die Libertät kosten 4,5 Taler.
Er fürchtet die Mächte, und so geht's ja ja ja."""
PHRASES = {
    "bürgerliche Gesellschaft": ["bürgerliche Gesellschaft", "bürgerlichen Gesellschaft"],
    "Gesellschaft lebt": ["Gesellschaft lebt"],  # overlaps a listed phrase
    "bürgerlich* Gesellschaft l*": ["bürgerliche Gesellschaft lebt"],
    "freies Leben": ["Freiheit", "freie Leben", "Libertät"],  # merged into one term
    "Freiheit, Gleichheit": ["Freiheit, Gleichheit"],
    "die Macht": ["die Macht", "die Mächte"],
    "geht's": ["geht's"],
    "4,5 Taler": ["4,5 Taler"],
    "ja ja": ["ja ja"],
}


def test_all_four_ways_agree_on_every_phrase(study, ask):
    results = study(
        [{"year": 1800, "text": SENTENCES}],
        lemmas=True,
        merge={"Freiheit": ["Libertät", "freies Leben"]},
        phrases=["bürgerliche Gesellschaft"],
    )
    for number, (phrase, forms) in enumerate(PHRASES.items()):
        assert results.count(phrase) == len(forms), phrase
        assert sorted(context.form for context in results.contexts(phrase, 10)) == sorted(forms)
        ask("concordance", phrase, "--export", str(number))
        assert [row["match"] for row in table(f"{number}.tsv")] == forms
        assert ask("frequency", phrase).splitlines()[2].split()[3] == str(len(forms))


@pytest.mark.parametrize("deduplicate", [False, True])
def test_groups_have_the_words_of_a_plain_count(study, ask, deduplicate):
    """Both genres have a reprint, and share a text. A listed phrase is one word."""
    lyric, drama, both = (toy.sentences(60, seed) for seed in range(3))
    texts = {"Lyrik": [lyric, both], "lyrik": [lyric], "Drama": [both, drama, drama]}
    records = [
        {"genre": genre, "id": number, "text": text}
        for genre in texts
        for number, text in enumerate(texts[genre])
    ]
    results = study(records, deduplicate, phrases=["baba bade"])
    ask("frequency", "gogo", "--by", "genre", "--export", "rates")
    heads = re.findall(r"(?m)^(\w+): (\d+) occ", ask("concordance", "gogo", "--by", "genre"))
    expected = {}
    for genre in ("Drama", "Lyrik"):
        lines = "".join(r["text"] for r in records if r["genre"].title() == genre).splitlines()
        text = " ".join(set(lines) if deduplicate else lines).replace("baba bade", "phrase")
        expected[genre] = len(re.findall(r"\w+", text)), text.count("gogo")
    counted = {row["group"]: (int(row["words"]), int(row["count"])) for row in table("rates.tsv")}
    assert counted == expected
    assert heads == [(genre, str(count)) for genre, (_, count) in expected.items()]
    assert f"{results.count('gogo')} occurrences" in ask("concordance", "gogo")


def long_line(words):
    return " ".join(
        f"Theil{'es' * (n % 2)} {toy.WORDS[n % 40]} iſt{' frey' * (n % 99 == 0)}"
        for n in range(words // 3)
    )


def test_an_export_repeats_neither_a_long_line_nor_a_long_field(study, ask):
    line = long_line(3000)
    study([{"text": line, "original": line}], historical=True)
    ask("concordance", "ist", "--export", "lines")
    rows = table("lines.tsv")
    assert len(rows) == 1000
    assert Path("lines.tsv").stat().st_size < 1500 * len(rows)
    for row in rows:
        assert row["left"] + row["match"] + row["right"] in row["sentence"].strip("…") in line


def test_contexts_from_a_long_line_are_excerpts(study):
    line = long_line(30_000)
    results = study([{"text": line}], spelling="modern", lemmas=True, historical=True)
    for query, read in (("Teil", "Teil"), (f"{toy.WORDS[3]} ist", f"{toy.WORDS[3]} ist")):
        contexts = results.contexts(query, 20)
        assert len(contexts) == 20
        for context in contexts:
            text, start, end = context.read
            assert len(context.sentence) < 700 and context.sentence.strip("…") in line
            assert 3000 < len(text) < 8100 and text[start:end] == read
    assert "Theil" not in results.contexts("Teil", 1)[0].read[0][10:-10]


@pytest.mark.parametrize("pattern", ["*a*", "*a* *"])
def test_a_pattern_with_many_hits_costs_no_work_in_python_for_each(study, ask, pattern):
    study([{"text": toy.sentences(8000, 1)}])

    def hits_and_calls(query):
        with cProfile.Profile() as profile:
            hits = int(ask("concordance", query, "-n", "1").split()[0].replace(",", ""))
        return hits, sum(e.callcount for e in profile.getstats() if not isinstance(e.code, str))

    hits_and_calls("baba")  # so that imports do not count
    (few, usual), (hits, calls) = hits_and_calls("bade"), hits_and_calls(pattern)
    assert hits - few > 10_000 and calls - usual < 1000


@pytest.mark.parametrize("command", ["concordance", "frequency"])
def test_an_export_spares_a_file_that_appears_during_the_search(study, command, monkeypatch):
    study(toy.chronicle(4))
    read = Prepared.read
    monkeypatch.setattr(Prepared, "read", lambda: Path("mine.tsv").write_text("mine") and read())
    assert main([command, "baba", "--export", "mine"]) == 1
    assert Path("mine.tsv").read_text() == "mine"
