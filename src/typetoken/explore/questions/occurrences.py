"""The occurrences of some queries: a sample of them, their sentences, and their vectors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from typetoken.core.hashing import key_factor
from typetoken.corpus.index.tokens import PRINTED
from typetoken.corpus.sampling.occurrences import occurrence_ids
from typetoken.corpus.shards import end_of_term
from typetoken.embeddings.encoders.align import Reading
from typetoken.embeddings.states.on_demand import StoredEncoder
from typetoken.explore.meaning.sampling import NEAR, SHORT, draw_sample
from typetoken.explore.text.contexts import Context, contexts_in
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Search

OFFERED = 30  # times as many as are wanted are enough to draw a varied sample from
_READ = (*PRINTED, "starts", "lengths", "edits")
_COLUMNS = ["word", "stretch", "sentence", "start", "end", "first", "last", "short", "hash", "own"]


class Found:
    """`rows` has one for each occurrence in a compared group. Its `word` is its query's place."""

    def __init__(
        self, search: Search, queries: Sequence[Query], forms: FoundForms | None = None
    ) -> None:
        self._search, self._queries, parts = search, queries, []
        for block in search.blocks(*queries):
            if forms:
                forms.add(block)
            of_forms, of_terms = (block.sentences[h].to_numpy() for h in ("hash", "term_hash"))
            for word, query in enumerate(queries):
                spans = block.whole_terms(block.spans(query)) if query.term else block.spans(query)
                at, starts, ends = block.hits(spans).T
                columns = [
                    np.full(len(at), word),
                    block.stretch[at],
                    block.first + at,
                    starts,
                    ends,
                ]
                columns += [*spans.T, block.sizes[at] < SHORT]
                parts.append([*columns, (of_terms if query.term else of_forms)[at], of_forms[at]])
        rows = pd.DataFrame(
            dict(zip(_COLUMNS, map(np.concatenate, zip(*parts, strict=True)), strict=True))
        )
        rows["unit"] = search.design.units[rows["stretch"]]
        rows["group"] = search.design.of_stretch[rows["stretch"]]
        self.rows = rows[rows["unit"] >= 0]
        # Whether no document is left out. Repeats are dropped within each group, which may differ.
        self.is_whole = bool((search.design.units >= 0).all()) and not search.deduplicate

    def sample(self, counts: Sequence[int]) -> pd.DataFrame:
        """So many of each word in each group: as a comparison draws them, or else as distilling."""
        search, wanted = self._search, np.array(counts)
        keys = self.rows["hash"].to_numpy() * np.uint64(key_factor(search.seed))
        cells = (self.rows["word"] * len(search.names) + self.rows["group"]).to_numpy()
        share = OFFERED * wanted[self.rows["word"]] / np.bincount(cells)[cells]
        rows = self.rows.assign(key=keys)[keys / 2.0**64 <= share]
        if len(search.names) > 1:
            return draw_sample(lambda: [rows], search.design, wanted, search.seed)
        rows = rows.sort_values(["word", "key", "start"]).drop_duplicates(["word", "key", "start"])
        return rows[rows.groupby("word").cumcount() < wanted[rows["word"]]].reset_index(drop=True)

    def contexts(self, rows: pd.DataFrame, to_encode: bool = False) -> list[Context]:
        """Only those `to_encode` have their terms and modern spelling, which is slower."""
        index, found = self._search.index, {}
        for place, row in sorted(enumerate(rows.itertuples()), key=lambda each: each[1].sentence):
            term = self._queries[row.word].term * to_encode
            stored = index.sentence(row.sentence, _READ if term else PRINTED, as_terms=bool(term))
            end = end_of_term(stored, row.start, term) if term else row.end
            span = row.start, end, term or stored["text"][row.start : end]
            metadata = self._search.metadata[index.stretches.document[row.stretch]]
            (found[place],) = contexts_in(stored, [span], metadata, index.lexicon.normalise)
        return [found[place] for place in range(len(rows))]

    def vectors(self, rows: pd.DataFrame, encoder: StoredEncoder) -> np.ndarray:
        """Each one's last layer and sum of layers, or zeros."""
        of_terms = np.array([len(query.term) for query in self._queries])[rows["word"]]
        lengths = np.where(of_terms, of_terms, rows["end"] - rows["start"])

        def readings(places: np.ndarray) -> list[Reading]:
            return [
                c.read or (c.sentence, c.start, c.end)
                for c in self.contexts(rows.iloc[places], to_encode=True)
            ]

        ids = occurrence_ids(rows["hash"].to_numpy(), rows["start"].to_numpy(), lengths)
        return encoder(ids, readings)

    def company(self, rows: pd.DataFrame) -> list[list[str]]:
        """The terms round each, but for its own."""
        terms = np.full((len(rows), 2 * NEAR), -1)
        for block in self._search.blocks():
            inside = rows["sentence"].between(block.first, block.first + len(block.counts) - 1)
            terms[inside] = block.company(rows[inside][["first", "last"]].to_numpy(), NEAR)
        numbers = np.unique(terms[terms >= 0]).tolist()
        names = dict(zip(numbers, self._search.lexicon.named(numbers), strict=True))
        own = {query.term for query in self._queries}
        return [[names[n] for n in row if n >= 0 and names[n] not in own] for row in terms.tolist()]


def how_read(encoder: StoredEncoder) -> str:
    store, card = encoder.store, encoder.card
    reach = f"{store.reach} words on each side" if store.reach else "whole sentences"
    name = card.model.rstrip("/").rpartition("/")[2]  # a folder's path is nobody's business
    return f"{name} (revision {card.revision[:12]}, {store.precision}) read {reach}."
