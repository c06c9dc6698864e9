"""Eight-bit products against plain transformers, on any processor and in any batch."""

import numpy as np
import pytest
import torch
import toy
from small_encoders import saved, small_tokenizer

from typetoken.config.encoders import Encoder
from typetoken.core.cells import state_names
from typetoken.core.errors import InputError
from typetoken.embeddings.encoders import int8
from typetoken.embeddings.encoders.devices import one_thread
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.choice import Choice, store_for
from typetoken.plan.devices import Devices

TOY = [(" ".join(toy.WORDS[n : 2 * n + 1]), 0, 4) for n in range(1, 30)]
GERMAN = [
    ("Das Eichhörnchen schläft.", 4, 16),
    ("Eichhörnchen, sagte sie, halten keinen Winterschlaf.", 0, 12),
    ("Auf der Bank am Ufer saß ein alter Mann.", 8, 12),
    ("Auf der Bank am Markt lag ihr ganzes Geld.", 8, 12),
]


def encoder(card, precision="int8"):
    return OccurrenceEncoder(card, state_names(card.depth), precision, "cpu")


def test_gberts_states_are_nearly_those_of_float32_in_any_batch(gbert_card):
    encode = encoder(gbert_card)
    ours, exact = encode(GERMAN), encoder(gbert_card, "float32")(GERMAN)
    cosines = torch.cosine_similarity(torch.tensor(ours), torch.tensor(exact), dim=2)
    assert 0.99 < cosines.min() < 1
    assert all(np.array_equal(encode([one])[0], ours[n]) for n, one in enumerate(GERMAN))


def test_the_number_of_threads_changes_no_state(toy_card):
    def states(threads):
        torch.set_num_threads(threads)
        encode = encoder(toy_card)
        encode.batch_pieces = 64
        return encode(TOY), torch.get_num_threads()

    with one_thread():
        (alone, _), (together, afterwards) = states(1), states(3)
    assert np.array_equal(alone, together) and afterwards == 3


def test_a_processor_without_vnni_gets_the_same_states(toy_card, monkeypatch):
    usual, exact = encoder(toy_card)(TOY), encoder(toy_card, "float32")(TOY)
    monkeypatch.setattr(int8, "has_fast_products", lambda: False)
    assert np.array_equal(encoder(toy_card)(TOY), usual)
    assert 0 < np.linalg.norm(usual - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.parametrize("is_fast", [int8.has_fast_products(), False])
def test_the_largest_sums_are_exact(monkeypatch, is_fast):
    monkeypatch.setattr(int8, "has_fast_products", lambda: is_fast)
    layer = torch.nn.Linear(3073, 32).requires_grad_(False)
    layer.weight.fill_(-1)
    probed, rows = torch.tensor([[-1.0], [1.0]]).repeat(1, 3073), torch.ones(32, 3073)
    rows[:, 0] = -1
    assert (int8.Int8Linear(layer, probed=probed)(rows).sums == -3071 * 127**2).all()


def test_another_architecture_is_refused(tmp_path):
    model = saved(tmp_path, "gpt2", small_tokenizer("gpt2"))
    toy.card_of(tmp_path, model, "m")
    with pytest.raises(InputError, match="int8 is for encoders built like BERT"):
        encoder(Card.read(tmp_path / "card.json"))


def test_it_has_its_own_store_and_asks_for_no_gpu(toy_card):
    ours, exact = (store_for(toy_card, [], Choice(precisions=[p])) for p in ("int8", "float32"))
    assert (ours.key != exact.key, ours.row_bytes) == (True, exact.row_bytes)
    chosen, devices = Encoder(name="e", model="e", precision="int8"), Devices(here=1, cuda=True)
    assert (devices.gpu_resource(chosen), devices.environment(chosen)) == (None, "encoder.yaml")
    with pytest.raises(ValueError, match="int8 is for the processor"):
        Encoder(name="e", model="e", precision="int8", device="cuda")
