import gzip
import json
import pickle
from pathlib import Path

import fasttext
import msgpack
import numpy as np
import pytest
import toy
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

from typetoken.config.schema import StaticModel
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.embeddings.static.pretrained import import_vectors
from typetoken.plan.study import imported_files
from typetoken.sources.locate import Locator


@pytest.fixture
def imported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content, name="v.bin", text=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        import_vectors(tmp_path / name, tmp_path / "out", text)
        return KeyedVectors.load_word2vec_format(tmp_path / "out", binary=True)

    return load


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("binary", "header"), [(True, True), (False, True), (False, False)])
def test_equals_what_gensim_loads_whatever_the_name(imported, tmp_path, binary, header, pack):
    saved = KeyedVectors(5)
    saved.add_vectors(
        ["1984", "=Summe", "Löwe", "a\u00a0b", "nan"], np.random.default_rng(0).normal(size=(5, 5))
    )
    saved.save_word2vec_format(str(tmp_path / "peer"), binary=binary, write_header=header)
    expected = KeyedVectors.load_word2vec_format(
        tmp_path / "peer", binary=binary, no_header=not header
    )
    result = imported(pack((tmp_path / "peer").read_bytes()), "v.txt" if binary else "v.bin")
    assert result.index_to_key == expected.index_to_key
    assert np.array_equal(result.vectors, expected.vectors)


def test_a_key_cut_inside_a_letter_and_another_code_page(imported):
    assert imported(b"T\xc3\xbcr 1 2\nB\xc3 3 4\n").index_to_key == ["Tür", "B\ufffd"]
    assert imported("Grüße 1 2\nTür 3 4\n".encode("cp1252")).index_to_key == ["Grüße", "Tür"]


def test_an_old_fasttext_model_is_named(imported):
    with pytest.raises(InputError, match="fastText model in an old layout"):
        imported(np.array([100, 5, 5, 5, 5, 1, 2, 2, 2_000_000, 3, 6, 100], "<i4").tobytes())


def test_equals_what_fasttext_loads(imported, tmp_path):
    (tmp_path / "text").write_text(toy.sentences(300, 0), encoding="utf-8")
    model = fasttext.train_unsupervised(
        str(tmp_path / "text"), dim=6, bucket=99, thread=1, verbose=0
    )
    model.save_model(str(tmp_path / "peer"))
    result = imported(content := (tmp_path / "peer").read_bytes())
    assert result.index_to_key == model.words
    expected = load_facebook_vectors(str(tmp_path / "peer"))  # at their true lengths
    words = [word for word in model.words if word != "</s>"]
    assert result[words] == pytest.approx(expected[words], abs=1e-6)
    with pytest.raises(InputError, match="no whole fastText model"):
        imported(content[:-500])


@pytest.mark.parametrize("header", ["", "3 2\r\n"])
def test_a_key_with_a_space_shifts_no_values(imported, header):
    result = imported(f"{header}Tu\u0308r 1 2 \r\nNew York 3 4\r\nApollo 11 5 6\r\n")
    assert result.index_to_key == ["Tür", "New_York", "Apollo_11"]
    assert result.vectors.tolist() == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 2\na 1 2\nb 3 4\n", "has 2 vectors but declares 3"),
        (b"2 2\na " + np.ones(2, "<f4").tobytes() + b"\nb \0\0", "has 1 vectors but declares 2"),
        ("a 1 2\nb nan 4\n", "the vector of 'b' holds nan"),
        ("3 2\na 1 2\nb 3\nc 5 6\n", "line 3: expected a word and 2 numbers"),
        ("3 2\na 1 2\nb 0.3 4 5\nc 5 6\n", "line 3: expected a word and 2 numbers"),
        ("Kein Vektor.\n", "line 1: expected a word"),
        ("", "holds no vectors"),
        (pickle.dumps({}), "is a pickle"),
    ],
)
def test_broken_files_are_named(imported, content, message):
    with pytest.raises(InputError, match=message):
        imported(content)


def test_keys_are_spelled_as_the_corpus_is(imported):
    result = imported("Haus 1 2\nWaſſer 3 4\nhaus 5 6\n", text=TextSettings(lowercase=True))
    assert (result.index_to_key, result.vectors.tolist()) == (["haus", "wasser"], [[1, 2], [3, 4]])


def test_a_spacy_folder_gives_each_word_its_row(tmp_path):
    # The keys are those that spaCy's documentation gives for these strings.
    keys = {"coffee": 3197928453018144401, "apple": 8566208034543834098, "I": 4690420944186131903}
    vocab = tmp_path / "model/en-3.8.0/vocab"
    vocab.mkdir(parents=True)
    with (vocab / "vectors").open("wb") as file:
        np.save(file, np.array([[1, 2], [3, 4]], np.float32))
    (vocab / "key2row").write_bytes(msgpack.packb(dict(zip(keys.values(), [1, 0, 1], strict=True))))
    (vocab / "strings.json").write_text(json.dumps([*keys, "without a vector"]))
    source, *_ = imported_files(StaticModel(name="m", path=str(tmp_path / "model")), Locator())
    import_vectors(Path(source), tmp_path / "out")
    result = KeyedVectors.load_word2vec_format(tmp_path / "out", binary=True)
    assert {word: result[word].tolist() for word in result.index_to_key} == {
        "apple": [1, 2], "I": [3, 4], "coffee": [3, 4],
    }  # fmt: skip
    (vocab / "key2row").write_bytes(msgpack.packb({}))
    with pytest.raises(InputError, match="lists no word vectors"):
        import_vectors(Path(source), tmp_path / "out")
