"""What a comparison says first, and that its figures show the same."""

import random

import numpy as np
import pandas as pd
import pytest
import toy
from compared import Compared
from matplotlib.patches import Rectangle

from typetoken.extras.change import figures
from typetoken.report.questions import answers
from typetoken.report.section import Section


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(Section, "figure", lambda *_: None)


def asked(folder, punkt, records, **keys):
    compared = Compared(folder, punkt, records, max_words=20, **keys)
    (answer,) = answers([compared.summarise()], [])
    return compared, answer


def test_it_begins_with_a_sentence_on_each_named_word(tmp_path, punkt):
    records = [r | {"author": f"A{n // 2}"} for n, r in enumerate(toy.chronicle(40))]
    compared, answer = asked(tmp_path, punkt, records, words=["baba", "gogo", "nünü"])
    changed, same, rare, *_ = answer.paragraphs
    assert answer.question == "What became of baba, gogo and nünü between 1800–1849 and 1850–1899?"
    assert changed.startswith("baba changed in its use beyond chance (q ")
    texts = [
        " ".join(r["text"] for r in half).replace(".", "").split()
        for half in (records[:20], records[20:])
    ]
    early, late = (1e6 * words.count("baba") / len(words) for words in texts)
    assert f"rises from {early:,.0f} in 1800–1849 to {late:,.0f} in 1850–1899" in changed
    assert "changed in its use beyond" not in same
    assert "its frequency differs no more than chance allows" in same
    assert (
        rare
        == "nünü is too rare to compare: in 1850–1899 it occurs not at all, and each group needs 5."
    )
    assert answer.words == compared.table("ranking").query("flagged")["word"].tolist()
    assert compared.table("groups")["authors"].tolist() == [10, 10]


def test_a_label_that_only_follows_the_year_is_credited_with_nothing(tmp_path, punkt):
    records = [
        r | {"side": "ab"[(r["year"] >= 1850) ^ (n % 6 == 0)]}
        for n, r in enumerate(toy.chronicle(60))
    ]
    keys = {"by": "side", "width": None, "words": ["baba"]}
    compared, answer = asked(tmp_path / "auto", punkt, records, **keys)
    assert answer.words == []
    assert "none of the 20 compared words differs beyond chance." in answer.text
    assert "differs no more than chance" in answer.about["baba"]
    assert set(compared.table("groups")["authors"]) == {""}
    assert set(compared.table("ranking")["least_authors"]) == {""}
    assert "baba" in asked(tmp_path / "none", punkt, records, within="none", **keys)[1].words


def test_a_planted_word_takes_its_donor_from_its_own_word_class(tmp_path, punkt):
    """In each topic, every second word follows an article and the others follow a pronoun."""
    before = {word: ("der", "ich")[n % 2] for n, word in enumerate(toy.WORDS)}
    records = toy.chronicle(24)
    for record in records:
        lines = (line.rstrip(".").split() for line in record["text"].splitlines())
        record["text"] = "\n".join(" ".join(f"{before[w]} {w}" for w in line) for line in lines)
    chosen = Compared(tmp_path, punkt, records, ["der", "ich"]).chosen
    words = list(chosen.words)
    assert len(set(chosen.donors.values())) == 10
    assert all(before[words[w]] == before[words[donor]] for w, donor in chosen.donors.items())


def test_no_neighbour_is_lost_because_a_smaller_group_lacks_it(tmp_path, punkt):
    records = toy.chronicle(24)
    for number, record in enumerate(records[:12]):
        lines = toy.sentences(10, number, ["gogo", "gode", "gofi"]).splitlines()
        record["text"] += "".join(f"zuzu {line}\n" for line in lines)
    compared, _ = asked(tmp_path, punkt, records, words=["gogo"])
    rows = compared.table("words").query("word == 'gogo'")
    assert all(rows["neighbours"])
    assert "zuzu" not in rows.to_csv()


def test_every_small_score_lies_on_grey_and_only_periods_are_joined_by_a_line():
    draw = random.Random(0)
    scores, edges = ([draw.uniform(-1, 1) for _ in range(12)] for _ in range(2))
    rows = pd.DataFrame(
        {"score": scores, "chance": edges, "rank": range(1, 13), "word": list("abcdefghijkl")}
    )
    rows = rows.assign(model="m", flagged=False)
    (panel,) = figures.ranking(rows, ["m"])[0].axes
    ends = [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in panel.patches]
    assert all(low < high for low, high in ends)
    on_grey = [low < score < high for score, (low, high) in zip(scores, ends, strict=True)]
    assert on_grey == list(np.less(scores, edges))
    path = rows[:2].assign(word="a", group=["F", "M"], score=[0, -0.4])
    for are_periods, style in ((True, "-"), (False, "None")):
        (panel,) = figures.paths(path, ["a"], {"m": {"a": "rank 1"}}, are_periods)[0].axes
        assert panel.lines[0].get_linestyle() == style
        assert list(panel.lines[0].get_ydata()) == pytest.approx([0, -0.4])
        assert [type(bar) for bar in panel.patches] == [Rectangle]
