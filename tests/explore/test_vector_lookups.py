"""Finding words in vector files, with and without an index."""

import numpy as np
import pytest
from gensim.models import KeyedVectors

from typetoken.core.errors import DamagedFileError
from typetoken.core.vectors import Vectors
from typetoken.evaluation.scoring.evaluate import shared_candidates
from typetoken.explore import neighbours
from typetoken.files import vectors
from typetoken.files.vectors import VectorFile, index_vectors

WORDS = [f"wört{'e' * (number % 7)}{number}" for number in range(400)]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(vectors, "READ_BYTES", 500)
    monkeypatch.setattr(vectors, "INDEX_ROWS", 60)
    monkeypatch.setattr(neighbours, "BLOCK_VALUES", 200)


def model(path, words=WORDS, seed=0):
    matrix = np.random.default_rng(seed).normal(size=(len(words), 6)).astype(np.float32)
    matrix[:, 0] = np.frombuffer(b" \n \x3f", "<f4")  # numbers may hold any byte
    Vectors(words, matrix).write(path)
    return KeyedVectors.load_word2vec_format(path, binary=True)


def indexed(path):
    index_vectors(path, path.with_suffix(".arrow"))
    return VectorFile(path, path.with_suffix(".arrow"))


@pytest.mark.parametrize("opened", [VectorFile, indexed])
@pytest.mark.parametrize("line_feeds", [True, False])
def test_rows_equal_gensims(tmp_path, opened, line_feeds):
    peer = model(path := tmp_path / "m.bin")
    if not line_feeds:
        peer.save_word2vec_format(path, binary=True)
    file = opened(path)
    found = file.read([WORDS[399], "absent", *WORDS[50:150], WORDS[0], WORDS[0]])
    assert found.words == [WORDS[0], *WORDS[50:150], WORDS[399]]
    assert np.array_equal(found.matrix, peer[found.words])
    assert np.array_equal(file.read().matrix, peer.vectors)
    assert file.read(["absent"]).words == file.read([]).words == []


def test_an_index_spares_reading_the_model(tmp_path, monkeypatch):
    model(path := tmp_path / "m.bin")
    file, read, pread = indexed(path), [], vectors.os.pread
    monkeypatch.setattr(vectors.os, "pread", lambda *call: read.append(call[1]) or pread(*call))
    assert file.known(WORDS[::100]) == file.read(WORDS[::100]).words
    assert sum(read) == 4 * 6 * 4


def test_the_index_of_another_model_is_not_used(tmp_path):
    model(path := tmp_path / "m.bin")
    indexed(path)
    peer = model(path, WORDS[::-1], seed=1)
    for index in (path.with_suffix(".arrow"), tmp_path / "absent"):
        assert np.array_equal(VectorFile(path, index).read(WORDS[:1]).matrix, peer[WORDS[:1]])


def test_a_model_may_be_empty_but_not_cut_short(tmp_path):
    Vectors([], np.empty((0, 6))).write(path := tmp_path / "m.bin")
    assert indexed(path).read(WORDS).words == []
    model(path)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(DamagedFileError, match="fewer words"):
        indexed(path)


def test_neighbours_in_blocks_equal_gensims(tmp_path):
    peer, asked = model(path := tmp_path / "m.bin"), [WORDS[3], WORDS[350]]
    found = neighbours.nearest_in_file(indexed(path), [*asked, "absent"], ["none", *WORDS[:300]])
    assert list(found) == asked
    for word, near in found.items():
        names, cosines = zip(*peer.most_similar(word, restrict_vocab=300), strict=True)
        assert tuple(n.word for n in near) == names
        assert [n.cosine for n in near] == pytest.approx(cosines, abs=1e-6)


def test_candidates_are_shared_and_in_the_first_models_order(tmp_path):
    lists = {"a": WORDS[::-1], "b": WORDS[::6], "c": WORDS[::4]}
    for name, words in lists.items():
        model(tmp_path / name, words)
    assert shared_candidates([indexed(tmp_path / name) for name in lists]) == WORDS[::12][::-1]
