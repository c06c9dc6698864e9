"""The words of the sentences that lie in a group, a block at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.corpus.sampling.sample import COLUMNS, word_indices
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.explore.meaning.sampling import SHORT


class Tokens(NamedTuple):
    """Each array has an entry for every token."""

    word: np.ndarray  # its index among the wanted words, or -1
    sentence: np.ndarray  # its number in the block
    stretch: np.ndarray
    hash: np.ndarray  # of its sentence
    start: np.ndarray

    @property
    def short(self) -> np.ndarray:
        return np.bincount(self.sentence)[self.sentence] < SHORT


def grouped_tokens(corpus: Corpus, groups: Groups, words: Sequence[str]) -> Iterator[Tokens]:
    wanted = pa.array(words, pa.large_string())
    first = corpus.first_occurrences(groups.of_stretch) if corpus.deduplicate else None
    for types, blocks in corpus.shards(COLUMNS):
        index_of = word_indices(wanted, types)
        for block in blocks:
            kept = groups.of_stretch[block.stretch] >= 0
            if first is not None:
                kept &= first[block.positions]
            if len(batch := block.batch.filter(kept)):
                sentence = batch["words"].value_parent_indices().to_numpy()
                yield Tokens(
                    index_of[batch["words"].flatten().to_numpy()],
                    sentence,
                    block.stretch[kept][sentence],
                    batch["hash"].to_numpy()[sentence],
                    batch["starts"].flatten().to_numpy(),
                )
