"""The sentences behind a word's vector: those that distilling samples."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from typetoken.config.text import TextSettings
from typetoken.corpus.documents import Metadata
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.sampling.sample import sampled
from typetoken.corpus.shards import Shards, end_of_term, read_sentences
from typetoken.explore.text.contexts import Context, Documents, Row, contexts_in


def _document_numbers(batch: pa.RecordBatch) -> np.ndarray:
    """For each sentence, its document's index among those that the batch describes."""
    return np.cumsum(batch["document"].is_valid().to_numpy(zero_copy_only=False)) - 1


def _sentences_in(documents: Documents, sentences: Path) -> Iterator[pa.RecordBatch]:
    for batch in read_sentences(sentences):
        if documents is not None:
            described = batch["document"].drop_null().to_pylist()
            wanted = np.array([document in documents for document in described], bool)
            batch = batch.filter(wanted[_document_numbers(batch)])
        if len(batch):
            yield batch


def find_contexts(
    shards: Shards,
    words: list[str],
    count: int,
    seed: int,
    text: TextSettings,
    among: Documents = None,
) -> dict[str, list[Context]]:
    """Samples each term's contexts as distilling does, so an encoder has read the first ones."""
    read = None if among is None else partial(_sentences_in, among)
    sample, normalise = sampled(shards, words, count, seed, read), Normaliser(text)
    occurrences = list(zip(sample.owners.tolist(), sample.starts.tolist(), strict=True))
    waiting, by_number = defaultdict(list), dict[int, Context]()
    for number, key in enumerate(sample.hashes.tolist()):
        waiting[key].append(number)
    for batch in (batch for shard in shards for batch in _sentences_in(among, shard.sentences)):
        for row, metadata in _rows(batch, np.isin(batch["hash"].to_numpy(), sample.hashes)):
            numbers = waiting.pop(row["hash"], [])
            spans = [
                (start, end_of_term(row, start, words[word]), words[word])
                for word, start in (occurrences[number] for number in numbers)
            ]
            by_number |= zip(numbers, contexts_in(row, spans, metadata, normalise), strict=True)
    contexts: dict[str, list[Context]] = {word: [] for word in words}
    for number, (word, _) in enumerate(occurrences):
        contexts[words[word]].append(by_number[number])
    return contexts


def _rows(batch: pa.RecordBatch, chosen: np.ndarray) -> Iterator[tuple[Row, Metadata]]:
    """The chosen sentences, each with its document's metadata."""
    documents = batch["document"].drop_null()
    metadata = cache(lambda number: json.loads(documents[number].as_py()))
    rows = batch.filter(chosen).drop_columns("document").to_pylist()
    return zip(rows, map(metadata, _document_numbers(batch)[chosen].tolist()), strict=True)
