"""Encoders that mark their target, and weights in a pickle."""

import os
from pathlib import Path

import numpy as np
import pytest
import torch
import toy
import transformers
from safetensors.torch import load_file
from small_encoders import (
    CASES,
    our_states,
    saved,
    small_tokenizer,
)
from toy import card_of

from typetoken.core.errors import InputError
from typetoken.corpus.sampling.rewritten import isolate_words
from typetoken.embeddings.encoders.fetch import fetched
from typetoken.embeddings.states.choice import Choice
from typetoken.embeddings.states.extract import extract
from typetoken.embeddings.states.plan import plan_extraction
from typetoken.embeddings.states.store import WordStates, write_index
from typetoken.files.versioned_json import write_words


def test_a_marked_target_gets_the_mean_of_the_last_layer(tmp_path):
    tokenizer = small_tokenizer("xlm-roberta")
    tokenizer.add_tokens(["<t>", "</t>"], special_tokens=True)
    folder = saved(tmp_path, "xlm-roberta", tokenizer, max_position_embeddings=514)
    model = transformers.AutoModel.from_pretrained(folder).eval()
    ours = our_states(card_of(tmp_path, folder, "hash"), CASES)
    for (before, word, after), states in zip(CASES, ours, strict=True):
        parts = (before.strip(), "<t>", word, "</t>", after.strip())
        pieces = [piece for part in parts for piece in tokenizer.tokenize(part)][-126:]
        numbers = torch.tensor([tokenizer.convert_tokens_to_ids(["<s>", *pieces, "</s>"])])
        expected = model(numbers).last_hidden_state[0].mean(dim=0).detach().numpy()
        assert states == pytest.approx(np.tile(expected, (1, 3, 1)), abs=1e-4)


def test_a_marked_encoder_stores_one_plane_for_all_layers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tokenizer = small_tokenizer("xlm-roberta")
    tokenizer.add_tokens(["<t>", "</t>"], special_tokens=True)
    folder = saved(tmp_path, "xlm-roberta", tokenizer, max_position_embeddings=514)
    card, (sample, sentences, plan, index) = card_of(tmp_path, folder, "hash"), map(Path, "abcd")
    write_words(Path("words"), [word := CASES[0][1]])
    isolate_words(sample, sentences, 1, Path("words"))
    choice, described = Choice(precisions=["float32"]), Path("card.json")
    (request,) = plan_extraction(sample, [sentences], described, plan, "auto", [], {}, 1, choice)
    extract(request, described, Path("receipt"), "cpu", torch.get_num_threads())
    data, _ = write_index(sample, plan, index, Path("summary"))
    assert data.stat().st_size == 4 * card.width
    (expected,) = our_states(card, [("", word, "")])
    assert WordStates(index)(word)[0] == pytest.approx(expected, abs=1e-5)


def test_xl_lexeme_without_its_marks_is_refused(tmp_path):
    folder = saved(tmp_path, "xlm-roberta", small_tokenizer("xlm-roberta"))
    with pytest.raises(InputError, match="its tokenizer lacks these marks"):
        card_of(tmp_path, Path(folder).rename(tmp_path / "xl-lexeme"), "hash")


def pickled(folder, change=dict):
    toy.save_encoder(folder)
    torch.save(change(load_file(folder / "model.safetensors")), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    return str(folder)


def test_a_pickle_is_read_only_if_that_is_allowed(tmp_path, toy_card):
    folder, cases = pickled(tmp_path / "model"), [("bade ", "baba", " fifi.")]
    with pytest.raises(InputError, match="set 'allow_pickle: true'"):
        fetched(folder, None, "hash", False)
    (states,) = our_states(fetched(folder, None, "hash", True), cases)
    assert states == pytest.approx(our_states(toy_card, cases)[0])


def test_code_in_a_pickle_is_not_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    folder = pickled(tmp_path / "model", lambda weights: weights | {"trap": Trap()})
    with pytest.raises(InputError, match="cannot be loaded"):
        our_states(fetched(folder, None, "hash", True), [("", "baba", "")])
    assert not (tmp_path / "ran").exists()
