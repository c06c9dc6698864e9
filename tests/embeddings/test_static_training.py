import fasttext
import numpy as np
import pytest
import toy
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors

from typetoken.config.schema import StaticModel
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors
from typetoken.corpus import counts as duplicates
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.static.training import train, write_text
from typetoken.files.arrow import write_table
from typetoken.files.vectors import read_vectors

ALGORITHMS = ["word2vec", "fasttext"]
LONG = " ".join(toy.WORDS * 190 + ["ende", "schluss"] * 300)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, punkt):
    folder = tmp_path_factory.mktemp("static")
    lines = [*toy.sentences(6000, 0).splitlines(), LONG, "...", "__label__x Quorx, __label__x!"]
    write_shard(
        toy.passages(lines),
        SentenceSplitter(read_parameters(punkt, "german")),
        folder / "s",
        folder / "c",
        TextSettings(tokens="nltk"),
    )
    write_text([Shard(folder / "s", folder / "c")], folder / "text", False)
    merge_counts([Shard(folder / "s", folder / "c")], folder / "counts", False)
    return folder


def trained(folder, algorithm, seed=1, **options):
    options = {"dim": 12, "min_count": 2, "buckets": 1000, "epochs": 15} | options
    model = StaticModel(name="m", algorithm=algorithm, engine="library", **options)
    train(folder / "text", folder / "counts", folder / "m.bin", model, seed, 1)
    return KeyedVectors.load_word2vec_format(folder / "m.bin", binary=True)


def test_the_text_has_every_word_in_lines_that_the_libraries_read_whole(folder):
    lines = [line.split() for line in (folder / "text").read_text(encoding="utf-8").splitlines()]
    assert 0 < min(map(len, lines)) <= max(map(len, lines)) <= 1000
    assert [word for line in lines[6000:-1] for word in line] == LONG.split()
    assert sum(map(len, lines)) == sum(read_counts(folder / "counts").values())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_training_learns_and_repeats_with_one_thread(folder, algorithm):
    vectors = trained(folder, algorithm)
    assert set(vectors.index_to_key) == {*toy.WORDS, "ende", "schluss", "__label__x"}
    assert vectors.most_similar("ende")[0][0] == "schluss"  # past word 12,000 of their sentence
    ours = read_vectors(folder / "m.bin", {"ende", "Quorx"})
    assert (ours.words, ours.matrix[0].tolist()) == (["ende"], vectors["ende"].tolist())
    assert np.array_equal(trained(folder, algorithm).vectors, vectors.vectors)
    assert not np.array_equal(trained(folder, algorithm, seed=2).vectors, vectors.vectors)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_too_high_a_min_count_is_named(folder, algorithm):
    with pytest.raises(InputError, match="no word occurs 1000000 times"):
        trained(folder, algorithm, min_count=10**6)


def test_nan_is_never_written(folder, monkeypatch):
    diverged = Vectors(["a"], np.full((1, 12), np.nan))
    monkeypatch.setattr("typetoken.embeddings.static.word2vec.train_word2vec", lambda *_: diverged)
    with pytest.raises(InputError, match="NaN"):
        trained(folder, "word2vec")


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [("word2vec", {"negative": 2, "sample": "1e-2"}), ("fasttext", {"neg": 2, "minn": 2})],
)
def test_cbow_and_options_give_what_the_library_gives(folder, algorithm, options):
    ours = trained(folder, algorithm, seed=0, architecture="cbow", options=options, epochs=1)
    if algorithm == "fasttext":
        theirs = fasttext.train_unsupervised(
            str(folder / "text"), model="cbow", dim=12, minCount=2, bucket=1000, epoch=1, thread=1,
            label=" ", verbose=0, **options,
        )  # fmt: skip
        theirs.save_model(str(folder / "theirs"))
        theirs = load_facebook_vectors(str(folder / "theirs"))  # at their true lengths
    else:
        model = Word2Vec(
            sg=0, vector_size=12, min_count=2, seed=0, workers=1, negative=2, sample=0.01
        )
        model.build_vocab_from_freq(counts := read_counts(folder / "counts", at_least=2))
        model.train(
            corpus_file=str(folder / "text"), total_words=sum(counts.values()) + 1, epochs=1
        )
        theirs = model.wv
    assert all(np.allclose(ours[word], theirs[word], 0, 1e-7) for word in toy.WORDS)


def test_ppmi_equals_the_dense_definition(folder):
    ours = trained(folder, "ppmi", dim=8, window=2)
    number, counts = ours.key_to_index, np.zeros((len(ours), len(ours)))
    for line in (folder / "text").read_text(encoding="utf-8").splitlines():
        known = [number[word] for word in line.split() if word in number]
        for gap, weight in ((1, 1), (2, 0.5)):
            np.add.at(counts, (known[gap:], known[:-gap]), weight)
    counts += counts.T
    contexts = counts.sum(axis=0) ** 0.75
    with np.errstate(divide="ignore"):
        pmi = np.log(counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum()))
    left, values, _ = np.linalg.svd(np.maximum(pmi, 0))
    expected = left[:, :8] * np.sqrt(values[:8])
    np.testing.assert_allclose(ours.vectors @ ours.vectors.T, expected @ expected.T, atol=1e-3)
    assert (ours.vectors.max(axis=0) > -ours.vectors.min(axis=0)).all()  # whatever LAPACK's signs


def test_a_repeated_sentence_can_count_once(tmp_path, punkt):
    splitter = SentenceSplitter(read_parameters(punkt, "german"))
    for n, lines in enumerate([["Ab da.", "Ab da.", "Da so."], ["So ab.", "Ab da."], ["Da so."]]):
        write_shard(toy.passages(lines), splitter, tmp_path / f"s{n}", tmp_path / f"c{n}")
    shards = [Shard(tmp_path / f"s{n}", tmp_path / f"c{n}") for n in range(3)]
    write_text(shards, tmp_path / "text", True)
    merge_counts(shards, tmp_path / "counts", True)
    assert (tmp_path / "text").read_text() == "Ab da\nDa so\nSo ab\n"
    assert read_counts(tmp_path / "counts") == dict.fromkeys(
        ["Ab", "da", "Da", "so", "So", "ab"], 1
    )


@pytest.mark.parametrize("at_once", [10**6, 50])
def test_repeats_are_found_across_runs_on_disk(tmp_path, monkeypatch, at_once):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(duplicates, "SENTENCES_AT_ONCE", at_once)
    random = np.random.default_rng(0)
    pool = np.array([0, 2**64 - 1, *random.integers(2**64, size=300, dtype="u8")], "u8")
    hashes = random.choice(pool, 999)
    shards = [Shard(tmp_path / f"s{n}", tmp_path) for n in range(27)]
    for shard, shard_hashes in zip(shards, np.split(hashes, 27), strict=True):
        write_table(shard.sentences, "sentences", {"hash": shard_hashes})
    expected = [hash_ not in hashes[:index] for index, hash_ in enumerate(hashes)]
    first = duplicates.first_occurrences(shards)
    for places in (slice(0, 999), slice(13, 512), slice(40, 40)):
        assert first[places].tolist() == expected[places]
    assert len(list(tmp_path.iterdir())) == 27


def test_each_epoch_sees_every_word(folder, monkeypatch):
    seen, whole = [], Word2Vec.train
    monkeypatch.setattr(
        Word2Vec, "train", lambda *given, **named: seen.append(whole(*given, **named))
    )
    trained(folder, "word2vec", epochs=2)
    assert seen[0][1] == 2 * len((folder / "text").read_text(encoding="utf-8").split())
