"""Whole trainings with the fast engine."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import toy

from typetoken.config.algorithms import epochs_of
from typetoken.config.load import validate
from typetoken.config.schema import StaticModel
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import list_stretches
from typetoken.corpus.selections.variants import Variant
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.static.fast import loop
from typetoken.embeddings.static.fast import train as fast
from typetoken.embeddings.static.fast.loop import restore_state, save_state
from typetoken.embeddings.static.training import (
    CorpusSentences,
    first_values,
    train,
    train_variant,
    write_text,
)
from typetoken.evaluation.scoring.unseen import subword_vectors
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.files import records
from typetoken.files.checkpoints import folder_of
from typetoken.files.vectors import read_vectors
from typetoken.plan.study import check_models
from typetoken.report.methods import _static_method
from typetoken.runner.jobs import job
from typetoken.runner.jobs.job import Call

ALGORITHMS = ["word2vec", "fasttext"]
TOPICS = [["hund", "katze", "pferd", "ziege"], ["tisch", "stuhl", "bett", "schrank"]]


@pytest.fixture(scope="module")
def shards(tmp_path_factory, punkt):
    """Three, which number their words differently and share some sentences."""
    folder, random = tmp_path_factory.mktemp("fast"), np.random.default_rng(0)
    splitter = SentenceSplitter(read_parameters(punkt, "german"))
    made = [Shard(folder / f"s{n}", folder / f"c{n}") for n in range(3)]
    for n, shard in enumerate(made):
        lines = [" ".join(random.choice(TOPICS[line % 2], 5)) for line in range(300)]
        long = " ".join(toy.WORDS * 20)
        write_shard(
            toy.passages([*toy.sentences(1500, n).splitlines(), "...", long, *lines, f"Quorx{n}"]),
            splitter,
            *shard,
        )
    return made


@pytest.fixture(autouse=True)
def folder(shards, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    merge_counts(shards, Path("counts"), False)


def model_of(algorithm="fasttext", **keys):
    keys = {"engine": "fast", "dim": 20, "epochs": 3, "min_count": 2} | keys
    return StaticModel(name="m", algorithm=algorithm, **keys)


def trained(text, model, seed=1, threads=1, deduplicate=False):
    train(
        text,
        Path("counts"),
        Path("m.bin"),
        model,
        seed,
        threads,
        deduplicate,
        subwords=Path("subwords"),
    )
    return read_vectors(Path("m.bin"))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_it_learns_which_words_go_together(shards, algorithm, threads):
    vectors = trained(shards, model_of(algorithm, epochs=15), threads=threads)
    assert vectors.words == list(read_counts(Path("counts"), at_least=2))
    animals, furniture = (unit(vectors.of(topic)) for topic in TOPICS)
    assert (animals @ animals.T).min() > (animals @ furniture.T).max() + 0.1


@pytest.mark.parametrize("deduplicate", [False, True])
def test_it_reads_the_lines_that_the_libraries_read(shards, deduplicate, monkeypatch):
    monkeypatch.setattr(loop, "MAX_KEPT_NUMBERS", 100)  # one shard's
    write_text(shards, Path("text"), deduplicate)
    words = list(read_counts(Path("counts"), at_least=2))
    source = loop.Chunks(CorpusSentences(shards, deduplicate), words)
    for epoch in range(2):
        lines = [
            " ".join([*words, "?"][n] for n in line)
            for chunk in source.of_epoch(epoch, 0)
            for line in np.split(chunk.words, chunk.sentences[1:-1])
        ]
        assert lines == re.sub(r"Quorx\d", "?", Path("text").read_text("utf-8")).splitlines()


def test_the_seed_and_each_option_count(shards):
    changes = {
        "word2vec": {
            "alpha": 0.01, "min_alpha": 0.02, "sample": 0, "negative": 2, "ns_exponent": 0,
            "shrink_windows": False,
        },
        "fasttext": {"lr": 0.01, "minn": 2, "maxn": 4, "neg": 9, "t": 0.01},
    }  # fmt: skip
    for algorithm, options in changes.items():
        first, again = (trained(shards, model_of(algorithm)).matrix for _ in range(2))
        assert np.array_equal(first, again)
        others = [trained(shards, model_of(algorithm, options={k: v})) for k, v in options.items()]
        others.append(trained(shards, model_of(algorithm), seed=2))
        assert not any(np.array_equal(other.matrix, first) for other in others)


# Runs a job that sends itself a signal in the middle of an epoch.
STOPPED_JOB = """
import os, sys, time
import typetoken.embeddings.static.fast.loop as passes
from typetoken.runner.jobs import job

