"""The exchange of spellings, and what each kind of model makes of it."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import simulated
import toy
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from toy import WORDS

from typetoken.config.schema import StaticModel
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import merge_counts
from typetoken.corpus.disguise import Disguise
from typetoken.corpus.sampling.rewritten import in_disguise
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.derived.a_la_carte import a_la_carte_vectors
from typetoken.embeddings.static.training import train, train_disguised, write_text
from typetoken.evaluation.disguise.choose import draw_items, exchange_spellings
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.files.vectors import read_vectors


def linked(pairs):
    together = defaultdict(set)
    for a, b in pairs:
        together[a].add(b)
        together[b].add(a)
    return together


@given(seed=st.integers(0, 10**6))
def test_no_word_keeps_its_spelling_or_gets_a_partners_and_classes_stay(seed):
    random = np.random.default_rng(seed)
    together = linked(random.choice(WORDS, 2, False).tolist() for _ in range(100))
    classes = {word: word < "g" for word in WORDS}
    spellings = exchange_spellings(classes, together, seed)
    assert sorted(spellings) == sorted(spellings.values()) == sorted(WORDS)
    for word, spelling in spellings.items():
        assert spelling not in {word, *together[word]}
        assert classes[spelling] == classes[word]


def test_a_class_of_one_joins_another_and_an_impossible_exchange_is_none():
    assert exchange_spellings({"a": 1, "b": 2, "c": 2}, linked([]), 1).keys() == {"a", "b", "c"}
    assert exchange_spellings(dict.fromkeys("abc", 1), linked(["ab", "bc", "ac"]), 1) == {}


def test_the_sample_ignores_ratings_and_keeps_relations_large_enough():
    pairs = [Item((f"a{n}", f"b{n}"), float(n)) for n in range(99)]
    first, second = (
        draw_items(Items("similarity", own, 99), 20, 1)
        for own in (pairs, [p._replace(label=-p.label) for p in pairs[::-1]])
    )
    assert len(first) == 20
    assert [item.words for item in first] == [item.words for item in second]
    many = simulated.relations([f"w{n}" for n in range(1200)], list(map(str, range(20))), 30)
    assert (
        np.unique([item.label for item in draw_items(many, 50, 1)], return_counts=True)[1].tolist()
        == [10] * 5
    )


def test_an_encoder_sees_no_form_of_the_word_but_the_rest_in_modern_spelling():
    row = {
        "text": "Freyheit, theure Freiheiten!",
        "words": [7, 3, 7],
        "starts": [0, 10, 17],
        "lengths": [8, 6, 10],
        "edits": [
            {"start": 0, "length": 8, "text": "Freiheit"},
            {"start": 10, "length": 6, "text": "teure"},
        ],
    }
    assert in_disguise(row, 17, "Freiheit", "gnädige_Frau") == (
        "gnädige Frau, teure gnädige Frau!",
        20,
    )
    plain = {"text": "Hund und Hunde, Hund", "words": [0, 1, 2, 0], "starts": [0, 5, 9, 16]}
    assert in_disguise(plain, 0, "Hund", "Ei") == ("Ei und Hunde, Ei", 0)


@pytest.fixture
def corpora(tmp_path, monkeypatch, punkt):
    """A text, and the same with its words really renamed."""
    monkeypatch.chdir(tmp_path)
    disguise = Disguise(spellings=exchange_spellings(dict.fromkeys(WORDS, 0), linked([]), 1))
    disguise.write(Path("disguise"))
    lines = [line.rstrip(".").split() for line in toy.sentences(1500, 1).splitlines()]
    splitter, shards = SentenceSplitter(read_parameters(punkt, "german")), {}
    for name, own in (("true", lines), ("renamed", map(disguise.written, lines))):
        shards[name] = [Shard(Path(f"{name}.sentences"), Path(f"{name}.types"))]
        write_shard(toy.passages(map(" ".join, own)), splitter, *shards[name][0])
        merge_counts(shards[name], Path(f"{name}.counts"), False)
        write_text(shards[name], Path(f"{name}.txt"), False)
    return disguise, shards


@pytest.mark.parametrize(
    ("algorithm", "engine"),
    [("word2vec", "library"), ("fasttext", "fast"), ("fasttext", "library")],
)
def test_the_disguised_score_is_that_of_a_really_renamed_corpus(corpora, algorithm, engine):
    disguise, shards = corpora
    rows = [line.split("\t") for line in toy.ratings(400, 2).splitlines()[1:]]
    items = Items("relatedness", [Item((a, b), float(rating)) for a, b, rating in rows], 400)
    options = {"t": 1} if algorithm == "fasttext" else {"sample": 0}
    model = StaticModel(
        name="m", algorithm=algorithm, engine=engine, dim=16, epochs=3, buckets=999, options=options
    )

    def made_from(name, seed):
        text = shards[name] if model.engine == "fast" else Path(f"{name}.txt")
        train(text, Path(f"{name}.counts"), Path("out"), model, seed, 1)
        return read_vectors(Path("out"))

    if algorithm == "word2vec":  # its disguised score is its plain one
        really = [items.scored(disguise.unmasked(made_from("renamed", n)), 1) for n in range(6)]
        plain = np.mean([items.scored(made_from("true", n), 1) for n in range(6, 9)])
        assert 0.3 < min(really) < plain < max(really)
    else:
        expected = disguise.unmasked(made_from("renamed", 1))
        files = Path("true.counts"), Path("disguise"), {}, Path("out")
        train_disguised(shards["true"], *files, model, [], 1, 1, False)
        assert np.array_equal(read_vectors(Path("out")).of(WORDS), expected.of(WORDS))


def test_a_word_placed_by_its_neighbours_owes_nothing_to_hidden_spellings():
    random = np.random.default_rng(0)
    counts = random.poisson(np.kron(5 * np.eye(8) + 0.5, np.ones((8, 8))))
    counts, known = (
        sparse.csr_array(counts + counts.T, dtype=float),
        simulated.truth(64, 12, random),
    )
    hidden, changed = set(known.words[::3]), known.matrix.copy()
    changed[::3] = random.normal(size=changed[::3].shape)

    def of(matrix, hidden):
        return a_la_carte_vectors(counts, known.words, Vectors(known.words, matrix), hidden).matrix

    found = of(known.matrix, hidden)
    assert np.array_equal(found, of(changed, hidden))
    assert not np.allclose(of(known.matrix, ()), of(changed, ()), atol=0.1)
    nearest = (found @ found.T - 2 * np.eye(64)).argmax(axis=1)
    assert np.mean(nearest // 8 == np.arange(64) // 8) > 0.9
