"""A word's states against those picked by hand from a plain call, for each family."""

import json

import h5py
import numpy as np
import pytest
import torch
import toy
import transformers
from small_encoders import (
    CASES,
    CPU,
    DEVICES,
    assert_equal_to_plain_calls,
    our_states,
    small_tokenizer,
)
from toy import card_of, shared

from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.elmo import ElmoForward, ElmoWords

REAL = [
    "google-bert/bert-base-multilingual-cased", "distilbert/distilbert-base-german-cased",
    "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base", "openai-community/gpt2",
]  # fmt: skip


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "family", ["bert", "distilbert", "roberta", "xlm-roberta", "xlnet", "gpt2"]
)
def test_small_random_models(family, device, tmp_path):
    tokenizer = small_tokenizer(family)
    sizes = {
        "hidden_size": 16,
        "num_hidden_layers": 3,
        "num_attention_heads": 2,
        "max_position_embeddings": 514,
    }
    if family == "xlnet":
        sizes = {"d_model": 16, "n_layer": 3, "n_head": 2, "d_inner": 32}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(tokenizer), initializer_range=0.3, **sizes
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    assert_equal_to_plain_calls(card_of(tmp_path, tmp_path / "model", "hash"), device)


@pytest.mark.slow
@pytest.mark.encoders
@pytest.mark.parametrize("name", REAL)
def test_real_weights(name, tmp_path):
    assert_equal_to_plain_calls(card_of(tmp_path, name, ""))


def test_pickled_weights_are_not_loaded_unasked(tmp_path):
    toy.save_encoder(tmp_path / "model")
    (tmp_path / "model/model.safetensors").rename(tmp_path / "model/pytorch_model.bin")
    with pytest.raises(InputError, match="set 'allow_pickle: true'"):
        card_of(tmp_path, tmp_path / "model", "hash")


def test_a_models_own_code_is_never_run(tmp_path):
    toy.save_encoder(tmp_path / "model")
    config = json.loads((tmp_path / "model/config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (tmp_path / "model/config.json").write_text(json.dumps(config))
    (tmp_path / "model/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="cannot be loaded"):
        our_states(card_of(tmp_path, tmp_path / "model", "hash"), CASES)
    assert not (tmp_path / "ran").exists()


def test_elmo_matches_its_published_outputs(tmp_path):
    """They are the top layer of three streams of ten sentences, with the state carried on.

    So a stream is one input: in its order for the forward half, and in reverse for the backward.
    """
    folder, words = shared("data/elmo"), ElmoWords()
    elmo = ElmoForward(card_of(tmp_path, folder, "hash"), words, CPU)
    for stream, texts in enumerate(json.loads((folder / "sentences.json").read_bytes())):
        sentences = [[0, *map(words.number, text.split()), 1] for text in texts]
        with h5py.File(folder / f"lm_embeddings_{stream}.hdf5") as file:
            published = [file[str(step)][...] for step in range(len(texts))]
        for half, order in enumerate([slice(None), slice(None, None, -1)]):
            pieces = torch.tensor([number for sentence in sentences[order] for number in sentence])
            *_, top = elmo.states(pieces, [len(pieces)], torch.nonzero(pieces > 1)[:, 0], 2)
            expected = np.concatenate([sentence[half] for sentence in published[order]])
            np.testing.assert_allclose(top.chunk(2, dim=1)[half].numpy(), expected, atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_elmo_in_the_workflows_path_starts_each_sentence_afresh(tmp_path, device):
    folder = shared("data/elmo")
    sentence = json.loads((folder / "sentences.json").read_bytes())[1][0]
    before, word, after = sentence.partition(sentence.split()[3])
    with h5py.File(folder / "lm_embeddings_1.hdf5") as file:
        expected = np.concatenate(file["0"][:, 3], axis=-1)
    actual = our_states(card_of(tmp_path, folder, "hash"), [*CASES, (before, word, after)], device)
    assert [states.shape for states in actual] == [(1, 3, 32)] * 5
    np.testing.assert_allclose(actual[-1][0, -1], expected, atol=1e-4)
