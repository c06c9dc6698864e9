"""The corpus's words without the sentences that it repeats."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from typetoken.corpus.shards import Shard, read_sentences

SENTENCES_AT_ONCE = 2_000_000
_RANGES = 1024  # of hashes; a larger corpus is compared one range at a time
_ENTRY = np.dtype([("hash", np.uint64), ("position", np.int64)])


@dataclass(frozen=True)
class Flags:
    """A bit for each sentence of the corpus."""

    bits: np.ndarray

    def __getitem__(self, positions: slice) -> np.ndarray:
        first, skipped = divmod(positions.start, 8)
        unpacked = np.unpackbits(self.bits[first : positions.stop // 8 + 1], bitorder="little")
        return unpacked[skipped : skipped + positions.stop - positions.start].view(bool)

    def clear(self, positions: np.ndarray) -> None:
        np.bitwise_and.at(self.bits, positions >> 3, ~(1 << (positions & 7)).astype(np.uint8))


def sentence_words(shards: Sequence[Shard], distinct: bool) -> Iterator[tuple[Shard, pa.ListArray]]:
    """Blocks of sentences as word numbers, with the shard whose numbers they are."""
    return words_among(shards, first_occurrences(shards) if distinct else None)


def words_among(
    shards: Sequence[Shard], kept: Flags | None
) -> Iterator[tuple[Shard, pa.ListArray]]:
    done = 0
    for shard in shards:
        for batch in read_sentences(shard.sentences, ["words"]):
            words = batch["words"]
            yield shard, words if kept is None else words.filter(kept[done : done + len(words)])
            done += len(words)


def _runs(shards: Sequence[Shard]) -> Iterator[np.ndarray]:
    """The sentences' hashes, about SENTENCES_AT_ONCE at a time."""
    blocks, size = [np.empty(0, np.uint64)], 0
    for shard in shards:
        for batch in read_sentences(shard.sentences, ["hash"]):
            if size >= SENTENCES_AT_ONCE:
                yield np.concatenate(blocks)
                blocks, size = [], 0
            blocks.append(batch["hash"].to_numpy())
            size += len(batch)
    yield np.concatenate(blocks)


def first_occurrences(
    shards: Sequence[Shard], group_of: Callable[[np.ndarray], np.ndarray] | None = None
) -> Flags:
    """Sorted runs of hashes wait on disk, so that memory holds little more than the result.

    `group_of` gives the groups of sentences at some positions. Each group keeps its own first.
    """
    edges = np.arange(_RANGES, dtype=np.uint64) * np.uint64(2**64 // _RANGES)
    cuts, done = [], 0  # for each run, where its ranges start in the file
    # Here and not in /tmp, which is often small or lies in memory. The file has no name.
    with tempfile.SpooledTemporaryFile(SENTENCES_AT_ONCE * _ENTRY.itemsize, dir=".") as file:
        for hashes in _runs(shards):
            order, run = np.argsort(hashes, kind="stable"), np.empty(len(hashes), _ENTRY)
            run["hash"], run["position"] = hashes[order], done + order
            cuts.append(done + np.append(np.searchsorted(run["hash"], edges), len(run)))
            file.write(run.tobytes())
            done += len(run)
        flags = Flags(np.full(done // 8 + 1, 255, np.uint8))
        for hash_range in range(_RANGES):
            packed = bytearray()
            for first, end in (cut[hash_range : hash_range + 2] * _ENTRY.itemsize for cut in cuts):
                file.seek(first)
                packed += file.read(end - first)
            entries = np.frombuffer(packed, _ENTRY)
            groups = group_of(entries["position"]) if group_of else np.zeros(len(entries), bool)
            order = np.lexsort((groups, entries["hash"]))
            hashes, groups = entries["hash"][order], groups[order]
            repeats = (hashes[1:] == hashes[:-1]) & (groups[1:] == groups[:-1])
            flags.clear(entries["position"][order][1:][repeats])
    return flags
