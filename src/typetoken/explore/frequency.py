"""How often some words occur in each period or other group, and how evenly over its documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.streams import Stream
from typetoken.corpus.documents import Metadata
from typetoken.corpus.selections.fields import value_of, width_for
from typetoken.explore.labels import short_label
from typetoken.explore.periods import Group, group_of, no_such_field
from typetoken.explore.search import Block
from typetoken.explore.sentences import Context

MILLION, RESAMPLES = 1e6, 2000
FEW_DOCUMENTS = 5  # resampling fewer says next to nothing


@dataclass(frozen=True)
class Counted:
    metadata: list[Metadata]
    words: np.ndarray  # of each document
    hits: np.ndarray  # by query and document

    @classmethod
    def in_blocks(cls, blocks: Iterable[Block]) -> Self:
        metadata: dict[str, Metadata] = {}
        totals: dict[str, Any] = defaultdict(int)
        for block in blocks:
            size = len(block.described)
            hits = [np.bincount(block.document[own[:, 0]], minlength=size) for own in block.hits]
            counts = np.column_stack([block.words, *hits])
            for place in np.flatnonzero(block.wanted & (counts[:, 0] > 0)):
                metadata[block.described[place]] = block.metadata[place]
                totals[block.described[place]] += counts[place]
        if not totals:
            raise InputError("The documents that meet --where have no words.")
        words, *hits = np.array(list(totals.values())).T
        return cls(list(metadata.values()), words, np.array(hits))


def source_of(metadata: Metadata) -> str:
    return Context("", 0, 0, metadata).source


def interval(hits: np.ndarray, words: np.ndarray, seed: int) -> tuple[float, float]:
    """Of the rate per million, from resampling whole documents, since words come in bursts."""
    if len(words) < FEW_DOCUMENTS or not hits.any():
        return np.nan, np.nan
    random = Stream.RESAMPLED_FREQUENCY.generator(seed)
    draws = (random.integers(len(words), size=len(words)) for _ in range(RESAMPLES))
    low, high = np.quantile([hits[own].sum() / words[own].sum() for own in draws], [0.025, 0.975])
    return MILLION * low, MILLION * high


@dataclass(frozen=True)
class Frequencies:
    counted: Counted
    queries: Sequence[str]
    by: str
    width: int | None
    members: dict[Group, np.ndarray]  # each group's documents, the groups in their order

    @classmethod
    def of(cls, counted: Counted, queries: Sequence[str], by: str, width: int | None) -> Self:
        width, members = width or width_for(counted.metadata, by), defaultdict(list)
        for place, metadata in enumerate(counted.metadata):
            if group := group_of(metadata, by, width):
                members[group].append(place)
        if not members:
            raise no_such_field(by, width, {field for own in counted.metadata for field in own})
        return cls(counted, queries, by, width, {g: np.array(members[g]) for g in sorted(members)})

    @property
    def ungrouped(self) -> int:
        return len(self.counted.words) - sum(map(len, self.members.values()))

    def of_groups(self, seed: int) -> pd.DataFrame:
        rows = []
        for query, counts in zip(self.queries, self.counted.hits, strict=True):
            for group, places in self.members.items():
                hits, words = counts[places], self.counted.words[places]
                low, high = interval(hits, words, seed)
                top = short_label(self.counted.metadata[places[hits.argmax()]])
                rows.append(
                    {"word": query, "group": group.name, "documents": len(places)}
                    | {"words": words.sum(), "count": hits.sum()}
                    | {"per_million": MILLION * hits.sum() / words.sum(), "low": low, "high": high}
                    | {"documents_with": np.count_nonzero(hits), "top_count": hits.max()}
                    | {"top_document": top if hits.any() else ""}
                )
        return pd.DataFrame(rows)

    def of_documents(self) -> pd.DataFrame:
        metadata, words = self.counted.metadata, self.counted.words
        return pd.DataFrame(
            {"word": query, "group": group.name, "value": value_of(metadata[place], self.by)}
            | {"source": source_of(metadata[place]), "words": words[place], "count": counts[place]}
            | {"per_million": MILLION * counts[place] / words[place]}
            for query, counts in zip(self.queries, self.counted.hits, strict=True)
            for group, places in self.members.items()
            for place in places
        )
