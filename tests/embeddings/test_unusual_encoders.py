"""An encoder that would read text wrongly is loaded rightly or refused."""

import json

import pytest
import toy
from small_encoders import (
    CASES,
    assert_equal_to_plain_calls,
    our_states,
    saved,
    small_tokenizer,
)
from toy import card_of

from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.fetch import is_fetched
from typetoken.embeddings.encoders.transformer import load_tokenizer
from typetoken.files.versioned_json import write_stored


def test_a_bert_with_another_familys_tokenizer(tmp_path):
    card = card_of(tmp_path, saved(tmp_path, "bert", small_tokenizer("xlm-roberta")), "hash")
    assert_equal_to_plain_calls(card)
    write_stored(tmp_path / "old", card.model_dump(exclude={"reader"}))
    assert not is_fetched(tmp_path / "old", card.model, None, "hash")  # 0.2.0's states are wrong


def test_a_cased_bert_with_only_its_tokenizer_json(tmp_path):
    folder = saved(tmp_path, "bert", small_tokenizer("bert"))
    (folder / "tokenizer_config.json").unlink()
    assert load_tokenizer(card_of(tmp_path, folder, "hash")).tokenize("Er") == ["E", "##r"]


def test_a_model_that_reads_its_padding(tmp_path):
    folder = saved(tmp_path, "convbert", small_tokenizer("bert"), embedding_size=16)
    assert_equal_to_plain_calls(card_of(tmp_path, folder, "hash"))


def test_an_xmod_that_knows_its_language(tmp_path):
    folder = saved(
        tmp_path,
        "xmod",
        small_tokenizer("xlm-roberta"),
        default_language="en_XX",
        max_position_embeddings=514,
    )
    assert_equal_to_plain_calls(card_of(tmp_path, folder, "hash"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "t5", "is_encoder_decoder": True}, "with a decoder"),
        ({"model_type": "bart", "decoder_layers": 2}, "with a decoder"),
        ({"model_type": "xmod"}, "must be told its language"),
        (None, "has no tokenizer of word pieces"),  # as with CANINE
        ("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na", "has 6 pieces, but its weights are for 65"),
        ("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *map(str, range(99))]), "has 103 pieces"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_rightly_is_refused(tmp_path, change, message):
    toy.save_encoder(tmp_path / "model")
    config, vocabulary = tmp_path / "model/config.json", tmp_path / "model/vocab.txt"
    if isinstance(change, dict):
        config.write_text(json.dumps(json.loads(config.read_text()) | change))
    elif change:
        vocabulary.write_text(change)
    else:
        vocabulary.unlink()
    with pytest.raises(InputError, match=message):
        our_states(card_of(tmp_path, tmp_path / "model", "hash"), CASES)


@pytest.mark.slow
@pytest.mark.encoders
def test_the_multilingual_minilm(tmp_path):
    card = card_of(tmp_path, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "")
    assert "".join(load_tokenizer(card).tokenize("Die Bären schlafen")) == "▁Die▁Bären▁schlafen"
    assert_equal_to_plain_calls(card)
