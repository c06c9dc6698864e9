"""What a static algorithm is given: its settings, and the text as shards or as a file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BeforeValidator

from typetoken.config.schema import StaticModel
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import first_occurrences, words_among
from typetoken.corpus.shards import Shard, Shards, read_types
from typetoken.embeddings.static.algorithms import epochs_of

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


@dataclass(frozen=True)
class Training:
    text: Path | Sentences  # as the model's engine reads it
    frequent: Mapping[str, int]  # the counts that reach min_count, commonest first
    words: int  # in the whole text
    model: StaticModel
    seed: int
    threads: int
    subwords: Path | None = None  # where to keep what unseen words need
    start: Vectors | None = None
    saved: Path | None = None  # a folder for the state, which no other training uses

    @property
    def file(self) -> Path:
        assert isinstance(self.text, Path), "this engine reads a file"
        return self.text

    @property
    def sentences(self) -> Sentences:
        assert not isinstance(self.text, Path), "this engine reads the shards"
        return self.text

    @property
    def epochs(self) -> int:
        return epochs_of(self.model, self.words)

    def share_at(self, epoch: int, words: float) -> float:
        """How much is done after so many whole epochs and words of the next."""
        return (epoch + min(words / self.words, 1)) / self.epochs
