import logging
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
import toy

from typetoken.core import progress
from typetoken.core.errors import InputError
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.states import store as writer
from typetoken.embeddings.states.choice import Choice, store_for
from typetoken.embeddings.states.extract import encode_request
from typetoken.embeddings.states.on_demand import StoredEncoder
from typetoken.embeddings.states.plan import REQUEST
from typetoken.embeddings.states.store import Store, WordStates, write_index
from typetoken.files import arrow
from typetoken.files.versioned_json import read_stored, write_stored

STORE = Store(key="k", precision="float32", planes=["inputemb", "layer1"], depth=1, width=3)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sample_of(count):
    hashes = np.arange(count, dtype=np.uint64)
    return Sample(["Wort"], np.array([0, count], np.int32), hashes, np.zeros(count, np.int32))


def add(numbers):
    """Occurrence n has two pieces, filled with n."""
    writer.PART_BYTES = 500
    ids = sample_of(max(numbers) + 1).ids.tolist()
    with writer.PartWriter(STORE) as parts:
        for number in numbers:
            parts.add([(ids[number], 2)], np.full((2, 6), number, np.float32).view(np.uint8))


def read(folder, count):
    sample_of(count).write(folder / "sample")
    write_stored(folder / "plan", {"store": STORE.model_dump()})
    write_index(folder / "sample", folder / "plan", folder / "index", folder / "summary")
    return WordStates(folder / "index")("Wort")


def test_jobs_that_write_at_once_lose_nothing(tmp_path):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        pool.map(add, [range(150), range(100, 300)], chunksize=1)
    states, bounds = read(tmp_path, 300)
    assert bounds.tolist() == list(range(0, 601, 2))
    assert (states == np.arange(300).repeat(2)[:, None, None]).all()


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.states", lambda data: data[:-4]),
        ("*.states", lambda data: b"\xff" + data[1:]),
        ("*.arrow", lambda data: data[:-4]),
    ],
    ids=["states cut short", "a byte changed", "listing cut short"],
)
def test_damage_names_the_file(tmp_path, monkeypatch, pattern, damage):
    monkeypatch.setattr(writer, "PART_BYTES", writer.PART_BYTES)
    add(range(3))
    (file,) = STORE.folder.glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=f"{file} is damaged"):
        read(tmp_path, 3)


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(arrow, "FORMAT_VERSION", 99)
        sample_of(1).write(tmp_path / "sample")
    with pytest.raises(InputError, match="newer typetoken"):
        Sample.read(tmp_path / "sample")


def test_an_interrupted_extraction_encodes_only_the_rest(tmp_path, toy_card, monkeypatch, caplog):
    store = store_for(toy_card, [], Choice(precisions=["float32"]))
    lines = toy.sentences(300, 0).splitlines()
    columns = [lines, [[n] for n in range(300)], [[0]] * 300, [[4]] * 300]
    with arrow.table_writer(tmp_path / "request", "request", REQUEST) as request:
        request.write_batch(pa.record_batch(columns, schema=REQUEST))
    forward = OccurrenceEncoder(toy_card, store.planes, "float32", "auto")
    forward.batch_pieces, whole = 512, forward.encode

    def interrupted(windows):
        batches = whole(windows)
        yield next(batches)
        yield next(batches)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(forward, "encode", interrupted)
        encode_request(tmp_path / "request", forward, store)
    stored = len(store.contents().ids)
    assert 0 < stored < 300
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    caplog.set_level(logging.INFO, "typetoken")
    assert encode_request(tmp_path / "request", forward, store) == 300 - stored
    assert caplog.messages[-1].startswith(f"{300 - stored} of {300 - stored} sentences")
    assert store.contents().ids.tolist() == list(range(300))


def test_unknown_and_absent_words_have_no_states_and_are_counted(tmp_path):
    hashes, starts = np.array([1, 2], np.uint64), np.zeros(2, np.int32)
    sample = Sample(["Wort", "fehlt", "Ω"], np.array([0, 1, 1, 2], np.int32), hashes, starts)
    with writer.PartWriter(STORE) as parts:
        parts.add(list(zip(sample.ids.tolist(), [1, 0], strict=True)), np.zeros((1, 24), np.uint8))
    sample.write(tmp_path / "sample")
    write_stored(tmp_path / "plan", {"store": STORE.model_dump()})
    write_index(tmp_path / "sample", tmp_path / "plan", tmp_path / "index", tmp_path / "summary")
    assert WordStates(tmp_path / "index").words == ["Wort"]
    assert [read_stored(tmp_path / "summary")[key] for key in ("absent", "unknown")] == [1, 1]


def test_threads_that_ask_for_the_same_usages_at_once_store_them_once(toy_card, tmp_path):
    (tmp_path / "work").mkdir()
    encoder, ids = StoredEncoder(toy_card, "float32", "cpu", None), sample_of(3).ids
    both = threading.Barrier(2, timeout=60)

    def ask(_):
        both.wait()
        return encoder(ids, lambda places: [("baba bade.", 0, 4)] * len(places))

    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(ask, range(2))
    assert first.any() and (first == second).all()
    assert len(encoder.store.contents().entries) == 3
