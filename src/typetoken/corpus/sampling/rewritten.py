"""The steps that write sentences for an encoder: in disguise, with a mask, and words alone.

Each gives a sample and, in place of the corpus's shards, one table with the sample's sentences.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from typetoken.corpus.counts import read_counts
from typetoken.corpus.disguise import MASK, Disguise
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.shards import Shards, for_encoder, read_sentences, text_hashes
from typetoken.files.arrow import write_table
from typetoken.files.versioned_json import read_words

MAX_FREQUENT = 100_000
_COLUMNS = ("text", "hash", "words", "starts", "lengths", "edits")
Contexts = Mapping[str, list[tuple[str, int]]]  # each word's sentences, and its place in them


def write_sentences(texts: list[str], sentences: Path) -> np.ndarray:
    """Returns their hashes."""
    hashes = text_hashes(texts)
    write_table(sentences, "sentences", {"text": pa.array(texts, pa.string()), "hash": hashes})
    return hashes


def _write(contexts: Contexts, sample: Path, sentences: Path) -> None:
    texts = [text for of_word in contexts.values() for text, _ in of_word]
    starts = np.array([start for of_word in contexts.values() for _, start in of_word], np.int32)
    bounds = np.cumsum([0, *map(len, contexts.values())]).astype(np.int32)
    Sample(list(contexts), bounds, write_sentences(texts, sentences), starts).write(sample)


def isolate_words(
    sample: Path,
    sentences: Path,
    min_count: int,
    words: Path | None = None,
    counts: Path | None = None,
) -> None:
    """Makes a sentence of each of the listed `words`, or of each frequent word in `counts`."""
    listed = read_words(words) if words else []
    if counts:
        listed += list(read_counts(counts, at_least=min_count))[:MAX_FREQUENT]
    _write({word: [(word.replace("_", " "), 0)] for word in listed}, sample, sentences)


def in_disguise(row: Mapping[str, Any], start: int, word: str, spelling: str) -> tuple[str, int]:
    """The sentence with the word at `start` respelled wherever it stands, and its new start."""
    target = row["words"][row["starts"].index(start)]
    sizes = row.get("lengths") or [len(word)] * len(row["words"])
    tokens = zip(row["words"], row["starts"], sizes, strict=True)
    spans = [(at, size) for number, at, size in tokens if number == target]
    edits = [e for e in row.get("edits", ()) if not any(0 <= e["start"] - s < n for s, n in spans)]
    edits += [{"start": s, "length": n, "text": spelling.replace("_", " ")} for s, n in spans]
    edits.sort(key=lambda edit: edit["start"])
    return for_encoder({**row, "lengths": sizes, "edits": edits}, start, spelling)[:2]


def _respelled(shards: Shards, original: Path, spellings: Mapping[str, str]) -> Contexts:
    """The contexts that the `original` sample has of these words, in their new spellings."""
    given = Sample.read(original)
    waiting: defaultdict[int, list[tuple[str, int, int]]] = defaultdict(list)
    contexts: dict[str, list[tuple[str, int]]] = {}
    for word, first, last in zip(given.words, given.bounds, given.bounds[1:], strict=False):
        if word in spellings:
            contexts[word] = [("", 0)] * (last - first)
            for rank, occurrence in enumerate(range(first, last)):
                key, start = int(given.hashes[occurrence]), int(given.starts[occurrence])
                waiting[key].append((word, rank, start))
    hashes = np.fromiter(waiting, np.uint64)
    for batch in (batch for shard in shards for batch in read_sentences(shard.sentences, _COLUMNS)):
        for row in batch.filter(np.isin(batch["hash"].to_numpy(), hashes)).to_pylist():
            for word, rank, start in waiting.pop(row["hash"], ()):
                contexts[word][rank] = in_disguise(row, start, word, spellings[word])
    return contexts


def disguise_contexts(
    shards: Shards, original: Path, disguise: Path, sample: Path, sentences: Path
) -> None:
    """Each word is listed under its new spelling."""
    spellings = Disguise.read(disguise).spellings
    contexts = _respelled(shards, original, spellings)
    _write({spellings[word]: of_word for word, of_word in contexts.items()}, sample, sentences)


def mask_contexts(
    shards: Shards, original: Path, disguise: Path, sample: Path, sentences: Path
) -> None:
    """The same contexts with a mask. It has the word's length, by which a sample knows its span."""
    masks = {word: MASK * len(word) for word in Disguise.read(disguise).spellings}
    _write(_respelled(shards, original, masks), sample, sentences)
