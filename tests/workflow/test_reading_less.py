"""What an encoder reads for a comparison, and what it need not read again."""

import json

import numpy as np
import pytest
import toy

from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.store import WordStates
from typetoken.files.arrow import read_table

ONLY_BABA = {"name": "halves", "by": "year", "width": 50, "words": ["baba"], "max_words": 0}


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    folder = toy.toy_study(tmp_path_factory.mktemp("followed"))
    folder.write("texts.jsonl", "".join(json.dumps(record) + "\n" for record in toy.chronicle()))
    change = [ONLY_BABA | {"reach": 2, "contexts": 30}]
    change += [ONLY_BABA | {"name": "counted", "models": ["collocates"]}]
    folder.configure(corpus=[{"path": "texts.jsonl"}], testsets=[], static=[], change=change)
    return folder, folder.run()


def test_only_the_named_word_is_read_and_the_answer_says_what_that_leaves_open(followed):
    folder, run = followed
    assert 50 < run.encoded <= 60
    assert {row["word"] for row in folder.table("change/halves/ranking.tsv")} == {"baba"}
    answer = " ".join(folder.read("results/answer.txt").split())
    assert "beyond chance, though perhaps no more than words in general" in answer
    assert "read with up to 2 words on each side" in folder.read("results/report.html")


def test_its_states_are_those_of_the_words_round_it(followed, monkeypatch):
    monkeypatch.chdir(followed[0].path)
    stored = WordStates(followed[0].path / "work/encoded/toy+change2/0/index.arrow")
    readings = []
    for quote in read_table("work/extras/comparisons/halves/quotes.arrow", "quotes").to_pylist():
        before, rest = quote["read"][: quote["read_start"]], quote["read"][quote["read_start"] :]
        left = "".join(f"{word} " for word in before.split()[-2:])
        readings.append((left + " ".join(rest.split()[:3]), len(left), len(left) + 4))
    card = Card.read(followed[0].path / "resources/encoders/toy.json")
    expected = OccurrenceEncoder(card, stored.store.planes)(readings)
    assert np.sort(stored("baba")[0], axis=0) == pytest.approx(np.sort(expected, axis=0), abs=1e-4)


def test_another_grouping_reads_only_what_is_new_and_another_reach_reads_anew(followed, tmp_path):
    folder = followed[0].copy(tmp_path)
    halves = folder.config["change"][0]
    quarters = halves | {"name": "quarters", "width": 25, "contexts": 15}
    folder.configure(change=[halves, quarters])
    assert folder.run().encoded < 20  # of 60
    folder.configure(change=[halves, quarters | {"reach": 3}])
    assert 50 < folder.run().encoded <= 60
    for name in ("ranking", "senses"):
        table = f"change/halves/{name}.tsv"
        assert folder.table(table) == followed[0].table(table)


@pytest.mark.parametrize(
    ("words", "message"), [([], "follows only your 'words'"), (["fehlt"], "none of the 'words'")]
)
def test_without_a_word_to_follow_it_says_so(followed, tmp_path, words, message):
    folder = followed[0].copy(tmp_path)
    folder.configure(change=[ONLY_BABA | {"words": words}])
    assert message in folder.run(ok=False).output
