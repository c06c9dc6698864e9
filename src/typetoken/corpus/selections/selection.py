"""Which sentences belong to a selection of the corpus, and how often."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.core.hashing import key_factor
from typetoken.corpus.duplicates import Flags, first_occurrences
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.shards import Shard, read_sentences, read_types


class Block(NamedTuple):
    batch: pa.RecordBatch
    stretch: np.ndarray  # of each sentence
    positions: slice  # of its sentences in the corpus


@dataclass(frozen=True)
class Corpus:
    files: list[Shard]
    stretch_file: Path | None = None  # without it, the shards are scanned for their stretches

    @cached_property
    def stretches(self) -> Stretches:
        if self.stretch_file:
            return Stretches.read(self.stretch_file)
        return Stretches.scan(shard.sentences for shard in self.files)

    def first_occurrences(self, of_stretch: np.ndarray | None) -> Flags:
        """The sentences that repeat none in their group, given each stretch's group."""
        if of_stretch is None:
            return first_occurrences(self.files)
        return first_occurrences(self.files, lambda at: of_stretch[self.stretches.holding(at)])

    def words_by_document(self, groups: Groups, deduplicate: bool) -> np.ndarray:
        """The words that each document adds to its group."""
        words = self.stretches.words
        if deduplicate:
            words, counted = np.zeros_like(words), self.first_occurrences(groups.of_stretch)
            for _, blocks in self.shards(["words"]):
                for block in blocks:
                    lengths = np.diff(block.batch["words"].offsets)
                    np.add.at(words, block.stretch, lengths * counted[block.positions])
        return np.bincount(self.stretches.document, words).astype(np.int64)

    def shards(self, columns: Sequence[str]) -> Iterator[tuple[pa.Array, Iterator[Block]]]:
        """Each shard's words and blocks. Go through the blocks before taking the next shard."""
        done = 0

        def blocks(path: Path) -> Iterator[Block]:
            nonlocal done
            for batch in read_sentences(path, columns):
                first, done = done, done + len(batch)
                stretch = self.stretches.holding(np.arange(first, done))
                yield Block(batch, stretch, slice(first, done))

        for path, types in self.files:
            yield read_types(types), blocks(path)


def within_share(hashes: np.ndarray, share: float, seed: int) -> np.ndarray:
    """The sentences with the lowest sampling keys.

    Contexts are chosen by the same keys, so a word's contexts in this selection are those
    of its stored ones that lie in it.
    """
    return (hashes * np.uint64(key_factor(seed))) / 2.0**64 <= share


@dataclass(frozen=True)
class Selection:
    seed: int
    weights: np.ndarray | None = None  # of each stretch
    share: float = 1
    # Whether each stretch is in the group that this is drawn from. A repeat counts only in there.
    group: np.ndarray | None = None

    def times(self, block: Block) -> np.ndarray:
        """How often each of the block's sentences is taken."""
        taken = within_share(block.batch["hash"].to_numpy(), self.share, self.seed).astype(np.int64)
        return taken if self.weights is None else taken * self.weights[block.stretch]


def each_group(
    groups: Groups, seed: int, labels: np.ndarray | None = None, times: np.ndarray | None = None
) -> list[Selection]:
    """A selection for each group. `labels` puts each unit in a group, and `times` weighs it."""
    of_stretch = groups.of_stretch if labels is None else groups.spread_over_stretches(labels, -1)
    weights = 1 if times is None else groups.spread_over_stretches(times, 0)
    masks = (of_stretch == number for number in range(len(groups.names)))
    return [Selection(seed, inside * weights, group=inside) for inside in masks]
