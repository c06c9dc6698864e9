"""The index that questions search. It is made when it is first needed, and kept for the next."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.core.hashing import fingerprint
from typetoken.corpus.index.build import PHRASES, SOURCES, STRETCHES, TOKENS, write_index
from typetoken.corpus.index.lexicon import ROWS, TERMS, Lexicon
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.stretches import Stretches
from typetoken.files import records
from typetoken.files.arrow import read_batch, read_batches, read_table
from typetoken.files.atomic import atomic
from typetoken.files.workspace import Workspace

VERSION = 1
PRINTED = ("text", "printed")  # the columns of a shard that a quotation needs
_FILES = (TOKENS, PHRASES, SOURCES, STRETCHES, ROWS, TERMS)


class Tokens(NamedTuple):
    """A block of the index."""

    first: int  # the number of its first sentence in the corpus
    sentences: pa.RecordBatch
    phrases: np.ndarray  # the listed ones, as rows of first token, last token and phrase


def _folder_for(prepared: Prepared) -> Path:
    files = [shard.sentences for shard in (*prepared.shards, *prepared.term_shards)]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, files)]
    return Path(Workspace.TOKEN_INDEX.format(key=fingerprint(VERSION, stamps)))


def _keep(prepared: Prepared, folder: Path) -> None:
    """It takes the place of those for the corpus as it was."""
    with atomic(folder, lambda file: True) as draft:  # another question may have been quicker
        write_index(prepared, draft)
    records.register(folder)
    for other in folder.parent.iterdir():
        if other != folder and (record := records.read(other)):
            records.delete_files(record)
            records.forget(other)


class TokenIndex:
    def __init__(self, prepared: Prepared) -> None:
        """Of the study in the working directory."""
        self.prepared, folder = prepared, _folder_for(prepared)
        self.key = folder.name  # another corpus has another, and numbers its sentences otherwise
        if not all((folder / name).is_file() for name in _FILES):
            if os.access(Workspace.WORK if os.path.isdir(Workspace.WORK) else ".", os.W_OK):
                _keep(prepared, folder)
            else:
                self._scratch = TemporaryDirectory()
                write_index(prepared, folder := Path(self._scratch.name, "index"))
        self.lexicon = Lexicon(folder, prepared.text, prepared.terms)
        self.stretches = Stretches.read(folder / STRETCHES)
        self._batches = list(read_batches(folder / TOKENS, "tokens", mapped=True))
        self._phrases = np.column_stack(read_table(folder / PHRASES, "phrases").columns)
        self._sources = np.column_stack(read_table(folder / SOURCES, "sources").columns)
        self._firsts = np.cumsum(self._sources[:, 2]) - self._sources[:, 2]
        self._batch = lru_cache(maxsize=4)(self._read_batch)

    def blocks(self) -> Iterator[Tokens]:
        first = 0
        for number, batch in enumerate(self._batches):
            yield Tokens(first, batch, self._phrases[self._phrases[:, 0] == number, 1:])
            first += len(batch)

    def sentence(self, number: int, columns: Sequence[str], as_terms: bool = False) -> Any:
        """Its row in its shard, with its `position`. They are quickest to read in their order."""
        source = self._source_of(number)
        batch = self._batch(int(source), tuple(columns), as_terms)
        row = number - self._firsts[source]
        values = {name: batch[name][row].as_py() for name in batch.schema.names}
        return values | {"position": number}

    def texts(self, numbers: np.ndarray) -> list[str]:
        """Those of many sentences, whose numbers ascend."""
        sources, texts = self._source_of(numbers), list[str]()
        for source in np.unique(sources).tolist():
            rows = numbers[sources == source] - self._firsts[source]
            texts += self._batch(source, ("text",), False)["text"].take(rows).to_pylist()
        return texts

    def terms_in(self, first: int, end: int) -> np.ndarray:
        """Those of some sentences of one block."""
        block = next(b for b in self.blocks() if first < b.first + len(b.sentences))
        words = block.sentences["words"][first - block.first : end - block.first]
        return self.lexicon.term_of[words.flatten()]

    @cached_property
    def words(self) -> int:
        return int(self.lexicon.counts.sum())

    def _source_of(self, sentences: Any) -> Any:
        return np.searchsorted(self._firsts, sentences, "right") - 1

    def _read_batch(self, source: int, columns: Sequence[str], as_terms: bool) -> pa.RecordBatch:
        shard, number, _ = self._sources[source].tolist()
        shards = self.prepared.term_shards if as_terms else self.prepared.shards
        return read_batch(shards[shard].sentences, "sentences", number, columns)
