"""A query's occurrences, each with the text to its left and right."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, groupby
from typing import Any, NamedTuple

import numpy as np

from typetoken.core.hashing import key_factor
from typetoken.corpus.index.tokens import PRINTED
from typetoken.corpus.selections.fields import number_in, value_of
from typetoken.explore.text.block import Block
from typetoken.explore.text.contexts import (
    EXCERPT,
    LONGEST_QUOTED,
    Context,
    contexts_in,
    printed_text,
    whole_words,
)
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import UNWANTED, Search

CHARACTERS = 150  # on each side
COLUMNS = ("left", "match", "right", "sentence")


class Only(NamedTuple):
    """The occurrences in one form, or with a term within so many words."""

    form: str | None = None
    near: int | None = None
    window: int = 0


EVERY = Only()


@dataclass(frozen=True)
class Line:
    """The sides reach into the neighbouring sentences, but not into another document."""

    left: str
    right: str
    context: Context


@dataclass(frozen=True)
class GroupLines:
    name: str | None  # None for the documents that fit no group
    hits: int
    documents: int  # with a hit
    lines: list[Line]  # in the order of the draw, so that a larger sample starts with a smaller

    def sorted_by(self, order: str) -> list[Line]:
        in_corpus = sorted(self.lines, key=lambda line: (line.context.position, line.context.start))
        return sorted(in_corpus, key=ORDERS[order])


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _year(line: Line) -> float:
    year = number_in(value_of(line.context.metadata, "year"))
    return np.inf if year is None else year


ORDERS: dict[str, Callable[[Line], Any]] = {
    "year": _year,
    "left": lambda line: _words(line.left)[::-1],
    "word": lambda line: line.context.form.casefold(),
    "right": lambda line: _words(line.right),
}


def _hits(block: Block, query: Query, only: Only) -> np.ndarray:
    spans = block.spans(query)
    if only.form:
        spans = spans[np.asarray(block.forms_of(spans)) == only.form]
    if only.near is not None:
        spans = spans[(block.company(spans, only.window) == only.near).any(axis=1)]
    return block.hits(spans)


def _places(block: Block, hits: np.ndarray) -> np.ndarray:
    """Rows of document, sentence in the corpus, start and end."""
    return np.column_stack([block.document[hits[:, 0]], np.add(hits, [block.first, 0, 0])])


def concordance_lines(
    search: Search,
    query: Query,
    count: int | None,
    forms: FoundForms | None = None,
    only: Only = EVERY,
) -> list[GroupLines]:
    """Up to `count` lines, or all, of each group that has any. They are drawn by lowest hash."""
    drawn = np.empty((0, 4), np.int64)  # each one's document, sentence, start and end
    ranks, totals = np.empty(0, np.uint64), np.zeros(len(search.metadata), np.int64)
    factor = np.uint64(key_factor(search.seed))
    for block in search.blocks(query):
        hits = _hits(block, query, only)
        if forms:
            forms.add(block)
        np.add.at(totals, block.document[hits[:, 0]], 1)
        hashes = block.sentences["hash"].to_numpy()[hits[:, 0]]
        ranks = np.append(ranks, (hashes + hits[:, 1].astype("u8")) * factor)
        drawn = np.vstack([drawn, _places(block, hits)])
        order = np.lexsort((ranks, groups := search.group_of[drawn[:, 0]]))
        nth_in_group = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        kept = order[nth_in_group < (count or len(order))]
        drawn, ranks = drawn[kept], ranks[kept]
    in_order = np.lexsort(drawn.T[2:0:-1])
    lines = dict(zip(in_order.tolist(), _lines(search, drawn[in_order]), strict=True))
    results, groups = [], search.group_of[drawn[:, 0]]
    for group in sorted(set(groups.tolist()), key=lambda group: (group < 0, group)):
        name, counts = search.names[group] if group >= 0 else None, totals[search.group_of == group]
        own = [lines[number] for number in np.flatnonzero(groups == group).tolist()]
        results.append(GroupLines(name, int(counts.sum()), int(np.count_nonzero(counts)), own))
    return results


def drawn_contexts(search: Search, query: Query, count: int) -> list[Context]:
    """The concordance's first draws. As in an encoder's sample, a sentence is not repeated."""
    search.deduplicate = True
    groups = concordance_lines(search, query, count)
    return [line.context for group in groups for line in group.lines]


def concordance_table(
    search: Search, query: Query, only: Only = EVERY
) -> tuple[list[str], Iterator[list[Any]]]:
    """The columns, and a row for every occurrence with its document's metadata."""
    documents = compress(search.metadata, search.group_of != UNWANTED)
    fields = list(dict.fromkeys(field for metadata in documents for field in metadata))

    def rows() -> Iterator[list[Any]]:
        for block in search.blocks(query):
            for line in _lines(search, _places(block, _hits(block, query, only))):
                context = line.context
                facts = [_shortened(context.metadata.get(field)) for field in fields]
                yield [line.left, context.form, line.right, context.sentence, *facts]

    names = [f"document_{field}" if field in COLUMNS else field for field in fields]
    return [*COLUMNS, *names], rows()


def _shortened(value: Any) -> Any:
    """A field may hold a whole text, which every row would repeat."""
    is_long = isinstance(value, str) and len(value) > LONGEST_QUOTED
    return f"{whole_words(value, EXCERPT)} …" if is_long else value


def _lines(search: Search, places: np.ndarray) -> Iterator[Line]:
    """For rows of document, sentence, start and end. A sentence is decoded only once."""
    stretches = search.index.stretches
    sentence = lru_cache(maxsize=CHARACTERS)(partial(search.index.sentence, columns=PRINTED))

    def continued(side: str, number: int, step: int, document: int) -> str:
        """A side reads away from the hit, so the left one backwards."""
        while len(side) < CHARACTERS and stretches.document_of(number := number + step) == document:
            text = printed_text(sentence(number))
            side += " " + (text[:CHARACTERS] if step > 0 else text[-CHARACTERS:][::-1])
        return whole_words(side, CHARACTERS)

    for (document, number), hits in groupby(places.tolist(), lambda place: place[:2]):
        row, metadata = sentence(number), search.metadata[document]
        spans = [(start, end, row["text"][start:end]) for *_, start, end in hits]
        for context in contexts_in(row, spans, metadata, search.lexicon.normalise):
            left = continued(context.sentence[: context.start][::-1], number, -1, document)[::-1]
            right = continued(context.sentence[context.end :], number, 1, document)
            yield Line(left, right, context)
