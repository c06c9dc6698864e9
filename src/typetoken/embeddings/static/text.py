"""The one text that all static models read: from the shards, or as a file of a sentence a line."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BeforeValidator

from typetoken.corpus.duplicates import first_occurrences, words_among
from typetoken.corpus.shards import Shard, Shards, read_types

# gensim drops what follows word 10,000 of a line, and fastText cuts lines at 1,024.
MAX_LINE_WORDS = 1000

# Blocks of sentences as numbers, each with the words that they stand for. These are one object
# for all blocks of a shard. Every pass gives the same blocks.
Sentences = Iterable[tuple[pa.ListArray, pa.Array]]


def _shards_as_list(text: Any) -> Any:
    return list(text.values()) if isinstance(text, Mapping) else text


# What a rule hands over: the written text, or the shards by name.
Text = Annotated[Path | list[Shard], BeforeValidator(_shards_as_list)]


class CorpusSentences:
    def __init__(self, shards: Shards, deduplicate: bool) -> None:
        self._shards, self._first = shards, first_occurrences(shards) if deduplicate else None

    def __iter__(self) -> Iterator[tuple[pa.ListArray, pa.Array]]:
        types_of = lru_cache(maxsize=1)(read_types)
        for shard, words in words_among(self._shards, self._first):
            yield words, types_of(shard.types)


def opened(text: Text, deduplicate: bool) -> Path | Sentences:
    return text if isinstance(text, Path) else CorpusSentences(text, deduplicate)


def write_text(shards: Shards, text: Path, deduplicate: bool) -> None:
    """Writes the training text that the libraries read."""
    write_lines(CorpusSentences(shards, deduplicate), text)


def write_lines(sentences: Sentences, text: Path) -> None:
    with text.open("wb") as file:
        for words, types in sentences:
            file.write(as_lines(words, types))


def as_lines(words: pa.ListArray, types: pa.Array) -> bytes:
    lines = pa.ListArray.from_arrays(
        line_bounds(words.offsets.to_numpy()), types.take(words.values)
    )
    joined = pc.binary_join(lines, pa.scalar(" ", pa.large_string()))
    return b"\n".join([*joined.cast(pa.large_binary()).to_pylist(), b""])


def line_bounds(bounds: np.ndarray) -> np.ndarray:
    """Sentence bounds without the empty sentences, and with long ones cut."""
    long = np.flatnonzero(np.diff(bounds) > MAX_LINE_WORDS)
    cuts = [np.arange(bounds[i], bounds[i + 1], MAX_LINE_WORDS) for i in long]
    bounds = np.sort(np.concatenate([bounds, *cuts]), kind="stable")
    return bounds[np.diff(bounds, prepend=-1) > 0].astype(np.int32)
