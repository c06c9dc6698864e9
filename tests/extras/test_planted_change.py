"""Plays dealt into two groups by lot must raise few alarms, and planted senses must show."""

import gzip
import json
import random
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from compared import Compared
from toy import Folder, shared

from typetoken.core.divisions import divisions
from typetoken.corpus.terms.function_words import FUNCTION_WORDS
from typetoken.extras.change.counted import measure_collocates
from typetoken.extras.change.ranking import Ranking

pytestmark = [pytest.mark.slow, pytest.mark.planted]
WORD = re.compile(r"[\w-]+")
NOUNS = """Herz Mann Welt Hand Tag Kind Zeit Wort Haus Nacht Freund Kopf Geld Himmel Seele Ehre
Tochter Blut Stadt Brief Weg Feuer Stimme Arm Sonne Wein Tisch Geist Luft Sache"""
RATE = 0.05
CLOSED = [form for word in FUNCTION_WORDS["german"] for form in (word, word.title())]


@cache
def plays():
    found = []
    for path in sorted(shared("data/corpora/gerdracor").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            found += [{"id": r["id"], "text": r["text"]} for r in map(json.loads, file)]
    return found


def by_lot(side, seed):
    drawn = random.Random(seed).sample(plays(), 2 * side)
    return [play | {"half": "ab"[number % 2]} for number, play in enumerate(drawn)]


def plant(records, seed, share):
    """In one half, ten nouns take over sentences of the next commoner one. Returns the ten."""
    draw, own = random.Random(seed), [record for record in records if record["half"] == "b"]
    counts = Counter(word for record in own for word in WORD.findall(record["text"]))
    nouns = sorted(draw.sample(NOUNS.split(), 20), key=counts.get)
    taken_by = dict(zip(nouns[1::2], nouns[::2], strict=True))

    def written(found):
        if word := taken_by.get(found[0]):
            wanted = counts[word] * share / (1 - share)
            return word if draw.random() < wanted / counts[found[0]] else found[0]
        return found[0]

    for record in own:
        record["text"] = WORD.sub(written, record["text"])
    return set(taken_by.values())


def flagged(folder, punkt, records, shuffles, named=()):
    """By collocates, for each number of shuffles."""
    found = Compared(folder, punkt, records, CLOSED, by="half", width=None, words=sorted(named))
    groups, words = found.groups, list(found.chosen.words)
    for count in shuffles:
        dealt = divisions(groups.of_unit, count, 1)
        measured = measure_collocates(found.files.collocates, len(words), groups, dealt)
        table = Ranking(measured, words, RATE, groups.distinct_divisions).table
        yield set(table["word"][table["flagged"]])


@pytest.mark.parametrize(("side", "draws"), [(3, 5), (5, 40)])
def test_small_groups_seldom_get_a_flag(tmp_path, punkt, side, draws):
    alarms = [
        len(*flagged(tmp_path / str(seed), punkt, by_lot(side, seed), [999]))
        for seed in range(draws)
    ]
    print(side, "a side, false flags:", alarms)
    assert np.count_nonzero(alarms) <= 2 * RATE * draws


def test_collocates_find_no_less_with_more_shuffles(tmp_path, punkt):
    found, false = [], []
    for seed in range(5):
        planted = plant(records := by_lot(50, seed), seed, 0.5)
        runs = list(flagged(tmp_path / str(seed), punkt, records, [5, 20, 100, 999], planted))
        found.append([len(own & planted) for own in runs])
        false.append([len(own - planted) for own in runs])
    print("found:", found, "false:", false)
    assert np.diff(np.sum(found, axis=0)).min() >= 0
    assert np.sum(false) <= 2 * RATE * np.sum(found)


def test_a_study_flags_half_of_the_planted_senses(tmp_path, with_punkt):
    folder = with_punkt(Folder(tmp_path))
    planted = plant(records := by_lot(50, 5), 5, 0.3)
    folder.write("halves.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    folder.configure(
        corpus=[{"path": "halves.jsonl"}],
        static=[{"name": "ppmi", "algorithm": "ppmi", "dim": 100}],
        change={"by": "half", "max_words": 60, "words": sorted(planted)},
    )
    folder.run("results/change")
    for control in folder.table("change/control.tsv"):
        assert float(control["share_flagged_in_shuffles"]) <= float(control["error_rate"])
    rows = [r for r in folder.table("change/ranking.tsv") if r["model"].startswith("gbert")]
    found = {row["word"] for row in rows if row["flagged"] == "True"}
    print("flagged:", found, "planted:", planted)
    assert len(found & planted) >= 5
    assert not found - planted
