"""A block of the corpus's tokens, and the places in it that a query finds."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.corpus.index.tokens import TokenIndex, Tokens
from typetoken.explore.text.query import Query

_IN_CACHE = 32_768  # tokens


def _looked_up(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`table[rows]`, for which NumPy would first copy all rows into wider numbers."""
    values = np.empty(len(rows), table.dtype)
    for at in range(0, len(rows), _IN_CACHE):
        table.take(rows[at : at + _IN_CACHE], out=values[at : at + _IN_CACHE], mode="wrap")
    return values


class Scan(NamedTuple):
    sought: np.ndarray  # all of the lexicon's rows that queries will start from, as a mask
    found: dict[int, np.ndarray]  # their tokens by each block's first sentence, if they are few


class Block:
    """Consecutive sentences. They and their tokens are known by their numbers in the block."""

    def __init__(
        self,
        index: TokenIndex,
        tokens: Tokens,
        stretch: np.ndarray,
        counts: np.ndarray,
        scan: Scan,
    ) -> None:
        self.index, self.lexicon, self._scan = index, index.lexicon, scan
        self.first, self.sentences, self._listed_phrases = tokens
        self.stretch, self.document = stretch, index.stretches.document[stretch]  # each sentence's
        self.counts = counts  # whether each sentence is in a wanted document, and no dropped repeat
        self.bounds: np.ndarray = self.sentences["words"].offsets.to_numpy()
        self._rows: np.ndarray = self.sentences["words"].values.to_numpy()
        self._starts: np.ndarray = self.sentences["starts"].values.to_numpy()
        self._spans: dict[Query, np.ndarray] = {}

    @cached_property
    def sizes(self) -> np.ndarray:
        """The words that each sentence adds. A listed phrase is one, as everywhere in a study."""
        sizes, (firsts, lasts, _) = np.diff(self.bounds), self._listed_phrases.T
        np.subtract.at(sizes, self.sentence_of(firsts), lasts - firsts)
        return sizes * self.counts

    def words(self, of_term: np.ndarray, of_row: np.ndarray) -> np.ndarray:
        """A value for each of those words. `of_row` is `of_term` for the lexicon's rows."""
        values = _looked_up(of_row, self._rows)
        values[self._listed_phrases[:, 0]] = of_term[self._phrase_terms]
        if len(self._inside_phrases) or not self.counts.all():
            kept = np.repeat(self.counts, np.diff(self.bounds))
            kept[self._inside_phrases] = False
            return values[kept]
        return values

    def company(self, spans: np.ndarray, window: int) -> np.ndarray:
        """For each span, the terms of so many words on each side in its sentence, and else -1."""
        inside, firsts = self._inside_phrases, self._listed_phrases[:, 0]

        def as_word(tokens: np.ndarray) -> np.ndarray:
            return tokens - np.searchsorted(inside, tokens, "right")

        sentences, steps = self.sentence_of(spans[:, 0]), np.arange(1, window + 1)
        words = np.hstack([as_word(spans[:, :1]) - steps[::-1], as_word(spans[:, 1:]) + steps])
        opening, closing = as_word(self.bounds[sentences]), as_word(self.bounds[sentences + 1] - 1)
        is_near = (words >= opening[:, None]) & (words <= closing[:, None])
        tokens = words[is_near]
        tokens += np.searchsorted(as_word(inside), tokens)
        terms = self.lexicon.term_of[self._rows[tokens]]
        opens_phrase = np.isin(tokens, firsts)
        terms[opens_phrase] = self._phrase_terms[np.searchsorted(firsts, tokens[opens_phrase])]
        company = np.full(words.shape, -1, np.int32)
        company[is_near] = terms
        return company

    def hits(self, spans: np.ndarray) -> np.ndarray:
        """Rows of sentence, and of start and end in its text."""
        firsts, lasts = spans.T
        return np.column_stack([self.sentence_of(firsts), self._starts[firsts], self._ends(lasts)])

    def spans(self, query: Query) -> np.ndarray:
        """Rows of first and last token, in the order of the text."""
        if query not in self._spans:
            found = self._find(query)
            self._spans[query] = found[self.counts[self.sentence_of(found[:, 0])]]
        return self._spans[query]

    def whole_terms(self, spans: np.ndarray) -> np.ndarray:
        """Without the words that are only a part of a listed phrase."""
        parts = np.append(self._listed_phrases[:, 0], self._inside_phrases)
        return spans[(spans[:, 0] < spans[:, 1]) | ~np.isin(spans[:, 0], parts)]

    def forms_in(self, spans: np.ndarray) -> dict[str, int]:
        """How often each run of forms stands in the spans."""
        distinct, counts = pc.value_counts(self.forms_of(spans)).flatten()
        return dict(zip(distinct.to_pylist(), counts.to_pylist(), strict=True))

    def forms_of(self, spans: np.ndarray) -> pa.Array:
        """Each one's, with spaces between them."""
        firsts, lasts = spans.T
        tokens = firsts[:, None] + np.arange((lasts - firsts).max(initial=0) + 1)
        rows = self._rows[tokens[tokens <= lasts[:, None]]]
        forms = self.lexicon.rows["form"].take(rows).cast(pa.string()).combine_chunks()
        runs = pa.ListArray.from_arrays(np.append(0, np.cumsum(lasts - firsts + 1)), forms)
        return pc.binary_join(runs, " ")

    def tally(self, wanted: np.ndarray) -> Counter[int]:
        """The tokens of some of the lexicon's rows, by row."""
        tokens = self._among(wanted)
        rows = self._rows[tokens[self.counts[self.sentence_of(tokens)]]]
        distinct, counts = np.unique(rows, return_counts=True)
        return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))

    def sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds, tokens.astype(self.bounds.dtype), "right") - 1

    @cached_property
    def _candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """One pass over all tokens serves every query. They come with their rows."""
        if (tokens := self._scan.found.get(self.first)) is None:
            tokens = np.flatnonzero(_looked_up(self._scan.sought, self._rows))
            if len(tokens) < len(self._rows) / 100:
                self._scan.found[self.first] = tokens
        return tokens, self._rows[tokens]

    def _among(self, mask: np.ndarray) -> np.ndarray:
        tokens, rows = self._candidates
        return tokens[mask[rows]]

    def _ends(self, tokens: np.ndarray) -> np.ndarray:
        return self._starts[tokens] + self.lexicon.lengths[self._rows[tokens]]

    def _find(self, query: Query) -> np.ndarray:
        spans = [self._matches(run, query.spans_punctuation) for run in query.masks]
        if query.listed_phrases:
            listed = self._listed_phrases
            spans.append(listed[np.isin(listed[:, 2], query.listed_phrases), :2])
        return without_overlaps(np.concatenate(spans))

    def _matches(self, run: list[np.ndarray], spans_punctuation: bool) -> np.ndarray:
        """The first and last token wherever the run's words follow each other in a sentence."""
        firsts = self._among(run[0])
        for step, mask in enumerate(run[1:], 1):
            firsts = firsts[firsts + step < len(self._rows)]
            firsts = firsts[mask[self._rows[firsts + step]]]
        if run[1:]:
            firsts = firsts[firsts + len(run) <= self.bounds[self.sentence_of(firsts) + 1]]
        for step in range(0 if spans_punctuation else len(run) - 1):
            firsts = firsts[self._only_space_after(firsts + step)]
        return np.column_stack([firsts, firsts + len(run) - 1])

    def _only_space_after(self, tokens: np.ndarray) -> np.ndarray:
        """Whether nothing else stands between each token and the next in its sentence."""
        rows, row_of_token = np.unique(self.sentence_of(tokens), return_inverse=True)
        texts = self.index.texts(self.first + rows)
        offsets = np.cumsum([0, *map(len, texts)])[row_of_token]
        characters = np.frombuffer("".join(texts).encode("utf-32-le"), "<U1")
        visible = np.append(0, np.cumsum(~np.strings.isspace(characters)))
        return visible[offsets + self._starts[tokens + 1]] <= visible[offsets + self._ends(tokens)]

    @property
    def _phrase_terms(self) -> np.ndarray:
        return self.lexicon.phrase_terms[self._listed_phrases[:, 2]]

    @cached_property
    def _inside_phrases(self) -> np.ndarray:
        """All tokens of the listed phrases but their first."""
        firsts, lasts, _ = self._listed_phrases.T
        tokens = firsts[:, None] + np.arange(1, (lasts - firsts).max(initial=0) + 1)
        return tokens[tokens <= lasts[:, None]]


def without_overlaps(spans: np.ndarray) -> np.ndarray:
    """Sorts the spans. Where two overlap, the earlier and then the longer one stays."""
    if not np.all(spans[1:, 0] > spans[:-1, 1]):
        spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]
    if np.all(spans[1:, 0] > spans[:-1, 1]):
        return spans
    kept, end = [], -1
    for index, (first, last) in enumerate(zip(*spans.T.tolist(), strict=True)):
        if first > end:
            kept.append(index)
            end = last
    return spans[kept]
