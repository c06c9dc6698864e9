"""The search through a stored corpus, block by block."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter, ValidationError

from typetoken.config.base import CheckedCondition, Condition
from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.documents import field_named, is_wanted
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.fields import value_of, width_for
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.terms.apply import PhraseFinder
from typetoken.corpus.terms.table import ShardWords, Terms
from typetoken.explore.text.contexts import Documents
from typetoken.explore.text.query import VALUES_NAMED, Query

UNWANTED = -2  # in place of a group's number; -1 is for wanted documents that fit no group
_COLUMNS = ("text", "printed", "hash", "words", "starts")
_CONDITION = TypeAdapter[Condition](CheckedCondition)

Where = Mapping[str, Condition]  # by field of the metadata


class Lexicon:
    """A shard's words as rows: each one's form and term, and perhaps its spelling."""

    def __init__(self, types: pa.Array, terms: Terms, table: Path | None) -> None:
        self._words = table and ShardWords.read(types, table)
        if self._words:
            self.table = self._words.rows.select(["form", "spelling", "term"])
        else:
            self.table = pa.table({"form": types, "term": types})
        self._terms = terms
        self.masks = cache(partial(Query.masks, lexicon=self.table))  # of a query, for all blocks
        self.lengths: np.ndarray = pc.utf8_length(self.table["form"]).to_numpy()

    def rows_of(self, sentences: pa.RecordBatch, wanted: np.ndarray) -> np.ndarray:
        """Each token's row, if that is a wanted one, and otherwise one that is not."""
        if not self._words:
            return sentences["words"].values.to_numpy()
        return self._words.of_tokens(sentences, wanted)

    @cached_property
    def phrase_finder(self) -> PhraseFinder | None:
        """For the phrases that the config lists, if it lists any."""
        if not self._terms.facts["phrases"]:
            return None
        return PhraseFinder(self.table["form"].to_pylist(), self._terms)


def documents_meeting(stretches: Stretches, where: Any) -> frozenset[str]:
    """As the shards describe them. `where` has plain values, as in a config."""
    if not isinstance(where, Mapping):
        raise InputError("'where' must map fields to conditions, as in {'author': '*Goethe*'}.")
    checked = {}
    for name, condition in where.items():
        try:
            checked[str(name)] = _CONDITION.validate_python(condition)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise InputError(f"where, {name}: {cause}") from None
    return frozenset(compress(stretches.described, wanted_documents(stretches, checked)))


def wanted_documents(stretches: Stretches, where: Where) -> np.ndarray:
    """Whether each document is chosen. Conditions that none meets raise an InputError."""
    wanted = np.array([is_wanted(metadata, where) for metadata in stretches.metadata])
    if where and not wanted.any():
        examples = " ".join(_some_values(stretches, field) for field in where)
        raise InputError(f"No document meets the condition on {' and '.join(where)}. {examples}")
    return wanted


def _some_values(stretches: Stretches, field: str) -> str:
    if not field_named(field, stretches.fields):
        raise InputError(f"No document has a '{field}'. {suggestion(field, stretches.fields)}")
    values = dict.fromkeys(filter(None, (value_of(facts, field) for facts in stretches.metadata)))
    return f"'{field}' has values such as: {' | '.join(list(values)[:VALUES_NAMED])}."


