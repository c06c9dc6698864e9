from contextlib import nullcontext

import numpy as np
import pytest
import torch
import toy
from small_encoders import DEVICES, no_gpu

from typetoken.core.cells import state_names
from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.align import Aligner, Span, SubwordSplitter, Window
from typetoken.embeddings.encoders.devices import choose_device
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.transformer import load_model, load_tokenizer


def plain_states(model, window):
    with torch.no_grad():
        output = model(torch.tensor([window.pieces]), output_hidden_states=True)
    states = torch.stack(output.hidden_states, dim=2)[0].numpy()
    return {target.id: states[target.start : target.end] for target in window.targets}


def encoded(forward, windows, planes, precision="float32"):
    by_target = {}
    for batch in forward.encode(windows):
        rows = torch.from_numpy(batch.wait()).view(getattr(torch, precision)).float().numpy()
        bounds = np.cumsum([target.end - target.start for target in batch.targets])
        states = np.split(rows.reshape(len(rows), planes, -1), bounds[:-1])
        by_target |= dict(zip((target.id for target in batch.targets), states, strict=True))
    return by_target


def random_windows(count=40):
    random = np.random.default_rng(0)
    lengths = [510, *random.integers(3, 12, count).tolist()]
    return [
        Window(random.integers(5, 50, n).tolist(), [Span(2 * i, 0, 2), Span(2 * i + 1, n - 1, n)])
        for i, n in enumerate(lengths)
    ]


def worst_error(actual, model, windows, select=lambda states: states):
    expected = {k: select(v) for w in windows for k, v in plain_states(model, w).items()}
    assert actual.keys() == expected.keys()
    return max(np.linalg.norm(actual[k] - v) / np.linalg.norm(v) for k, v in expected.items())


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 1e-5), ("bfloat16", 0.1), ("float16", 0.01)]
)
def test_batches_equal_one_sentence_at_a_time(toy_card, device, precision, tolerance):
    windows = random_windows()
    forward = OccurrenceEncoder(toy_card, state_names(4), precision, device)
    actual = encoded(forward, windows, 5, precision)
    assert worst_error(actual, load_model(toy_card), windows) < tolerance


@pytest.mark.parametrize(("precision", "warns"), [("float32", False), ("bfloat16", True)])
def test_half_precision_warns_where_it_is_slow(toy_card, monkeypatch, caplog, precision, warns):
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    OccurrenceEncoder(toy_card, state_names(4), precision, "cpu")
    assert ("many times slower" in caplog.text) == warns


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("planes", "select"),
    [
        (["inputemb"], lambda s: s[:, :1]),
        (["layer1", "layer2"], lambda s: s[:, 1:3]),
        (["layer2", "sum"], lambda s: np.stack([s[:, 2], s.sum(axis=1)], axis=1)),
    ],
)
def test_only_kept_planes_come_out(toy_card, device, planes, select):
    windows = random_windows(8)
    forward = OccurrenceEncoder(toy_card, planes, "float32", device)
    actual = encoded(forward, windows, len(planes))
    assert worst_error(actual, load_model(toy_card), windows, select) < 1e-5


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory")]
)
def test_batches_shrink_when_memory_runs_out(toy_card, monkeypatch, error):
    windows, limit = random_windows(200), 600
    forward = OccurrenceEncoder(toy_card, state_names(4), "float32", "cpu")
    forward.batch_pieces, whole = 65536, forward._network.states

    def scarce(pieces, *rest):
        if len(pieces) > limit:
            raise error
        return whole(pieces, *rest)

    monkeypatch.setattr(forward._network, "states", scarce)
    assert worst_error(encoded(forward, windows, 5), load_model(toy_card), windows) < 1e-5
    assert forward.batch_pieces <= 1024
    limit = 0
    with pytest.raises(InputError, match="too little free memory"):
        encoded(forward, windows, 5)


@no_gpu
def test_batches_shrink_on_a_gpu_that_is_really_full(gbert_card):
    windows = [Window([5 + n] * 500, [Span(n, 0, 2)]) for n in range(130)]
    forward = OccurrenceEncoder(gbert_card, state_names(12), "float32", "cuda")
    expected, pieces = encoded(forward, windows, 13), forward.batch_pieces
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 400e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        actual = encoded(forward, windows, 13)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert forward.batch_pieces < pieces
    for target, states in expected.items():
        assert actual[target] == pytest.approx(states, abs=1e-3)


