"""Which precision and reach a pass gets, and that a folder stays with what it has stored."""

import json
import os
import random

import numpy as np
import pyarrow as pa
import pytest

from typetoken.config.encoders import Encoder
from typetoken.config.extras import REACH
from typetoken.embeddings.encoders.align import within_reach
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.choice import store_for
from typetoken.embeddings.states.plan import REQUEST, _cut
from typetoken.embeddings.states.store import PartWriter, Store
from typetoken.plan.devices import Devices
from typetoken.plan.passes import Pass

FAST, SLOW, GPU = Devices(vnni=True), Devices(), Devices(here=1, cuda=True, vnni=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def card(model_type="bert", width=768, revision="r"):
    os.makedirs(model_type, exist_ok=True)
    with open(f"{model_type}/config.json", "w") as file:
        json.dump({"model_type": model_type}, file)
    names = {"model": "m", "folder": model_type, "family": model_type, "reader": "transformers"}
    return Card(**names, revision=revision, depth=2, width=width)


def chosen(devices, of=None, kind="main", reach=None, **keys):
    one = Pass(Encoder(name="e", model="e", **keys), kind, reach=reach)
    return store_for(of or card(), one.keep, devices.choice(one))


def fill(store, age=0):
    with PartWriter(store) as writer:
        writer.add([(1, 1)], np.zeros((1, store.row_bytes), np.uint8))
    for file in store.folder.iterdir():
        os.utime(file, (1e9 - age, 1e9 - age))


def test_auto_takes_int8_only_where_it_is_the_fastest():
    assert chosen(FAST).precision == chosen(GPU, device="cpu").precision == "int8"
    others = [
        chosen(SLOW),
        chosen(GPU),
        chosen(FAST, device="cuda"),
        chosen(Devices.of_cluster({})),
    ]
    others += [chosen(FAST, card("gpt2")), chosen(FAST, card(width=64))]
    assert {store.precision for store in others} == {"float32"}


@pytest.mark.parametrize(("first", "later"), [(FAST, SLOW), (SLOW, FAST), (FAST, GPU)])
def test_every_pass_stays_with_the_precision_that_came_first(first, later):
    fill(before := chosen(first), age=60)
    fill(chosen(later, precision="int8" if first is SLOW else "float32"))
    assert chosen(later) == before
    assert chosen(later, kind="change").precision == before.precision
    assert chosen(later, card(revision="another")).precision != before.precision


def test_a_precision_that_auto_never_takes_does_not_bind_it():
    fill(chosen(FAST, precision="bfloat16"))
    assert chosen(FAST).precision == "int8"


def test_only_a_comparison_reads_less_and_each_reach_has_its_store():
    stores = [chosen(SLOW, kind="change", reach=reach) for reach in (None, REACH, 3)]
    assert [store.reach for store in (chosen(SLOW), *stores)] == [None, REACH, REACH, 3]
    assert stores[0].key == stores[1].key != stores[2].key


def test_whole_sentences_of_an_older_release_stay_until_a_reach_is_named():
    fill(chosen(SLOW))
    assert chosen(FAST, kind="change").reach == REACH
    whole = chosen(SLOW, keep=["sum", "layer2"])
    fill(Store(**whole.model_dump(exclude={"reach", "pooled"})))
    assert (chosen(FAST, kind="change").key, chosen(FAST, kind="change").reach) == (whole.key, None)
    assert chosen(FAST, kind="change", reach=REACH).reach == REACH


def test_a_target_keeps_so_many_words_on_each_side():
    draw = random.Random(1)
    for _ in range(300):
        words = [draw.choice(["a", "(bb),", "c."]) for _ in range(draw.randint(1, 12))]
        at, reach = draw.randrange(len(words)), draw.randint(1, 5)
        words[at] = draw.choice(["X", "»X", "X!", "„X“,"])
        start = (whole := " ".join(words)).index("X")
        text, first, end = within_reach(whole, start, start + 1, reach)
        assert (text.split(), text[first:end]) == (words[max(at - reach, 0) : at + reach + 1], "X")


def test_targets_share_a_sentence_only_if_it_is_within_the_reach_of_each():
    rows = [["a b", "a b c d"], [[1, 2], [3, 4]], [[0, 2], [0, 6]], [[1, 3], [1, 7]]]
    assert _cut(pa.record_batch(rows, schema=REQUEST), 1).to_pylist() == [
        {"text": "a b", "ids": [1, 2, 3], "starts": [0, 2, 0], "ends": [1, 3, 1]},
        {"text": "c d", "ids": [4], "starts": [2], "ends": [3]},
    ]