class Block:
    """Consecutive sentences of one shard. A token is known by its number in the block."""

    def __init__(
        self, sentences: pa.RecordBatch, lexicon: Lexicon, document: np.ndarray, counts: np.ndarray
    ) -> None:
        self.sentences, self.lexicon = sentences, lexicon
        self.document = document  # the number of each sentence's
        self.counts = counts  # whether each sentence is in a wanted document, and no dropped repeat
        self._bounds: np.ndarray = sentences["words"].offsets.to_numpy()
        self._words: np.ndarray = sentences["words"].values.to_numpy()
        self._starts: np.ndarray = sentences["starts"].values.to_numpy()
        self._ends: np.ndarray = self._starts + lexicon.lengths[self._words]
        self._spans: dict[Query, np.ndarray] = {}

    def sizes(self) -> np.ndarray:
        """The words that each sentence adds. A listed phrase is one, as everywhere in a study."""
        sizes, (firsts, lasts, _) = np.diff(self._bounds), self._listed_phrases.T
        np.subtract.at(sizes, self._sentence_of(firsts), lasts - firsts)
        return sizes * self.counts

    def hits(self, query: Query) -> np.ndarray:
        """Rows of sentence, start and end, in the order of the text."""
        firsts, lasts = self.spans(query).T
        return np.column_stack([self._sentence_of(firsts), self._starts[firsts], self._ends[lasts]])

    def spans(self, query: Query) -> np.ndarray:
        """The same as rows of first and last token."""
        if query not in self._spans:
            found = self._find(query)
            self._spans[query] = found[self.counts[self._sentence_of(found[:, 0])]]
        return self._spans[query]

    def forms_in(self, spans: np.ndarray) -> dict[str, int]:
        """How often each run of forms stands in the spans."""
        firsts, lasts = spans.T
        tokens = firsts[:, None] + np.arange((lasts - firsts).max(initial=0) + 1)
        words = self._words[tokens[tokens <= lasts[:, None]]]
        forms = self.lexicon.table["form"].take(words).cast(pa.string()).combine_chunks()
        runs = pa.ListArray.from_arrays(np.append(0, np.cumsum(lasts - firsts + 1)), forms)
        distinct, counts = pc.value_counts(pc.binary_join(runs, " ")).flatten()
        return dict(zip(distinct.to_pylist(), counts.to_pylist(), strict=True))

    def tally(self, wanted: np.ndarray) -> Counter[tuple[str, str]]:
        """The tokens of some of the lexicon's rows, by term and form."""
        rows = self.lexicon.rows_of(self.sentences, wanted)
        rows = rows[wanted[rows] & np.repeat(self.counts, np.diff(self._bounds))]
        rows, counts = np.unique(rows, return_counts=True)
        tally = Counter[tuple[str, str]]()
        for row, count in zip(self.lexicon.table.take(rows).to_pylist(), counts, strict=True):
            tally[row["term"], row["form"]] += int(count)
        return tally

    def _find(self, query: Query) -> np.ndarray:
        spans = [self._matches(run, query.spans_punctuation) for run in self.lexicon.masks(query)]
        if query.listed_phrases:
            listed = self._listed_phrases
            spans.append(listed[np.isin(listed[:, 2], query.listed_phrases), :2])
        return _without_overlaps(np.concatenate(spans))

    def _matches(self, run: list[np.ndarray], spans_punctuation: bool) -> np.ndarray:
        """The first and last token wherever the run's words follow each other in a sentence."""
        firsts = np.arange(len(self._words) - len(run) + 1)
        for step, mask in enumerate(run):
            firsts = firsts[mask[self.lexicon.rows_of(self.sentences, mask)[firsts + step]]]
        firsts = firsts[firsts + len(run) <= self._bounds[self._sentence_of(firsts) + 1]]
        for step in range(0 if spans_punctuation else len(run) - 1):
            firsts = firsts[self._only_space_after(firsts + step)]
        return np.column_stack([firsts, firsts + len(run) - 1])

    def _only_space_after(self, tokens: np.ndarray) -> np.ndarray:
        """Whether nothing else stands between each token and the next in its sentence."""
        rows, row_of_token = np.unique(self._sentence_of(tokens), return_inverse=True)
        texts = self.sentences["text"].take(rows).to_pylist()
        offsets = np.cumsum([0, *map(len, texts)])[row_of_token]
        characters = np.frombuffer("".join(texts).encode("utf-32-le"), "<U1")
        visible = np.append(0, np.cumsum(~np.strings.isspace(characters)))
        return visible[offsets + self._starts[tokens + 1]] <= visible[offsets + self._ends[tokens]]

    def _sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._bounds, tokens, "right") - 1

    @cached_property
    def _listed_phrases(self) -> np.ndarray:
        """Rows of first token, last token and phrase, just as the study's terms have them."""
        find = self.lexicon.phrase_finder
        spans = find(self.sentences, self._ends - self._starts) if find else []
        return np.array(spans, np.int64).reshape(-1, 3)


def _without_overlaps(spans: np.ndarray) -> np.ndarray:
    """Sorts the spans. Where two overlap, the earlier and then the longer one stays."""
    spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]
    if np.all(spans[1:, 0] > spans[:-1, 1]):
        return spans
    kept, end = [], -1
    for index, (first, last) in enumerate(zip(*spans.T.tolist(), strict=True)):
        if first > end:
            kept.append(index)
            end = last
    return spans[kept]


class Search:
    """The documents that a question is about, in groups as `change` would make them.

    Without `by` they are one group. Without `width`, years get a width that suits them.
    """

    def __init__(
        self,
        prepared: Prepared,
        where: Where,
        by: str = "",
        width: int | None = None,
        among: Documents = None,
    ) -> None:
        self.prepared, self.terms = prepared, Terms(prepared.text, prepared.terms)
        self._corpus = Corpus(prepared.shards, deduplicate=prepared.deduplicate)
        stretches = self._corpus.stretches
        wanted = wanted_documents(stretches, where)
        if among is not None:
            wanted &= [document in among for document in stretches.described]
        self.metadata, self.by = stretches.metadata, by
        self.width = width or width_for(list(compress(self.metadata, wanted)), by)
        self.groups = self._divide(where) if by else Groups.whole(stretches, "documents")
        self.names = self.groups.names
        self.group_of = np.where(wanted, self.groups.of_document, UNWANTED)  # each document

    def _divide(self, where: Where) -> Groups:
        stretches, by = self._corpus.stretches, self.by
        groups = Groups.divide(stretches, by, self.width, where=where)
        if groups.names:
            return groups
        if self.width and field_named(by, stretches.fields):
            raise InputError(f"No document's '{by}' is a year or a number. Leave out --width.")
        advice = suggestion(by, stretches.fields - {groups.field})
        raise InputError(f"No document has a '{by}'. Name a field with --by. {advice}")

    def blocks(self) -> Iterator[Block]:
        document_of = self._corpus.stretches.document
        group_of, firsts = self.group_of[document_of], None
        if self._corpus.deduplicate:
            firsts = self._corpus.first_occurrences(group_of)
        for types, blocks in self._corpus.shards(_COLUMNS):
            lexicon = Lexicon(types, self.terms, self.prepared.terms)
            for block in blocks:
                counts = group_of[block.stretch] != UNWANTED
                if firsts:
                    counts &= firsts[block.positions]
                if counts.any():
                    yield Block(block.batch, lexicon, document_of[block.stretch], counts)
