"""From sentences to stored states, on the GPU if there is one."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import inputs
from benchmarks.harness import apart, race, require, row
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.store import Store, WordStates
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.atomic import remove
from typetoken.files.versioned_json import read_words, write_words

WORDS = Path("extracted-words.json")
ERRORS = {"float32": 1e-4, "int8": 5e-2}  # of a word's mean states; half precision lies between


def _choose_words() -> list[str]:
    """Words of one, two and three pieces with 100 contexts, and the precisions worth trying."""
    from typetoken.embeddings.encoders.devices import choose_device
    from typetoken.embeddings.encoders.transformer import load_tokenizer

    tokenizer, gpu = load_tokenizer(Card.read(inputs.CARD)), choose_device("auto").type != "cpu"
    frequent = inputs.some_words(10**6, 110)
    words = [
        word
        for pieces in (1, 2, 3)
        for word in [w for w in frequent if len(tokenizer.tokenize(w)) == pieces][
            : 30 if gpu else 1
        ]
    ]
    write_words(WORDS, words)
    precisions = ["float32", "float16"] if gpu else ["float32", "int8"]
    precisions += ["bfloat16"] * (gpu or has_bfloat16())
    for precision in precisions:
        inputs.request(precision, words, 100, precision, "large")
    return precisions


def has_bfloat16() -> bool:
    flags = Path("/proc/cpuinfo")
    return flags.exists() and any(flag in flags.read_text() for flag in ("avx512_bf16", "amx_bf16"))


def request_in(folder: str) -> Path:
    return next(Path(folder).glob("request-*.arrow"))


def plain() -> Callable[[], Any]:
    """Each word's contexts in padded batches of 20, with all hidden states copied out."""
    import torch

    from typetoken.embeddings.encoders.devices import choose_device
    from typetoken.embeddings.encoders.transformer import load_model, load_tokenizer

    card, device = Card.read(inputs.CARD), choose_device("auto")
    model, tokenizer = load_model(card).to(device), load_tokenizer(card)
    contexts: dict[str, list[tuple[str, int, int]]] = {}
    for sentence in read_table(request_in("float32"), "request").to_pylist():
        for start, end in zip(sentence["starts"], sentence["ends"], strict=True):
            contexts.setdefault(sentence["text"][start:end], []).append(
                (sentence["text"], start, end)
            )

    def work() -> dict[str, np.ndarray]:
        means = {}
        for word, sentences in contexts.items():
            kept = []
            for first in range(0, len(sentences), 20):
                batch = sentences[first : first + 20]
                texts = [text for text, _, _ in batch]
                encoded = tokenizer(
                    texts, padding=True, truncation=True, max_length=512, return_tensors="pt"
                )
                with torch.inference_mode():
                    output = model(**encoded.to(device), output_hidden_states=True)
                states = torch.stack(output.hidden_states, dim=2).cpu().numpy()
                for n, (_, start, end) in enumerate(batch):
                    span = encoded.char_to_token(n, start), encoded.char_to_token(n, end - 1)
                    kept.append(states[n, span[0] : span[1] + 1].copy())
            np.save("plain.npy", np.concatenate(kept))
            means[word] = np.concatenate(kept).mean(axis=0)
        return means

    return work


def tuned(name: str, device: str = "auto") -> Callable[[], Any]:
    from typetoken.embeddings.encoders.encode import OccurrenceEncoder
    from typetoken.embeddings.states.extract import encode_request

    card, store = Card.read(inputs.CARD), Store(**read_facts(request_in(name), "request")["store"])
    forward = OccurrenceEncoder(card, store.planes, store.precision, device)

    def work() -> int:
        remove(store.folder)
        return encode_request(request_in(name), forward, store)

    return work


def _operations_and_peak() -> tuple[float, float]:
    """The request's arithmetic, without what is skipped, and the best rate of a bare product."""
    import torch

    from typetoken.embeddings.encoders.devices import choose_device
    from typetoken.embeddings.encoders.packed import Linear
    from typetoken.embeddings.encoders.transformer import load_tokenizer

    card, device = Card.read(inputs.CARD), choose_device("auto")
    texts = read_table(request_in("float32"), "request")["text"].to_pylist()
    lengths = np.array([len(ids) for ids in load_tokenizer(card)(texts)["input_ids"]], float)
    products = lengths.sum() * (24 * card.depth - 18) * card.width**2
    operations = products + 4 * card.depth * card.width * (lengths**2).sum()
    best = 0.0
    for size in (1024, 2048, 4096 if device.type == "cpu" else 8192):
        layer = torch.nn.Linear(size, size, device=device).requires_grad_(False)
        rows = torch.randn(size, size, device=device)
        for multiply in (layer, Linear(layer, dtype=torch.float32)):
            seconds = []
            for _ in range(5):
                started = time.perf_counter()
                multiply(rows)[0, 0].item()
                seconds.append(time.perf_counter() - started)
            best = max(best, 2 * size**3 / float(np.median(seconds)))
    return operations, best


def extraction() -> Iterator[str]:
    precisions = apart(_choose_words)
    theirs, *ours = race([plain], *([tuned, precision] for precision in precisions))
    operations, peak = apart(_operations_and_peak)
    for precision, timing in zip(precisions, ours, strict=True):
        states = WordStates(inputs.index(precision))
        error = max(
            np.linalg.norm(states(word)[0].mean(axis=0) - mean) / np.linalg.norm(mean)
            for word, mean in theirs.result.items()
        )
        require(error < ERRORS.get(precision, 2e-2), f"states in {precision}")
        rate = operations / timing.typical
        note = (
            f", at {rate / peak:.0%} of {peak / 1e9:,.0f} GFLOP/s" if precision == "float32" else ""
        )
        yield row(f"extraction of {timing.result:,} sentences in {precision}{note}", theirs, timing)


def extract_now(name: str, words: list[str], contexts: int) -> None:
    from typetoken.embeddings.states.extract import extract

    request = inputs.request(name, words, contexts, "float32")
    extract(request, inputs.CARD, Path(name, "receipt"), "auto", os.cpu_count() or 1)
    inputs.index(name)


def words_of_each_length() -> list[str]:
    """Their states are in the folder float32."""
    if not Path("float32/index").exists():
        apart(_choose_words)
        race([tuned, "float32"], rounds=1)
        inputs.index("float32")
    words = read_words(WORDS)
    return list(words[:: len(words) // 3])
