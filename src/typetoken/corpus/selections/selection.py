"""Selections of the corpus: which sentences each takes and how often, and its word counts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.core.hashing import key_factor
from typetoken.corpus.counts import Flags, first_occurrences
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.shards import Shards, read_sentences, read_types
from typetoken.files.arrow import read_facts


class Block(NamedTuple):
    batch: pa.RecordBatch
    stretch: np.ndarray  # of each sentence
    positions: slice  # of its sentences in the corpus


@dataclass(frozen=True)
class Corpus:
    files: Shards
    stretch_file: Path | None = None  # without it, the shards are scanned for their stretches
    count_file: Path | None = None
    group_files: dict[str, Path] = field(default_factory=dict)  # by comparison
    deduplicate: bool = False  # a sentence counts once in each group that has it

    @cached_property
    def stretches(self) -> Stretches:
        if self.stretch_file:
            return Stretches.read(self.stretch_file)
        return Stretches.scan(shard.sentences for shard in self.files)

    @property
    def words(self) -> int:
        assert self.count_file, "the corpus has not been counted"
        return int(read_facts(self.count_file, "counts")["words"])

    def groups(self, comparison: str | None, unit: str = "auto") -> Groups:
        """A comparison's groups, or else the whole corpus as one, drawn in that unit."""
        if comparison:
            return Groups.read(self.group_files[comparison], self.stretches)
        return Groups.whole(self.stretches, unit)

    def first_occurrences(self, of_stretch: np.ndarray | None) -> Flags:
        """The sentences that repeat none in their group, given each stretch's group."""
        if of_stretch is None:
            return first_occurrences(self.files)
        return first_occurrences(self.files, lambda at: of_stretch[self.stretches.holding(at)])

    def words_by_document(self, groups: Groups) -> np.ndarray:
        """The words that each document adds to its group."""
        words = self.stretches.words
        if self.deduplicate:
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


@dataclass(frozen=True)
class Selection:
    seed: int
    weights: np.ndarray | None = None  # of each stretch
    share: float = 1
    # Whether each stretch is in the group that this is drawn from. A repeat counts only in there.
    group: np.ndarray | None = None

    def times(self, hashes: np.ndarray, stretches: np.ndarray) -> np.ndarray:
        """How often each of some sentences is taken, given its hash and its stretch.

        A share has the sentences with the lowest sampling keys. Contexts are chosen by the same
        keys, so a word's contexts in a share are those of its stored ones that lie in it.
        """
        keys = hashes * np.uint64(key_factor(self.seed))
        taken = (keys / 2.0**64 <= self.share).astype(np.int64)
        return taken if self.weights is None else taken * self.weights[stretches]


def each_group(
    groups: Groups, seed: int, labels: np.ndarray | None = None, kept: np.ndarray | int = 1
) -> list[Selection]:
    """A selection for each group. `labels` may put each stretch in another; `kept` weighs it."""
    labels = groups.of_stretch if labels is None else labels
    masks = (labels == number for number in range(len(groups.names)))
    return [Selection(seed, inside * kept, group=inside) for inside in masks]


class SelectedWords:
    """A selection's sentences as word numbers."""

    def __init__(self, corpus: Corpus, selection: Selection) -> None:
        self._corpus, self._selection = corpus, selection
        self._first = corpus.first_occurrences(selection.group) if corpus.deduplicate else None

    def _taken(self, blocks: Iterator[Block]) -> Iterator[pa.ListArray]:
        for block in blocks:
            times = self._selection.times(block.batch["hash"].to_numpy(), block.stretch)
            if self._first is not None:
                times *= self._first[block.positions]
            for repeat in range(times.max(initial=0)):  # so that copies lie apart
                yield block.batch["words"].filter(times > repeat)

    def __iter__(self) -> Iterator[tuple[pa.ListArray, pa.Array]]:
        for types, blocks in self._corpus.shards(["hash", "words"]):
            yield from ((words, types) for words in self._taken(blocks))

    @cached_property
    def counts(self) -> dict[str, int]:
        """Commonest first, as in the whole corpus's."""
        counts: Counter[str] = Counter()
        for types, blocks in self._corpus.shards(["hash", "words"]):
            totals = np.zeros(len(types), np.int64)
            for words in self._taken(blocks):
                totals += np.bincount(words.flatten(), minlength=len(types))
            used = types.filter(totals > 0).to_pylist()
            counts.update(dict(zip(used, totals[totals > 0].tolist(), strict=True)))
        return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))
