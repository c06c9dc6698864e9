"""Trainings with settings far from the ordinary ones."""

import tracemalloc

import numpy as np
import pyarrow as pa
import pytest

from typetoken.config.schema import StaticModel
from typetoken.core.errors import InputError
from typetoken.embeddings.static.fast import train as fast
from typetoken.embeddings.static.fast import windows
from typetoken.embeddings.static.training import Training, trained, write_lines

WORDS = [f"w{n}" for n in range(50)]


def one_line(length):
    numbers = np.random.default_rng(0).integers(len(WORDS), size=length, dtype=np.int32)
    return [(pa.ListArray.from_arrays([0, length], numbers), pa.array(WORDS, pa.large_string()))]


def training(length, algorithm="word2vec", engine="fast", text=None, **keys):
    keys = {"dim": 8, "epochs": 1} | keys
    model = StaticModel(name="m", algorithm=algorithm, engine=engine, **keys)
    counts = dict.fromkeys(WORDS, length // len(WORDS))
    return Training(text or one_line(length), counts, length, model, seed=1, threads=1)


def test_wide_windows_with_many_negatives_take_little_memory(monkeypatch):
    pairs = []
    monkeypatch.setattr(fast, "update", lambda *given: pairs.append(given[3].contexts.sum()))
    trained(training(100))  # compiles
    pairs.clear()
    options = {"negative": 100, "sample": 0, "shrink_windows": False}
    tracemalloc.start()
    try:
        trained(training(10_000, window=1000, options=options))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert sum(pairs) == 10 * 1000 * 999  # the line is read as ten of 1,000 words
    assert peak < 64 * 2**20


def test_small_batches_learn_what_one_batch_learns(monkeypatch):
    steady = training(3000, options={"sample": 0, "min_alpha": 0.025})
    falling = training(3000, options={"sample": 0})
    expected = trained(steady).matrix, trained(falling).matrix
    monkeypatch.setattr(windows, "MAX_TARGETS", 2000)
    assert np.array_equal(trained(steady).matrix, expected[0])
    assert trained(falling).matrix == pytest.approx(expected[1], abs=1e-5)


@pytest.mark.parametrize(
    ("algorithm", "engine", "option"),
    [("word2vec", "fast", "alpha"), ("fasttext", "fast", "lr"), ("fasttext", "library", "lr")],
)
def test_divergence_names_the_learning_rate(tmp_path, algorithm, engine, option):
    text = None
    if engine == "library":
        write_lines(one_line(20_000), text := tmp_path / "text")
    diverging = training(20_000, algorithm, engine, text, buckets=100, options={option: 1e6})
    with pytest.raises(InputError, match=f"NaN. Lower the learning rate: '{option}'"):
        trained(diverging)