stop, passes.SECONDS_BETWEEN_SAVES = map(int, sys.argv[1:])
passes.MAX_SAVING_SHARE = 1e9
whole, taken = passes.TrainingLoop._learn_chunk, []

def take(self, chunk, stops):
    taken.append(whole(self, chunk, stops))
    if len(taken) == 8:
        os.kill(os.getpid(), stop)
        while not stops:  # until the main thread has seen the signal
            time.sleep(0.01)
    return taken[-1]

passes.TrainingLoop._learn_chunk = take
sys.exit(job.main(["1", "log"]))
"""


def call_of(shards, **changes):
    settings = {"model": model_of(epochs=4).model_dump(), "seed": 1} | changes
    by_name = {str(number): list(map(str, shard)) for number, shard in enumerate(shards)}
    inputs = {"text": by_name, "counts": "counts"}
    return "train", settings, {"input": inputs, "output": {"vectors": "results/m.bin"}}


@pytest.mark.parametrize(("stop", "interval"), [(signal.SIGTERM, 300), (signal.SIGKILL, 0)])
def test_a_killed_job_goes_on_to_the_same_vectors(shards, stop, interval, monkeypatch):
    command = [sys.executable, "-c", STOPPED_JOB, str(int(stop)), str(interval)]
    assert subprocess.run(command, input=json.dumps(call_of(shards)), text=True).returncode
    (state,) = Path("work/saved").glob("*/state.bin")
    assert not Path("results/m.bin").exists()
    (state.parent / "notes.txt").write_text("the user's")

    calls, whole = [], fast.update
    monkeypatch.setattr(fast, "update", lambda *given: calls.append(whole(*given)))
    uninterrupted, all_calls = trained(shards, model_of(epochs=4)), len(calls)
    job.run(Call.of(*call_of(shards, seed=2)), 1)  # other settings start afresh
    assert len(calls) == 2 * all_calls
    job.run(Call.of(*call_of(shards)), 1)
    assert len(calls) <= 3 * all_calls - 7
    assert np.array_equal(read_vectors(Path("results/m.bin")).matrix, uninterrupted.matrix)
    assert os.listdir(state.parent) == ["notes.txt"]
    assert not records.read(state)


def test_a_damaged_or_foreign_state_is_named_and_left_alone():
    folder, arrays = folder_of("recipe", ["output"]), {"a": np.arange(9.0)}
    save_state(folder, arrays)
    (path,) = folder.iterdir()
    good = path.read_bytes()
    faults = {
        good[:-9]: "checksum",
        good[:-9] + b"x" + good[-8:]: "checksum",
        good.replace(b"[9]", b"[8]"): "other sizes",
        good.replace(b'"version": 1', b'"version": 9'): "newer typetoken",
        b"my notes": "holds no saved state",
    }
    for content, message in faults.items():
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            restore_state(folder, arrays)
        assert path.read_bytes() == content


@pytest.mark.parametrize("deduplicate", [False, True])
def test_a_selection_of_everything_gives_the_corpus_model(shards, deduplicate):
    list_stretches([shard.sentences for shard in shards], Path("stretches"))
    merge_counts(shards, Path("counts"), deduplicate)
    corpus = Corpus(shards, Path("stretches"), Path("counts"), deduplicate=deduplicate)
    variants = {"all": Variant(kind="seed", number=0), "nothing": Variant(kind="share", size=1e-9)}
    for name, variant in variants.items():
        train_variant(corpus, Path(name), model_of(), variant, 1, 1, Path("saved"))
    expected = trained(shards, model_of(), deduplicate=deduplicate)
    assert np.array_equal(read_vectors(Path("all/0/vectors.bin")).matrix, expected.matrix)
    assert read_vectors(Path("nothing/0/vectors.bin")).words == []


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_warm_start_begins_at_the_given_vectors(shards, algorithm):
    start = Vectors(toy.WORDS, np.random.default_rng(0).normal(size=(len(toy.WORDS), 30)))
    start.write(Path("start"))
    model = model_of(algorithm, epochs=1)
    train(shards, Path("counts"), Path("warm"), model, 1, 1, start=Path("start"))
    first = first_values(read_vectors(Path("start")), model).of(toy.WORDS)
    warm, cold = read_vectors(Path("warm")), trained(shards, model)
    agreement = [(unit(m.of(toy.WORDS)) * unit(first)).sum(axis=1).mean() for m in (warm, cold)]
    assert agreement[0] > 0.7 > 0.2 > agreement[1]


@pytest.mark.parametrize(("engine", "buckets"), [("fast", 99999), ("fast", 500), ("library", 999)])
def test_unseen_words_are_built_as_the_trained_ones_are(shards, engine, buckets):
    write_text(shards, Path("text"), False)
    model = model_of(engine=engine, buckets=buckets, unseen=True, epochs=15)
    known = trained(shards if engine == "fast" else Path("text"), model)
    pairs = [Item(("katze", "katzen"), 1), Item(("schrank", "漢字"), 2)]
    Items("similarity", pairs, 2).write(Path("items"))
    subword_vectors(Path("subwords"), [Path("items")], Path("built"))
    built = read_vectors(Path("built"))
    assert built.of(["katze", "schrank"]) == pytest.approx(known.of(["katze", "schrank"]), abs=1e-5)
    assert known.words[np.argmax(unit(known.matrix) @ built.of(["katzen"])[0])] in TOPICS[0]
    assert built.of(["漢字"]).any() == (buckets < 1000)  # only by a collision


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"architecture": "cbow"}, "the fast engine cannot train 'cbow'. Write 'engine: library'."),
        ({"options": {"hs": 1}}, "the fast engine has no option 'hs', only alpha, "),
        ({"options": {"negative": 0}}, "'negative' must be from 1 to 1000, not 0"),
        ({"algorithm": "ppmi"}, "ppmi has no fast engine"),
        ({"algorithm": None, "path": "a.vec"}, "Remove 'engine'"),
        ({"engine": "quick"}, "engine: must be 'library' or 'fast'"),
        ({"epochs": "many"}, "epochs: must be a whole number above 0 or 'auto', not 'many'"),
    ],
)
def test_what_it_cannot_do_is_refused(keys, message):
    model = {"name": "m", "algorithm": "word2vec", "engine": "fast"} | keys
    with pytest.raises(InputError, match=re.escape(message)):
        check_models(validate({"corpus": [{"path": "a"}], "testsets": ["men"], "static": [model]}))


@pytest.mark.parametrize("engine", ["library", "fast"])
def test_automatic_epochs_follow_the_text_and_are_stated(shards, engine):
    model = model_of("word2vec", engine=engine, epochs="auto", dim=4, window=1)
    assert [epochs_of(model, words) for words in (0, 2e6, 2e10)] == [50, 35, 5]
    assert epochs_of(model_of("fasttext", epochs="auto"), 2e6) == 21
    write_text(shards[:1], Path("text"), False)
    text = shards[:1] if engine == "fast" else Path("text")
    fixed = trained(text, model.model_copy(update={"epochs": 50}))
    assert np.array_equal(trained(text, model).matrix, fixed.matrix)
    method = _static_method(model.model_dump(exclude_none=True), 2_000_000, lambda name: name)
    assert "for 35 epochs" in method
    assert ("fast engine with numba" if engine == "fast" else "(gensim)") in method


@pytest.mark.slow
@pytest.mark.studies
def test_a_study_with_the_fast_engine_writes_no_training_text(fresh):
    fresh.configure(
        static=[model_of(unseen=True, threads=1, epochs="auto").model_dump(exclude_defaults=True)],
        derived=[{"name": "warm", "of": ["m"], "start": "m"}],
        encoders=[],
        grid="none",
        deduplicate=True,
        curves={"sizes": [2500, 10**9]},
    )
    jobs = fresh.run().jobs
    assert {"train_with_subwords", "train", "train_variant", "unseen_vectors"} <= jobs.keys()
    assert "training_text" not in jobs
    assert "for 50 epochs" in fresh.read("results/report.html")
