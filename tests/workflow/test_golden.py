"""What users have stored stays valid only while the same version writes the same output.

If an output is meant to change, raise its version and run with TYPETOKEN_GOLDEN=write.
"""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import toy
from safetensors.numpy import load_file, save_file
from termed import Termed

from typetoken.config.schema import StaticModel
from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.cells import state_names
from typetoken.corpus.counts import merge_counts
from typetoken.corpus.sampling.sample import sampled
from typetoken.corpus.shards import Shard, read_sentences, read_types
from typetoken.corpus.tokens.tokenise import tokenise
from typetoken.embeddings.encoders.align import Span
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import FAMILIES
from typetoken.embeddings.states.choice import Choice, store_for
from typetoken.embeddings.static.training import train, write_text
from typetoken.files.vectors import read_vectors
from typetoken.plan.steps import STEPS

GOLDEN = Path(__file__).with_name("golden.json")
TEXT = """Dr. Müller sagte: »Das Waſſer iſt z. B. am 3. Mai 4,5 Grad kalt!« Geht's? O nein...
Der Nord-Süd-Weg (vgl. S. 12) kostet 3.000 Euro, d. h. zu viel; l'homme schläft.
"""


def assert_unchanged(name, version, output, tolerance=0):
    stored, version = json.loads(GOLDEN.read_text(encoding="utf-8")), str(version)
    if os.environ.get("TYPETOKEN_GOLDEN") == "write" and version not in stored.get(name, {}):
        stored[name] = {version: output}
        lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in stored.items())
        GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    assert version in stored[name], "the version is new: run with TYPETOKEN_GOLDEN=write"
    expected = stored[name][version]
    expected = pytest.approx(expected, abs=tolerance) if tolerance else expected
    assert output == expected, "the output changed: raise the version"


def shard_of(text, folder, punkt, **options):
    (folder / "raw.txt").write_text(text, encoding="utf-8")
    sentences, counts = folder / "sentences", folder / "types"
    tokenise(
        folder / "raw.txt", [], punkt, sentences, counts, Reading(), None, TextSettings(**options)
    )
    return Shard(sentences, counts)


@pytest.fixture(scope="module")
def shard(tmp_path_factory, punkt):
    return shard_of(toy.sentences(1500, 0), tmp_path_factory.mktemp("golden"), punkt)


@pytest.mark.parametrize("tokens", ["words", "nltk"])
def test_tokens(tmp_path, punkt, tokens):
    sentences, counts = shard_of(TEXT, tmp_path, punkt, tokens=tokens)
    types = read_types(counts).to_pylist()
    output = [
        [row["text"], row["hash"], " ".join(types[n] for n in row["words"]), row["starts"]]
        for batch in read_sentences(sentences)
        for row in batch.to_pylist()
    ]
    assert_unchanged(f"tokens: {tokens}", STEPS["tokenise"].version, output)


def test_terms(tmp_path, punkt):
    corpus = Termed(
        tmp_path,
        punkt,
        [*TEXT.splitlines(), "Die Thaten giengen bey."],
        spelling="modern",
        lemmas=True,
    )
    assert_unchanged("terms", STEPS["choose_terms"].version, " ".join(corpus.counts))
    hashes = [
        h for batch in read_sentences(corpus.shard.sentences) for h in batch["hash"].to_pylist()
    ]
    assert_unchanged("sentences of terms", STEPS["apply_terms"].version, hashes)


def test_the_sampling_order_and_the_occurrences_ids(shard):
    sample = sampled([shard], ["baba", "nülö"], 4, 1)
    order = np.transpose([sample.hashes.astype(object), sample.starts]).tolist()
    assert_unchanged("sample", STEPS["sample_contexts"].version, order)
    # Every store knows its states by these, so a change would need new versions of all families.
    assert_unchanged("occurrence ids", "1", sample.ids.tolist())


@pytest.mark.parametrize("algorithm", ["word2vec", "fasttext", "ppmi"])
def test_trained_vectors(shard, tmp_path, algorithm):
    text, counts, vectors = (tmp_path / name for name in ("text", "counts", "vectors"))
    write_text([shard], text, False)
    merge_counts([shard], counts, False)
    model = StaticModel(
        name="m", algorithm=algorithm, engine="library", epochs=5, dim=6, buckets=100
    )
    train(text, counts, vectors, model, 1, 1)
    output = read_vectors(vectors).of(["baba", "nülö"]).astype(float).round(5).ravel().tolist()
    assert_unchanged(algorithm, STEPS["train"].version, output, 2e-3)


@pytest.mark.parametrize("algorithm", ["word2vec", "fasttext"])
def test_vectors_of_the_fast_engine(shard, tmp_path, algorithm):
    counts, vectors = tmp_path / "counts", tmp_path / "vectors"
    merge_counts([shard], counts, False)
    model = StaticModel(name="m", algorithm=algorithm, engine="fast", dim=6, epochs="auto")
    train([shard], counts, vectors, model, 1, 1)
    output = read_vectors(vectors).of(["baba", "nülö"]).astype(float).round(5).ravel().tolist()
    assert_unchanged(f"fast {algorithm}", STEPS["train"].version, output, 2e-3)


def test_states_and_the_key_of_their_store(tmp_path):
    toy.save_encoder(tmp_path)
    # NumPy's legacy stream is frozen, while transformers may draw its first values otherwise.
    random, weights = np.random.RandomState(0), load_file(tmp_path / "model.safetensors")
    weights = {k: random.normal(0, 0.3, weights[k].shape).astype("f4") for k in sorted(weights)}
    save_file(weights, tmp_path / "model.safetensors", {"format": "pt"})
    card, version = (
        toy.card_of(tmp_path, tmp_path, "golden"),
        FAMILIES["transformers"].forward_version,
    )
    forward = OccurrenceEncoder(card, state_names(card.depth), "float32", "cpu")
    (batch,) = forward.encode(forward.aligner.windows([("Bade gogo nünü.", [Span(0, 10, 14)])]))
    output = batch.wait().view(np.float32)[:, ::8].astype(float).round(5).ravel().tolist()
    assert_unchanged("states of bert", version, output, 1e-4)
    assert_unchanged(
        "key of bert", version, store_for(card, [], Choice(precisions=["float32"])).key
    )
