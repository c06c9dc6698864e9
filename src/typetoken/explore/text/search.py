"""The search through a stored corpus, block by block."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from typetoken.config.base import Condition
from typetoken.config.extras import MAX_GROUPS
from typetoken.config.questions import Scope
from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.counts import Flags, first_occurrences
from typetoken.corpus.documents import field_named, is_wanted
from typetoken.corpus.index.tokens import TokenIndex
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.fields import value_of, width_for
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.explore.text.block import Block, Scan
from typetoken.explore.text.contexts import Documents
from typetoken.explore.text.query import VALUES_NAMED, Query

UNWANTED = -2  # in place of a group's number; -1 is for wanted documents that fit no group
EVERYTHING = Scope()
_ONE = np.int32(1)  # of the counts' type, which NumPy adds many times faster

Where = Mapping[str, Condition]  # by field of the metadata
T = TypeVar("T")
_KEPT, _MOST_KEPT = WeakKeyDictionary[TokenIndex, dict[Hashable, Any]](), 12
_SCANS = WeakKeyDictionary[TokenIndex, Scan]()


def wanted_documents(stretches: Stretches, where: Where) -> np.ndarray:
    """Whether each document is chosen. Conditions that none meets raise an InputError."""
    wanted = np.array([is_wanted(metadata, where) for metadata in stretches.metadata])
    if where and not wanted.any():
        examples = " ".join(_some_values(stretches, field) for field in where)
        raise InputError(f"No document meets the condition on {' and '.join(where)}. {examples}")
    return wanted


def _scan_for(index: TokenIndex, sought: np.ndarray) -> Scan:
    """The latest is kept, since the questions on one word follow each other."""
    scan = _SCANS.get(index)
    if not (scan and np.array_equal(scan.sought, sought)):
        scan = _SCANS[index] = Scan(sought, {})
    return scan


def _some_values(stretches: Stretches, field: str) -> str:
    if not field_named(field, stretches.fields):
        raise InputError(f"No document has a '{field}'. {suggestion(field, stretches.fields)}")
    values = dict.fromkeys(filter(None, (value_of(facts, field) for facts in stretches.metadata)))
    return f"'{field}' has values such as: {' | '.join(list(values)[:VALUES_NAMED])}."


class Search:
    """The documents that a question is about, in groups as `change` would make them.

    Without `by` they are one group. Without `width`, years get a width that suits them.
    """

    def __init__(
        self, index: TokenIndex, scope: Scope = EVERYTHING, among: Documents = None
    ) -> None:
        self.index, self.lexicon, self._scope = index, index.lexicon, scope
        self.seed, self.deduplicate = index.prepared.seed, index.prepared.deduplicate
        self.by, stretches = scope.by or ("year" if scope.width else ""), index.stretches
        self._grouping = self.by, scope.width, repr(scope.where), among
        wanted, self.width, self.groups = self._kept(self._grouping, partial(self._divide, among))
        self.metadata, self.names = stretches.metadata, self.groups.names
        self.group_of = np.where(wanted, self.groups.of_document, UNWANTED)  # each document

    def _kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Question after question has the same groups, which may take as long as a search."""
        kept = _KEPT.setdefault(self.index, {})
        if (made := kept.get(key)) is None:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            made = kept[key] = make()
        return made

    def _divide(self, among: Documents) -> tuple[np.ndarray, int | None, Groups]:
        """The wanted documents, the width and the groups."""
        stretches, by, scope = self.index.stretches, self.by, self._scope
        wanted = wanted_documents(stretches, scope.where)
        if among is not None:
            wanted &= [document in among for document in stretches.described]
        if not by:
            return wanted, None, Groups.whole(stretches, "documents", wanted)
        width = scope.width or width_for(list(compress(stretches.metadata, wanted)), by)
        if (groups := Groups.divide(stretches, by, width, where=scope.where)).names:
            return wanted, width, groups
        if width and field_named(by, stretches.fields):
            raise InputError(f"No document's '{by}' is a year or a number. Leave out --width.")
        advice = suggestion(by, stretches.fields - {groups.field})
        raise InputError(f"No document has a '{by}'. Name a field with --by. {advice}")

    @cached_property
    def design(self) -> Groups:
        """The groups with the units and strata that tests and intervals go by."""
        scope, count = self._scope, len(self.names)
        if count > MAX_GROUPS:
            raise InputError(
                f"'{self.by}' gives {count:,} groups, but at most {MAX_GROUPS} can be compared. "
                "Choose some with --where, or for years give a --width."
            )
        fields, held = self.index.stretches.fields, scope.within
        for field in [held] if isinstance(held, str) else held:
            if field not in ("auto", "none") and not field_named(field, fields):
                raise InputError(f"No document has a '{field}'. {suggestion(field, fields)}")
        if count > 1:
            key = self._grouping, scope.unit, repr(held)
            return self._kept(key, partial(designed, self.groups, scope.unit, held))
        whole = Groups.whole(self.index.stretches, scope.unit, self.group_of >= 0)
        return replace(whole, field=self.groups.field, names=self.names)

    def keep_only(self, group: str) -> None:
        """Leaves out the other groups' documents. A period's name may have a hyphen."""
        names = [name.replace("–", "-") for name in self.names]
        if (name := group.replace("–", "-")) not in names:
            advice = suggestion(group, self.names) if self.by else "Name a field with --by."
            raise InputError(f"There is no group '{group}'. {advice}")
        number = self.names.index(group) if group in self.names else names.index(name)
        self.group_of = np.where(self.group_of == number, number, UNWANTED)

    def query(self, text: str, as_written: bool = False) -> Query:
        return Query(text, self.lexicon, as_written)

    def blocks(self, *queries: Query) -> Iterator[Block]:
        """Each can be searched for these queries."""
        stretches, sought = self.index.stretches, np.zeros(len(self.lexicon.rows), bool)
        for mask in (mask for q in queries for mask in (q.alike, *(run[0] for run in q.masks))):
            sought |= mask
        scan = _scan_for(self.index, sought) if queries else Scan(sought, {})
        is_chosen = self.group_of[stretches.document] != UNWANTED
        for tokens in self.index.blocks():
            positions = slice(tokens.first, tokens.first + len(tokens.sentences))
            first, last = stretches.holding(np.array([positions.start, positions.stop - 1]))
            stretch = np.repeat(np.arange(first, last + 1), stretches.sentences[first : last + 1])
            counts = is_chosen[stretch]
            if self.deduplicate:
                counts &= self._first_occurrences[positions]
            if counts.any():
                yield Block(self.index, tokens, stretch, counts, scan)

    def counts(self, terms: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How often each label has each of some terms, and all its words.

        `labels` has a number for each stretch, such as its group, or -1 if it does not count.
        """
        if not labels.any() and not self.deduplicate and (self.group_of != UNWANTED).all():
            return self.lexicon.counts[None, terms].astype(np.int32), np.array([self.index.words])
        of_term = np.full(len(self.lexicon.counts), len(terms), np.min_scalar_type(len(terms)))
        of_term[terms] = np.arange(len(terms))
        of_row = of_term[self.lexicon.term_of]
        counts = np.zeros((labels.max() + 2, len(terms) + 1), np.int32)
        totals = np.zeros(len(counts), np.int64)
        for block in self.blocks():
            of_sentence, sizes = labels[block.stretch], block.sizes
            if of_sentence.max() < 0:
                continue
            firsts = np.flatnonzero(np.diff(of_sentence, prepend=-2))
            runs = np.split(block.words(of_term, of_row), (np.cumsum(sizes) - sizes)[firsts[1:]])
            for label, words in zip(of_sentence[firsts].tolist(), runs, strict=True):
                np.add.at(counts[label], words, _ONE)
                totals[label] += len(words)
        return counts[:-1, :-1], totals[:-1]

    @cached_property
    def _first_occurrences(self) -> Flags:
        stretches = self.index.stretches
        group_of = self.group_of[stretches.document]
        return first_occurrences(
            self.index.prepared.shards, lambda at: group_of[stretches.holding(at)]
        )