def test_running_out_of_memory_while_loading_is_explained(toy_card, monkeypatch):
    def scarce(*arguments):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch.nn.Module, "to", scarce)
    with pytest.raises(InputError, match="too little free memory"):
        OccurrenceEncoder(toy_card, state_names(4), "float32", "cpu")


def test_batches_keep_few_states_and_never_use_cudnn_attention(toy_card, monkeypatch):
    windows, seen = random_windows(), []
    forward = OccurrenceEncoder(toy_card, state_names(4), "float32", "cpu")
    forward.batch_rows, whole = 10, forward._network.states

    def watched(pieces, lengths, rows, depth):
        seen.append((len(rows), torch.backends.cuda.cudnn_sdp_enabled()))
        return whole(pieces, lengths, rows, depth)

    monkeypatch.setattr(forward._network, "states", watched)
    assert worst_error(encoded(forward, windows, 5), load_model(toy_card), windows) < 1e-5
    assert (max(seen), any(cudnn for _, cudnn in seen)) == ((9, False), False)
    assert torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize(("value", "overflows"), [(6e4, False), (7e4, True), (np.nan, True)])
def test_states_that_overflow_are_refused(toy_card, monkeypatch, value, overflows):
    forward = OccurrenceEncoder(toy_card, ["inputemb"], "float16", "cpu")
    monkeypatch.setattr(forward._network, "states", lambda *_: [torch.tensor(value)])
    with pytest.raises(InputError, match="overflow") if overflows else nullcontext():
        encoded(forward, random_windows(3), 1, "float16")


@pytest.mark.parametrize("device", DEVICES)
def test_real_gbert_equals_plain_transformers(gbert_card, device):
    texts = ["Das Eichhörnchen schläft.", "Eichhörnchen, sagte sie, halten keinen Winterschlaf."]
    spans = [[Span(i, text.index("Eich"), text.index("Eich") + 12)] for i, text in enumerate(texts)]
    windows = Aligner(SubwordSplitter(load_tokenizer(gbert_card))).windows(
        list(zip(texts, spans, strict=True))
    )
    forward = OccurrenceEncoder(gbert_card, state_names(12), "float32", device)
    assert worst_error(encoded(forward, windows, 13), load_model(gbert_card), windows) < 1e-4


@pytest.mark.parametrize(
    ("before", "word", "after"),
    [
        ("", "Eichhörnchen", " schlafen."),
        ('Er sagte "', "Rat", '".'),
        ("Im Rathaus gab es ", "Rat", ""),
        ("Hier steht [SEP] im ", "Text", "."),
        ("Ein \u200b ", "Hund", " bellt."),
        ("und " * 600, "Taschenuhr", " und" * 600),
        ("und " * 600, "Taschenuhr", ""),
        ("und " * 9000, "Taschenuhr", " und" * 9000),
    ],
    ids=range(8),
)
def test_a_word_gets_its_own_pieces(gbert_card, before, word, after):
    tokenizer = load_tokenizer(gbert_card)
    expected = tokenizer.encode(word, add_special_tokens=False)
    span = Span(7, len(before), len(before + word))
    (window,) = Aligner(SubwordSplitter(tokenizer)).windows([(before + word + after, [span])])
    (target,) = window.targets
    assert window.pieces[target.start : target.end] == expected
    assert (window.pieces[0], window.pieces[-1]) == (tokenizer.cls_token_id, tokenizer.sep_token_id)
    assert window.pieces.count(tokenizer.sep_token_id) == 1
    assert len(window.pieces) == 512 or len(before) < 100


def test_an_unknown_word_has_no_pieces(toy_card):
    windows = Aligner(SubwordSplitter(load_tokenizer(toy_card))).windows(
        [("xyz baba", [Span(1, 0, 3), Span(2, 4, 8)])]
    )
    assert windows[0] == Window([], [Span(1, 0, 0)])
    assert windows[1].targets == [Span(2, 2, 3)]


def test_a_cased_model_without_tokenizer_config_keeps_case_and_umlauts(toy_card):
    assert load_tokenizer(toy_card).tokenize(f"SEP {toy.WORDS[40]}") == ["SEP", "löba"]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_asking_for_a_missing_gpu_is_an_error():
    with pytest.raises(InputError, match="finds no GPU"):
        choose_device("cuda")
