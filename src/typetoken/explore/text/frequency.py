"""How often some words occur in each period or other group, and how evenly over its documents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.streams import Stream
from typetoken.corpus.selections.fields import value_of
from typetoken.explore.text.contexts import short_label, source_of
from typetoken.explore.text.search import Query, Search

MILLION, RESAMPLES = 1e6, 2000
FEW_DOCUMENTS = 5  # resampling fewer says next to nothing


def interval(hits: np.ndarray, words: np.ndarray, seed: int) -> tuple[float, float]:
    """The rate's 95 % bootstrap interval. It draws whole documents, since words come in bursts."""
    if len(words) < FEW_DOCUMENTS or not hits.any():
        return np.nan, np.nan
    random = Stream.RESAMPLED_FREQUENCY.generator(seed)
    draws = (random.integers(len(words), size=len(words)) for _ in range(RESAMPLES))
    rates = [hits[drawn].sum() / words[drawn].sum() for drawn in draws]
    low, high = np.quantile(rates, [0.025, 0.975])
    return MILLION * low, MILLION * high


class Frequencies:
    """Counts the queries in each document. Documents and groups without words are left out."""

    def __init__(self, search: Search, queries: Sequence[Query]) -> None:
        self.search, self._words = search, np.zeros(len(search.metadata), np.int64)
        by_text = {query.text: query for query in queries}
        self.hits = {text: np.zeros_like(self._words) for text in by_text}
        for block in search.blocks():
            np.add.at(self._words, block.document, block.sizes())
            for text, query in by_text.items():
                np.add.at(self.hits[text], block.document[block.hits(query)[:, 0]], 1)
        documents = np.flatnonzero(self._words)
        groups = search.group_of[documents]
        self.ungrouped = np.count_nonzero(groups < 0)
        self.members = {
            search.names[group]: documents[groups == group]
            for group in np.unique(groups[groups >= 0])
        }
        if not self.members:
            raise InputError(f"The chosen documents that have a '{search.by}' have no words.")

    @cached_property
    def by_group(self) -> pd.DataFrame:
        rows = []
        for query, counts in self.hits.items():
            for group, documents in self.members.items():
                hits, words = counts[documents], self._words[documents]
                low, high = interval(hits, words, self.search.prepared.seed)
                top = short_label(self.search.metadata[documents[hits.argmax()]])
                rows.append(
                    {"word": query, "group": group, "documents": len(documents)}
                    | {"words": words.sum(), "count": hits.sum()}
                    | {"per_million": MILLION * hits.sum() / words.sum(), "low": low, "high": high}
                    | {"documents_with": np.count_nonzero(hits), "top_count": hits.max()}
                    | {"top_document": top if hits.any() else ""}
                )
        return pd.DataFrame(rows)

    @cached_property
    def by_document(self) -> pd.DataFrame:
        metadata, words = self.search.metadata, self._words
        return pd.DataFrame(
            {"word": query, "group": group, "value": value_of(metadata[n], self.search.by)}
            | {"source": source_of(metadata[n]), "words": words[n], "count": counts[n]}
            | {"per_million": MILLION * counts[n] / words[n]}
            for query, counts in self.hits.items()
            for group, documents in self.members.items()
            for n in documents
        )
