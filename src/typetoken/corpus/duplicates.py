"""The corpus's words without the sentences that it repeats."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from typetoken.corpus.shards import read_sentences


def sentence_words(shards: Sequence[Path], distinct: bool) -> Iterator[tuple[int, pa.ListArray]]:
    """Blocks of sentences as word numbers, with the shard whose numbers they are."""
    first, done = first_occurrences(shards) if distinct else None, 0
    for number, shard in enumerate(shards):
        for batch in read_sentences(shard, ["words"]):
            words = batch["words"]
            yield number, words if first is None else words.filter(first[done : done + len(words)])
            done += len(words)


def first_occurrences(shards: Sequence[Path]) -> np.ndarray:
    blocks = [b["hash"].to_numpy() for shard in shards for b in read_sentences(shard, ["hash"])]
    hashes = np.concatenate([np.empty(0, np.uint64), *blocks])
    first = np.zeros(len(hashes), bool)
    first[np.unique(hashes, return_index=True)[1]] = True
    return first
