"""The sentences behind a word's vector, with their sources."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from typetoken.config.base import Condition
from typetoken.config.schema import TextSettings
from typetoken.core.errors import suggestion
from typetoken.core.hashing import key_factor
from typetoken.corpus.documents import field_named, is_wanted
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.sampling.reservoir import Reservoir
from typetoken.corpus.sampling.sample import offer, places_in, sampled
from typetoken.corpus.sentence import end_of_term, for_encoder, quoted
from typetoken.corpus.shards import Shard, Shards, read_sentences, read_types
from typetoken.corpus.terms.phrases import PhraseFinder
from typetoken.corpus.terms.table import Terms

SENSE_CONTEXTS = 100
# Conditions on the metadata, or the documents themselves as the shards describe them.
Where = Mapping[str, Condition] | frozenset[str] | None


@dataclass(frozen=True)
class Context:
    sentence: str
    start: int
    end: int
    metadata: dict[str, Any]
    # The sentence and the span as an encoder reads them, if that differs.
    read: tuple[str, int, int] | None = field(default=None, repr=False, compare=False)

    @property
    def form(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def source(self) -> str:
        named = [
            str(self.metadata[key]) for key in ("author", "title", "year") if self.metadata.get(key)
        ]
        place = "/".join(
            str(self.metadata[k]) for k in ("folder", "file") if self.metadata.get(k)
        ) + (f", {self.metadata['id']}" if "id" in self.metadata else "")
        return f"{', '.join(named)} ({place})" if named else place

    def around(self, characters: int = 200) -> tuple[str, str]:
        """The text before the word and after it, cut to about that length."""
        before, after = self.sentence[: self.start], self.sentence[self.end :]
        return (
            before if len(before) <= characters else f"…{before[-characters:]}",
            after if len(after) <= characters else f"{after[:characters]}…",
        )

    def __str__(self) -> str:
        before, after = self.around()
        return f"{before}[{self.form}]{after}"


@dataclass(frozen=True)
class Sense:
    share: float  # of the occurrences
    silhouette: float  # of the whole division; 0 if there is one sense
    contexts: list[Context]  # the most typical first


def varied(contexts: Iterable[Context], count: int) -> list[Context]:
    """No sentence twice, and no document again until each has had its turn."""
    turns, by_sentence = Counter[str](), dict[str, tuple[int, Context]]()
    for context in contexts:
        if context.sentence not in by_sentence:
            turns[context.source] += 1
            by_sentence[context.sentence] = turns[context.source], context
    return [context for _, context in sorted(by_sentence.values(), key=lambda own: own[0])[:count]]


Row = dict[str, Any]


def _rows(batch: pa.RecordBatch, rows: np.ndarray) -> list[Row]:
    """Each with its document's metadata."""
    opens = np.flatnonzero(batch["document"].is_valid())
    documents = batch["document"].take(opens[np.searchsorted(opens, rows, "right") - 1])
    return (
        batch.take(rows).drop_columns("document").append_column("document", documents).to_pylist()
    )


def _context(
    row: Row, span: tuple[int, int], read: tuple[str, int, int], text: TextSettings
) -> Context:
    printed = quoted(row, *span, Normaliser(text))
    return Context(*printed, json.loads(row["document"]), None if read == printed else read)


def _is_chosen(document: str, where: Mapping[str, Condition] | frozenset[str]) -> bool:
    if isinstance(where, frozenset):
        return document in where
    return is_wanted(json.loads(document), where)


def sentences_where(shard: Shard, where: Where) -> Iterator[pa.RecordBatch]:
    """Those of the documents that meet the conditions."""
    for batch in read_sentences(shard.sentences):
        if where:
            opens = batch["document"].is_valid().to_numpy(zero_copy_only=False)
            documents = batch["document"].drop_null().to_pylist()
            wanted = np.array([_is_chosen(document, where) for document in documents], bool)
            batch = batch.filter(wanted[np.cumsum(opens) - 1])
        if len(batch):
            yield batch


def why_none(word: str, shards: Shards, where: Mapping[str, Condition]) -> str:
    """Of a word that occurs in the corpus, but in no document that meets the conditions."""
    batches = (batch for shard in shards for batch in read_sentences(shard.sentences, ["document"]))
    documents = [json.loads(own) for b in batches for own in b["document"].drop_null().to_pylist()]
    fields = {field for document in documents for field in document}
    if unknown := [name for name in where if not field_named(name, fields)]:
        return f"No document has a '{unknown[0]}'. {suggestion(unknown[0], fields)}"
    if not any(is_wanted(document, where) for document in documents):
        return f"No document meets the condition on {' and '.join(where)}."
    return f"'{word}' does not occur in those documents."


def _sample(shards: Shards, words: list[str], count: int, seed: int, where: Where) -> Sample:
    if not where:
        return sampled(shards, words, count, seed)
    wanted, kept = pa.array(words, pa.large_string()), Reservoir(len(words), count, seed)
    for shard in shards:
        target_of = places_in(wanted, read_types(shard.types))
        for batch in sentences_where(shard, where):
            offer(kept, batch, target_of)
    return Sample(words, *kept.result())


def find_contexts(
    shards: Shards, words: list[str], count: int, seed: int, text: TextSettings, where: Where = None
) -> dict[str, list[Context]]:
    """Sampled as for distilling, so the first ones are those that the encoder has read."""
    sample, found = _sample(shards, words, count, seed, where), dict[int, Row]()
    for batch in (batch for shard in shards for batch in sentences_where(shard, where)):
        for row in _rows(batch, np.flatnonzero(np.isin(batch["hash"].to_numpy(), sample.hashes))):
            found.setdefault(row["hash"], row)
    contexts: dict[str, list[Context]] = {word: [] for word in words}
    for owner, key, start in zip(
        sample.owners, sample.hashes.tolist(), sample.starts.tolist(), strict=True
    ):
        row, word = found[key], words[owner]
        span = start, end_of_term(row, start, word)
        contexts[word].append(_context(row, span, for_encoder(row, start, word), text))
    return contexts


def find_phrase(
    shards: Shards,
    phrase: str,
    count: int,
    seed: int,
    text: TextSettings,
    terms: Terms,
    where: Where = None,
) -> tuple[list[Context], int]:
    """A sample of the contexts of several words that are no term, and how often they occur."""
    lowest: dict[tuple[int, int], tuple[Row, int]] = {}
    total, factor = 0, key_factor(seed)
    for shard in shards:
        types = read_types(shard.types).to_pylist()
        find, sizes = (
            PhraseFinder(types, [terms.words_in(phrase)], terms),
            np.array(list(map(len, types))),
        )
        for batch in sentences_where(shard, where):
            words, starts = batch["words"], batch["starts"].values.to_numpy()
            has_terms = "lengths" in batch.schema.names
            lengths = batch["lengths"].values.to_numpy() if has_terms else sizes[words.values]
            firsts, lasts, _ = np.array(find(batch, lengths), np.int64).reshape(-1, 3).T
            rows = _rows(batch, np.searchsorted(words.offsets, firsts, "right") - 1)
            for row, start, end in zip(
                rows, starts[firsts], starts[lasts] + lengths[lasts], strict=True
            ):
                lowest.setdefault((row["hash"] * factor % 2**64, int(start)), (row, int(end)))
            lowest, total = dict(sorted(lowest.items())[:count]), total + len(rows)
    return [
        _context(row, (start, end), (row["text"], start, end), text)
        for (_, start), (row, end) in lowest.items()
    ], total
