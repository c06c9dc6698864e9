"""The corpus as a series of stretches: sentences of one document, about 1,000 words in all."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from typetoken.corpus.documents import Metadata
from typetoken.corpus.selections.fields import author_of, numbered, play_of
from typetoken.corpus.shards import read_sentences
from typetoken.files.arrow import read_table, table_writer

STRETCH_WORDS = 1000
# As in a shard, the document is null if it is that of the row before.
_SCHEMA = pa.schema({"sentences": pa.int64(), "words": pa.int64(), "document": pa.string()})


def list_stretches(sentences: list[Path], stretches: Path) -> None:
    with table_writer(stretches, "stretches", _SCHEMA) as writer:
        for batch in _stretches_in(sentences):
            writer.write_batch(batch)


def _stretches_in(sentences: Iterable[Path]) -> Iterator[pa.RecordBatch]:
    """No stretch reaches beyond a shard's block."""
    for shard in sentences:
        for batch in filter(len, read_sentences(shard, ["words", "document"])):
            before = batch["words"].offsets.to_numpy()
            opens = batch["document"].is_valid().to_numpy(zero_copy_only=False)
            inside = before[:-1] - np.maximum.accumulate(np.where(opens, before[:-1], 0))
            firsts = np.flatnonzero(opens | (np.diff(inside // STRETCH_WORDS, prepend=0) > 0))
            edges = np.append(firsts, len(batch))
            columns = [np.diff(edges), np.diff(before[edges]), batch["document"].take(firsts)]
            yield pa.record_batch(columns, schema=_SCHEMA)


@dataclass(frozen=True)
class Stretches:
    sentences: np.ndarray
    words: np.ndarray
    document: np.ndarray  # the number of each stretch's document
    described: list[str]  # each document's metadata as JSON; equal ones count as one document

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls._from_table(read_table(path, "stretches"))

    @classmethod
    def scan(cls, sentences: Iterable[Path]) -> Self:
        """From the shards themselves, where no run has stored the stretches."""
        return cls._from_table(pa.Table.from_batches(_stretches_in(sentences), _SCHEMA))

    @classmethod
    def _from_table(cls, table: pa.Table) -> Self:
        column = table["document"].combine_chunks()
        documents = column.drop_null().dictionary_encode()
        latest = np.cumsum(column.is_valid().to_numpy(zero_copy_only=False)) - 1
        sizes = table["sentences"].to_numpy(), table["words"].to_numpy()
        return cls(*sizes, documents.indices.to_numpy()[latest], documents.dictionary.to_pylist())

    @cached_property
    def metadata(self) -> list[Metadata]:
        return list(map(json.loads, self.described))

    @cached_property
    def fields(self) -> set[str]:
        return {field for document in self.metadata for field in document}

    @cached_property
    def has_author(self) -> np.ndarray:
        """Whether each stretch's author is known."""
        return np.array([bool(author_of(document)) for document in self.metadata])[self.document]

    @cached_property
    def texts(self) -> np.ndarray:
        """A number for each document, which the speakers of one play share."""
        return numbered(play_of(document) or n for n, document in enumerate(self.metadata))

    @cached_property
    def _authors(self) -> np.ndarray:
        """A text without a known author gets a number to itself."""
        names = (author_of(d) or text for d, text in zip(self.metadata, self.texts, strict=True))
        return numbered(names)[self.document]

    def numbers_of(self, unit: str) -> np.ndarray:
        """For each stretch, the number of its author, of its text, or of itself."""
        if unit == "authors":
            return self._authors
        return self.texts[self.document] if unit == "documents" else np.arange(len(self.words))

    def holding(self, sentences: np.ndarray) -> np.ndarray:
        """The stretch of each sentence, given by its position in the corpus."""
        return np.searchsorted(self._ends, sentences, side="right")

    def document_of(self, sentence: int) -> int:
        """-1 for a position beyond the corpus."""
        stretch = self._ends.searchsorted(sentence, "right")
        return int(self.document[stretch]) if 0 <= sentence < self._ends[-1] else -1

    def sentences_of(self, document: int) -> np.ndarray:
        """Their positions in the corpus."""
        own = np.flatnonzero(self.document == document)
        return np.concatenate([np.arange(-self.sentences[n], 0) + self._ends[n] for n in own])

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.cumsum(self.sentences)
