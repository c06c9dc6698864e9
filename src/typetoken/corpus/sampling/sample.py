"""Samples each word's n lowest occurrences, by a seeded hash of the sentence and then by position.

That sample is exact, independent of the order of the text, mergeable and nested: its first ten
are the sample of ten. A repeated sentence counts once.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.core.hashing import key_factor
from typetoken.core.kernels import kernel
from typetoken.core.progress import Progress
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.shards import Shards, read_sentences, read_types
from typetoken.files.versioned_json import read_words

_WRAP = 2**64

COLUMNS = ("hash", "words", "starts")
Reader = Callable[[Path], Iterable[pa.RecordBatch]]


@kernel
def _offer(
    keys: np.ndarray,
    bounds: np.ndarray,
    numbers: np.ndarray,
    starts: np.ndarray,
    target_of: np.ndarray,
    kept: np.ndarray,
    sizes: np.ndarray,
    limits: np.ndarray,
) -> None:
    """Groups the candidates by word, then merges each group in at once: one visit to its memory."""
    hits = np.empty((len(numbers), 3), np.int32)  # word, sentence, offset
    ends = np.zeros(len(sizes) + 1, np.int64)
    count = 0
    for sentence in np.argsort(keys):
        key = keys[sentence]
        for token in range(bounds[sentence], bounds[sentence + 1]):
            word = target_of[numbers[token]]
            if word >= 0 and key <= limits[word]:
                hits[count, 0], hits[count, 1], hits[count, 2] = word, sentence, starts[token]
                ends[word + 1] += 1
                count += 1
    ends = np.cumsum(ends)
    grouped = np.empty((count, 2), np.uint64)
    for i in range(count):
        row = ends[hits[i, 0]]
        grouped[row, 0], grouped[row, 1] = keys[hits[i, 1]], hits[i, 2]
        ends[hits[i, 0]] += 1
    capacity, first = kept.shape[1], 0
    merged = np.empty((capacity, 2), np.uint64)
    for word in range(len(sizes)):
        if ends[word] > first:
            sizes[word] = _merge(kept[word], sizes[word], grouped[first : ends[word]], merged)
            if sizes[word] == capacity:
                limits[word] = kept[word, capacity - 1, 0]
        first = ends[word]


@kernel
def _merge(kept: np.ndarray, size: int, new: np.ndarray, merged: np.ndarray) -> int:
    """Keep the lowest distinct rows of both. `new` ascends by key, but not always by offset."""
    for i in range(1, len(new)):
        while i and new[i, 0] == new[i - 1, 0] and new[i, 1] < new[i - 1, 1]:
            new[i, 1], new[i - 1, 1] = new[i - 1, 1], new[i, 1]
            i -= 1
    old = fresh = filled = 0
    while filled < len(merged) and (old < size or fresh < len(new)):
        if fresh == len(new) or (
            old < size and (kept[old, 0], kept[old, 1]) <= (new[fresh, 0], new[fresh, 1])
        ):
            key, start = kept[old, 0], kept[old, 1]
            old += 1
        else:
            key, start = new[fresh, 0], new[fresh, 1]
            fresh += 1
        if not filled or key != merged[filled - 1, 0] or start != merged[filled - 1, 1]:
            merged[filled, 0], merged[filled, 1] = key, start
            filled += 1
    for i in range(filled):
        kept[i, 0], kept[i, 1] = merged[i, 0], merged[i, 1]
    return filled


class Reservoir:
    def __init__(self, words: int, contexts: int, seed: int) -> None:
        self._factor = key_factor(seed)
        self._kept = np.zeros((words, contexts, 2), np.uint64)
        self._sizes = np.zeros(words, np.int64)
        self._limits = np.full(words, _WRAP - 1, np.uint64)

    def offer(
        self,
        hashes: np.ndarray,
        bounds: np.ndarray,
        numbers: np.ndarray,
        starts: np.ndarray,
        target_of: np.ndarray,
    ) -> None:
        """Consider sentences; `target_of` maps their word numbers to sampled words, or to -1."""
        keys = hashes * np.uint64(self._factor)
        # As read-only views, since Numba would compile anew for each mix of those and others.
        views = (np.broadcast_to(data, data.shape) for data in (bounds, numbers, starts, target_of))
        _offer(keys, *views, self._kept, self._sizes, self._limits)

    def result(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each word's occurrences begin, their sentences' hashes, and their offsets."""
        filled = (np.arange(self._kept.shape[1]) < self._sizes[:, None]).ravel()
        keys, starts = self._kept.reshape(-1, 2).T
        hashes = keys[filled] * np.uint64(pow(self._factor, -1, _WRAP))
        bounds = np.concatenate([[0], np.cumsum(self._sizes)]).astype(np.int32)
        return bounds, hashes, starts[filled].astype(np.int32)


def word_indices(wanted: pa.Array, types: pa.Array) -> np.ndarray:
    """Each type's index among the wanted words, or -1."""
    return pc.index_in(types, wanted).fill_null(-1).to_numpy()


def offer(reservoir: Reservoir, batch: pa.RecordBatch, target_of: np.ndarray) -> None:
    bounds, numbers = batch["words"].offsets.to_numpy(), batch["words"].values.to_numpy()
    starts = batch["starts"].values.to_numpy()
    reservoir.offer(batch["hash"].to_numpy(), bounds, numbers, starts, target_of)


def sample_shards(shards: Shards, words: Path, sample: Path, contexts: int, seed: int) -> None:
    sampled(shards, read_words(words), contexts, seed).write(sample)


def sampled(
    shards: Shards, targets: list[str], contexts: int, seed: int, read: Reader | None = None
) -> Sample:
    """`read` gives those of a shard's sentences that count; by default all do."""
    wanted = pa.array(targets, pa.large_string())
    reservoir = Reservoir(len(targets), contexts, seed)
    progress = Progress("shards", len(shards))
    for shard in shards:
        target_of = word_indices(wanted, read_types(shard.types))
        for batch in read(shard.sentences) if read else read_sentences(shard.sentences, COLUMNS):
            offer(reservoir, batch, target_of)
        progress.advance()
    return Sample(targets, *reservoir.result())


def merge_samples(bundles: list[Path], sample: Path, contexts: int, seed: int) -> None:
    words = Sample.read(bundles[0]).words
    numbers = np.arange(len(words), dtype=np.int32)
    reservoir = Reservoir(len(words), contexts, seed)
    for bundle in map(Sample.read, bundles):
        one_each = np.arange(len(bundle.hashes) + 1, dtype=np.int32)
        reservoir.offer(bundle.hashes, one_each, bundle.owners, bundle.starts, numbers)
    Sample(words, *reservoir.result()).write(sample)
