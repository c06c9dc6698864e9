"""Plays dealt into two groups by lot must raise few alarms, and planted senses must show.

Each check has a short form on made-up plays, which needs no reference data.
"""

import gzip
import json
import random
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
import toy
from compared import Compared
from scipy.stats import fisher_exact
from toy import Folder, shared

from typetoken.corpus.terms.languages import FUNCTION_WORDS
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.ranking import Ranking
from typetoken.extras.change.collocates import measure_collocates

pytestmark = [pytest.mark.slow, pytest.mark.planted]
WORD = re.compile(r"[\w-]+")
NOUNS = """Herz Mann Welt Hand Tag Kind Zeit Wort Haus Nacht Freund Kopf Geld Himmel Seele Ehre
Tochter Blut Stadt Brief Weg Feuer Stimme Arm Sonne Wein Tisch Geist Luft Sache"""
MADE_UP_NOUNS = [topic + ending for topic in toy.SYLLABLES for ending in ("ra", "re", "ri")]
RATE = 0.05
CLOSED = [form for word in FUNCTION_WORDS["german"] for form in (word, word.title())]
# Planting changes the company of a topic's other words too, unless its nouns count as no company.
CLOSED += MADE_UP_NOUNS


def short_form(*values):
    return pytest.param("made up", *values, marks=pytest.mark.ci)


def made_up_play(seed):
    draw, lines = random.Random(seed), toy.sentences(60, seed).splitlines()
    for number in range(0, len(lines), 2):
        ((topic, _),) = Counter(word[:2] for word in lines[number].split()).most_common(1)
        noun = draw.choice([noun for noun in MADE_UP_NOUNS if noun.startswith(topic)])
        lines[number] = lines[number].replace(" ", f" {noun} ", 1)
    return "\n".join(lines)


@cache
def plays(kind):
    if kind == "made up":
        return [{"id": f"t{number}", "text": made_up_play(number)} for number in range(60)]
    records = []
    for path in sorted(shared("data/corpora/gerdracor").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            records += [{"id": r["id"], "text": r["text"]} for r in map(json.loads, file)]
    return records


def by_lot(kind, side, seed):
    drawn = random.Random(seed).sample(plays(kind), 2 * side)
    return [play | {"half": "ab"[number % 2]} for number, play in enumerate(drawn)]


def plant(kind, records, seed, share):
    """In one half, ten nouns take over sentences of the next commoner one. Returns the ten."""
    draw, half = random.Random(seed), [record for record in records if record["half"] == "b"]
    counts = Counter(word for record in half for word in WORD.findall(record["text"]))
    candidates = NOUNS.split() if kind == "real" else MADE_UP_NOUNS
    nouns = sorted(draw.sample(candidates, 20), key=counts.get)
    taken_by = dict(zip(nouns[1::2], nouns[::2], strict=True))

    def written(match):
        if word := taken_by.get(match[0]):
            wanted = counts[word] * share / (1 - share)
            return word if draw.random() < wanted / counts[match[0]] else match[0]
        return match[0]

    for record in half:
        record["text"] = WORD.sub(written, record["text"])
    return set(taken_by.values())


def flagged(folder, punkt, records, shuffles, named=()):
    """By collocates, for each number of shuffles."""
    compared = Compared(folder, punkt, records, CLOSED, by="half", width=None, words=sorted(named))
    groups, words = compared.groups, list(compared.chosen.words)
    for count in shuffles:
        dealt = Divisions.plain(groups.shuffles(count, 1))
        measured = measure_collocates(compared.files.collocates, len(words), dealt)
        table = Ranking(measured, words, RATE, is_testable(groups, RATE)).table
        yield set(table["word"][table["flagged"]])


@pytest.mark.parametrize(
    ("kind", "side", "draws"), [("real", 3, 5), ("real", 5, 40), short_form(5, 10)]
)
def test_small_groups_seldom_get_a_flag(tmp_path, punkt, kind, side, draws):
    alarms = [
        len(*flagged(tmp_path / str(seed), punkt, by_lot(kind, side, seed), [999]))
        for seed in range(draws)
    ]
    print(side, "a side, false flags:", alarms)
    assert np.count_nonzero(alarms) <= 2 * RATE * draws


@pytest.mark.parametrize(("kind", "side", "draws"), [("real", 50, 5), short_form(30, 2)])
def test_collocates_find_no_less_with_more_shuffles(tmp_path, punkt, kind, side, draws):
    true, false = [], []
    for seed in range(draws):
        planted = plant(kind, records := by_lot(kind, side, seed), seed, 0.5)
        runs = list(flagged(tmp_path / str(seed), punkt, records, [5, 20, 100, 999], planted))
        true.append([len(words & planted) for words in runs])
        false.append([len(words - planted) for words in runs])
    print("true flags:", true, "false flags:", false)
    assert np.diff(np.sum(true, axis=0)).min() >= 0
    assert np.sum(false) <= 2 * RATE * np.sum(true) > 0


@pytest.fixture(scope="module")
def planted_study(once, with_punkt, kind):
    """Its planted words, and whether each word is flagged: by the encoder, or by collocates."""
    side, share, model = (50, 0.3, "sense-encoder") if kind == "real" else (30, 0.5, "collocates")
    planted = plant(kind, records := by_lot(kind, side, 5), 5, share)

    def run(path):
        folder = with_punkt(Folder(path))
        folder.write("halves.jsonl", "".join(json.dumps(record) + "\n" for record in records))
        change = {"by": "half", "max_words": 60, "words": sorted(planted)}
        folder.configure(corpus=[{"path": "halves.jsonl"}], testsets=[])
        folder.configure(change=change | {"encoder": "builtin:senses"})
        if kind == "made up":
            folder.configure(change=change, leave_out={"words": MADE_UP_NOUNS})
        folder.run("results/change")

    folder = Folder(once(f"planted-{kind}", run))
    rows = [row for row in folder.table("change/ranking.tsv") if row["model"].startswith(model)]
    return folder, planted, {row["word"]: row["flagged"] == "True" for row in rows}


@pytest.mark.parametrize("kind", ["real", short_form()], scope="module")
def test_a_study_flags_planted_senses_and_keeps_its_error_rate(planted_study):
    folder, planted, is_flagged = planted_study
    for control in folder.table("change/control.tsv"):
        assert float(control["share_flagged_in_shuffles"]) <= float(control["error_rate"])
    counts = Counter((word in planted, flag) for word, flag in is_flagged.items())
    print("words by (planted, flagged):", counts)
    table = [[counts[True, True], counts[True, False]], [counts[False, True], counts[False, False]]]
    assert fisher_exact(table, "greater").pvalue < 0.001
    assert counts[False, True] <= 1  # of some ten flags, the error rate allows half a false one


@pytest.mark.xfail(strict=True, reason="the encoder flags 6 of the 10; see docs/results.md")
@pytest.mark.parametrize("kind", ["real"], scope="module")
def test_a_study_flags_most_senses_that_have_a_third_of_the_occurrences(planted_study):
    _, planted, is_flagged = planted_study
    assert sum(is_flagged[word] for word in planted) >= 7
