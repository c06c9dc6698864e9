"""What an encoder reads at a mask, and what the answer makes of it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import simulated
import small_encoders
import toy

from typetoken.core.outline import ModelInfo
from typetoken.corpus.disguise import MASK, Disguise
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.sampling.rewritten import mask_contexts
from typetoken.corpus.sampling.sample import sample_shards
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.encoders.align import Aligner, Span, SubwordSplitter, Window
from typetoken.embeddings.encoders.elmo import ElmoWords
from typetoken.embeddings.states.store import PartWriter, Store, write_index
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.disguise.caution import most_faithful
from typetoken.evaluation.disguise.score import score_disguised
from typetoken.files.arrow import read_table
from typetoken.files.vectors import index_vectors
from typetoken.files.versioned_json import read_stored, write_stored, write_words
from typetoken.report import answer, methods

SENTENCE = f"Tee und {MASK * 4} und {MASK * 4}"


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta"])
def test_a_mask_is_read_as_the_tokenizer_reads_its_own(family):
    tokenizer = small_encoders.small_tokenizer(family)
    (window,) = Aligner(SubwordSplitter(tokenizer)).windows([(SENTENCE, [Span(7, 8, 12)])])
    mask = tokenizer.mask_token
    expected = small_encoders.small_tokenizer(family)(f"Tee und{mask} und{mask}")["input_ids"]
    assert window.pieces == expected
    first = expected.index(tokenizer.mask_token_id)
    assert window.targets == [Span(7, first, first + 1)]


def test_an_encoder_without_a_mask_token_reads_nothing():
    gpt2, bert = map(small_encoders.small_tokenizer, ("gpt2", "bert"))
    untrained = SubwordSplitter(bert, trained_pieces=bert.mask_token_id)
    for splitter in (SubwordSplitter(gpt2), ElmoWords(), untrained):
        windows = Aligner(splitter).windows([(SENTENCE, [Span(7, 8, 12)])])
        assert windows == [Window([], [Span(7, 0, 0)])]


def test_the_word_is_masked_wherever_it_stands_in_its_sentences(tmp_path, punkt):
    shard = Shard(tmp_path / "sentences", tmp_path / "types")
    splitter = SentenceSplitter(read_parameters(punkt, "german"))
    write_shard(toy.passages(["Ein Hund jagt Katzen und einen Hund."]), splitter, *shard)
    words, plain, disguise, sample, texts = (tmp_path / name for name in "abcde")
    write_words(words, ["Hund", "Katzen", "jagt"])
    sample_shards(shards=[shard], words=words, sample=plain, contexts=1, seed=1)
    Disguise(spellings={"Hund": "Katzen", "Katzen": "Hund"}).write(disguise)
    mask_contexts([shard], plain, disguise, sample, texts)
    masked, written = Sample.read(sample), read_table(texts, "sentences")["text"].to_pylist()
    assert dict(zip(masked.words, (text.replace(MASK, "_") for text in written), strict=True)) == {
        "Hund": "Ein ____ jagt Katzen und einen ____.",
        "Katzen": "Ein Hund jagt ______ und einen Hund.",
    }
    for text, start, length in zip(written, masked.starts, masked.lengths, strict=True):
        assert text[start : start + length] == MASK * length


def index_of(vectors, has_mask):
    """An index with one state for each word. As in a real encoder, all have much in common."""
    count, width = vectors.matrix.shape
    sample = Sample(
        vectors.words, np.arange(count + 1, dtype=np.int32), np.arange(count, dtype=np.uint64),
        np.zeros(count, np.int32),
    )  # fmt: skip
    store = Store(key="k", precision="float32", planes=["layer1"], depth=1, width=width)
    rows = (vectors.matrix + np.float32(20))[: count * has_mask].view(np.uint8)
    with PartWriter(store, {}) as writer:
        writer.add(
            [(int(id_), int(has_mask)) for id_ in sample.ids],
            rows if has_mask else np.empty((0, 0), np.uint8),
        )
    sample.write(Path("sample"))
    write_stored(Path("plan"), {"store": store.model_dump()})
    write_index(Path("sample"), Path("plan"), Path("index"), Path("summary"))
    return Path("index")


@pytest.fixture
def scored(tmp_path, monkeypatch, has_mask):
    """An encoder that knows nothing in disguise and all at a mask, beside a fair static model."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    truth = simulated.truth(300, 8, random)
    items = simulated.rated(truth, 200, random)
    items.write(Path("items"))
    Disguise(spellings=dict(zip(truth.words, truth.words[::-1], strict=True))).write(Path("swap"))
    for name, noise in {"counts": 0.7, "bert": 0.2, "misled": 100}.items():
        simulated.blurred(truth, noise, random).write(Path(name))
        index_vectors(Path(name), Path(f"{name}.offsets"))
    bert = ModelInfo(name="bert", algorithm="distilled", encoder="e")
    plain = {name: Path(name) for name in ("counts", "bert")}
    offsets = {name: Path(f"{name}.offsets") for name in plain}
    score_disguised(
        {"t": Path("items")}, Path("swap"), plain, offsets,
        plain | {"bert": Path("misled")}, {"bert": Path("bert")}, {"e": index_of(truth, has_mask)},
        Path("out"), simulated.outline(["counts", bert], {"t": items}),
    )  # fmt: skip
    names = {"two_answers": "answers", "faithfulness_means": "means", "faithfulness": "scores"}
    stored = read_stored(Path("out"))
    return Findings({name: pd.DataFrame(stored[key]) for name, key in names.items()})


@pytest.mark.parametrize("has_mask", [True])
def test_an_encoder_can_win_at_a_mask_but_only_vectors_that_exist_are_advised(scored, tmp_path):
    bert = scored["faithfulness_means"].set_index("model").loc["bert"]
    assert bert["disguised_low"] < 0 < 0.95 < bert["masked"]
    (card,) = answer.two_answers(scored)
    assert (card.use, card.sure) == ("e at a mask", "clear")
    assert "so take counts" in card.advice
    scored["two_answers"].to_csv(tmp_path / "two_answers.tsv", sep="\t")
    assert most_faithful(tmp_path) == "counts"


@pytest.mark.parametrize("has_mask", [False])
def test_the_card_and_the_methods_say_when_there_is_no_mask_token(scored):
    assert scored["faithfulness_means"]["masked"].isna().all()
    (card,) = answer.two_answers(scored)
    assert card.use == "counts"
    assert "its encoder has no mask token" in card.text
    assert "no masked score for bert" in " ".join(methods._disguise(scored))


@pytest.mark.parametrize(
    ("items", "low", "model"), [(30, 0.1, "m"), (5, 0.1, None), (30, -0.1, None)]
)
def test_a_table_of_0_3_0_gives_the_model_that_would_be_advised(tmp_path, items, low, model):
    assert most_faithful(tmp_path) is None
    row = {"question": "corpus", "best": "m", "items": items, "low": low, "chance": 0}
    pd.DataFrame([row]).to_csv(tmp_path / "two_answers.tsv", sep="\t")
    assert most_faithful(tmp_path) == model
