"""The steps that sample the words' occurrences from some shards, and merge such samples."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.core.progress import Progress
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.sampling.reservoir import Reservoir
from typetoken.corpus.shards import Shards, read_sentences, read_types
from typetoken.files.word_lists import read_words

COLUMNS = ("hash", "words", "starts")


def word_indices(wanted: pa.Array, types: pa.Array) -> np.ndarray:
    """Each type's index among the wanted words, or -1."""
    return pc.index_in(types, wanted).fill_null(-1).to_numpy()


def offer(reservoir: Reservoir, batch: pa.RecordBatch, target_of: np.ndarray) -> None:
    reservoir.offer(
        batch["hash"].to_numpy(),
        batch["words"].offsets.to_numpy(),
        batch["words"].values.to_numpy(),
        batch["starts"].values.to_numpy(),
        target_of,
    )


def sample_shards(shards: Shards, words: Path, sample: Path, contexts: int, seed: int) -> None:
    sampled(shards, read_words(words), contexts, seed).write(sample)


def sampled(shards: Shards, targets: list[str], contexts: int, seed: int) -> Sample:
    wanted = pa.array(targets, pa.large_string())
    reservoir = Reservoir(len(targets), contexts, seed)
    progress = Progress("shards", len(shards))
    for shard in shards:
        target_of = word_indices(wanted, read_types(shard.types))
        for batch in read_sentences(shard.sentences, COLUMNS):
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
