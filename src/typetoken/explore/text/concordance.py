"""A query's occurrences, each with the text to its left and right."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import compress, groupby
from typing import Any

import numpy as np

from typetoken.core.hashing import key_factor
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.fields import number_in, value_of
from typetoken.explore.text.contexts import (
    EXCERPT,
    LONGEST_QUOTED,
    Context,
    Documents,
    contexts_in,
    whole_words,
)
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import UNWANTED, Block, Search

CHARACTERS = 150  # on each side
COLUMNS = ("left", "match", "right", "sentence")


@dataclass(frozen=True)
class Line:
    """The sides reach into the neighbouring sentences, but not into another document."""

    left: str
    right: str
    context: Context
    position: tuple[int, int]  # its block's number in the corpus, and its hit's in the block


@dataclass(frozen=True)
class GroupLines:
    name: str | None  # None for the documents that fit no group
    hits: int
    documents: int  # with a hit
    lines: list[Line]  # in the order of the draw, so that a larger sample starts with a smaller

    def sorted_by(self, order: str) -> list[Line]:
        return sorted(self.lines, key=lambda line: (ORDERS[order](line), line.position))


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


def concordance_lines(
    search: Search, query: Query, count: int | None, forms: FoundForms | None = None
) -> list[GroupLines]:
    """Up to `count` lines, or all, of each group that has any. They are drawn by lowest hash."""
    drawn: dict[int, list[tuple[int, Line]]] = defaultdict(list)
    totals = np.zeros(len(search.metadata), np.int64)
    factor = np.uint64(key_factor(search.prepared.seed))
    for number, block in enumerate(search.blocks()):
        hits = block.hits(query)
        if forms:
            forms.add(block)
        documents = block.document[hits[:, 0]]
        np.add.at(totals, documents, 1)
        groups = search.group_of[documents]
        ranks = (block.sentences["hash"].to_numpy()[hits[:, 0]] + hits[:, 1].astype("u8")) * factor
        order = np.lexsort((ranks, groups))
        nth_in_group = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        chosen = np.sort(order[nth_in_group < (count or len(order))]).tolist()
        for index, parts in zip(chosen, _lines(search, block, hits[chosen]), strict=True):
            drawn[groups[index]].append((int(ranks[index]), Line(*parts, (number, index))))
        for group in np.unique(groups):
            drawn[group] = sorted(drawn[group], key=lambda entry: entry[0])[:count]
    results = []
    for group in sorted(drawn, key=lambda group: (group < 0, group)):
        name = search.names[group] if group >= 0 else None
        counts, lines = totals[search.group_of == group], [line for _, line in drawn[group]]
        results.append(GroupLines(name, int(counts.sum()), int(np.count_nonzero(counts)), lines))
    return results


def drawn_contexts(prepared: Prepared, query: Query, count: int, among: Documents) -> list[Context]:
    """The concordance's first draws. As in an encoder's sample, a sentence is not repeated."""
    search = Search(prepared.model_copy(update={"deduplicate": True}), {}, among=among)
    groups = concordance_lines(search, query, count)
    return [line.context for group in groups for line in group.lines]


def concordance_table(search: Search, query: Query) -> tuple[list[str], Iterator[list[Any]]]:
    """The columns, and a row for every occurrence with its document's metadata."""
    documents = compress(search.metadata, search.group_of != UNWANTED)
    fields = list(dict.fromkeys(field for metadata in documents for field in metadata))
    rows = (
        [left, context.form, right, context.sentence]
        + [_shortened(context.metadata.get(field)) for field in fields]
        for block in search.blocks()
        for left, right, context in _lines(search, block, block.hits(query))
    )
    names = [f"document_{field}" if field in COLUMNS else field for field in fields]
    return [*COLUMNS, *names], rows


def _shortened(value: Any) -> Any:
    """A field may hold a whole text, which every row would repeat."""
    is_long = isinstance(value, str) and len(value) > LONGEST_QUOTED
    return f"{whole_words(value, EXCERPT)} …" if is_long else value


def _lines(search: Search, block: Block, hits: np.ndarray) -> Iterator[tuple[str, str, Context]]:
    """Each hit's left side, right side and context. A sentence is decoded only once."""
    names = [name for name in ("text", "printed") if name in block.sentences.schema.names]

    @cache
    def sentence(row: int) -> dict[str, Any]:
        return {name: block.sentences[name][row].as_py() for name in names}

    def continued(side: str, row: int, step: int) -> str:
        """A side reads away from the hit, so the left one backwards."""
        while len(side) < CHARACTERS and 0 <= row + step < len(block.document):
            if block.document[row + step] != block.document[row]:
                break
            row += step
            text = sentence(row).get("printed") or sentence(row)["text"]
            side += " " + (text[:CHARACTERS] if step > 0 else text[-CHARACTERS:][::-1])
        return whole_words(side, CHARACTERS)

    for row, in_row in groupby(hits.tolist(), lambda hit: hit[0]):
        spans = [(start, end, sentence(row)["text"][start:end]) for _, start, end in in_row]
        metadata = search.metadata[block.document[row]]
        for context in contexts_in(sentence(row), spans, metadata, search.terms.normalise):
            left = continued(context.sentence[: context.start][::-1], row, -1)[::-1]
            yield left, continued(context.sentence[context.end :], row, 1), context
