"""The stored form of tokenised text, and a stored sentence as it is quoted or encoded."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pyarrow as pa
from pydantic import BeforeValidator

from typetoken.files.arrow import read_batches, read_table

SENTENCES = pa.schema(
    [
        ("text", pa.string()),  # as it was tokenised
        ("hash", pa.uint64()),  # of the text
        ("words", pa.list_(pa.int32())),  # rows of the shard's counts
        ("starts", pa.list_(pa.int32())),  # character offsets of the words
        ("document", pa.string()),  # metadata as JSON; null if as in the block's row before
        ("printed", pa.string()),  # null if as the text; shards of version 1 lack it
    ]
)
EDIT = pa.struct([("start", pa.int32()), ("length", pa.int32()), ("text", pa.string())])
_LENGTHS = pa.field("lengths", pa.list_(pa.int32()))  # of the terms' forms in the text
_EDITS = pa.field("edits", pa.list_(EDIT))  # that bring the text into modern spelling
# Where words have been turned into terms. A sentence's hash then stands for its terms too.
SENTENCES_OF_TERMS = pa.schema([*SENTENCES, _LENGTHS, _EDITS])
GIVEN = "\x1f"  # stands between a form and the corpus's own lemma, where that is asked for
TAG_COLUMNS = ("tagged", "as_name", "as_function")  # beside the counts, if the corpus has tags


def text_hashes(texts: Iterable[str]) -> np.ndarray:
    digests = [blake2b(text.encode(), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), "<u8")


def read_sentences(path: Path, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    return read_batches(path, "sentences", columns)


def read_types(counts: Path) -> pa.Array:
    """A shard's words, in the order of their numbers."""
    return read_table(counts, "counts", ["word"])["word"].combine_chunks()


class Shard(NamedTuple):
    sentences: Path
    types: Path


# A rule hands them over by name; steps need only their order.
Shards = Annotated[list[Shard], BeforeValidator(lambda given: list(given.values()))]


class Vocabulary(dict[str, int]):
    """Numbers words in the order they are first seen."""

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self)
        return number


def end_of_term(row: Mapping[str, Any], start: int, term: str) -> int:
    """Where the form of the term at `start` ends in the row's text."""
    if "lengths" not in row:
        return start + len(term)
    return start + row["lengths"][bisect_left(row["starts"], start)]


def for_encoder(row: Mapping[str, Any], start: int, term: str) -> tuple[str, int, int]:
    """The sentence in modern spelling with the term at `start` written as itself, and its span.

    An encoder's states depend much on the form that it sees, so all of a term's must have one.
    """
    if "edits" not in row:
        return row["text"], start, start + len(term)
    end = end_of_term(row, start, term)
    before, after = _edited(row, 0, start), _edited(row, end, len(row["text"]))
    written = term if term == row["text"][start:end] else term.replace("_", " ")
    return before + written + after, len(before), len(before) + len(written)


def _edited(row: Mapping[str, Any], start: int, end: int) -> str:
    pieces = []
    for edit in row["edits"]:
        if start <= edit["start"] < end:
            pieces += [row["text"][start : edit["start"]], edit["text"]]
            start = edit["start"] + edit["length"]
    return "".join([*pieces, row["text"][start:end]])
