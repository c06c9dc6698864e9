"""Groups of documents with their units and strata, which every test and interval draws from."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from typetoken.config.base import Condition
from typetoken.core.streams import Stream, count_divisions, permutations
from typetoken.corpus.documents import field_named, is_wanted
from typetoken.corpus.selections.fields import by_condition, by_period, by_value, is_time
from typetoken.corpus.selections.stretches import Stretches
from typetoken.files.arrow import read_facts, read_table, write_table

Within = Mapping[str, int | None]  # fields, each with the width of its periods if it has some
TEXT = "(text)"  # in place of a field, for the parts of one text

# To draw a single group anew by; of fewer, a resample is another corpus.
MIN_AUTHORS, MIN_DOCUMENTS = 4, 10


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups are numbered from 0, and -1 stands for whatever lies outside all of them."""

    stretches: Stretches
    field: str
    names: list[str]
    of_document: np.ndarray  # the group of each of `stretches.metadata`
    unit: str  # what is shuffled or drawn as a whole: authors, documents or stretches
    units: np.ndarray  # the unit of each stretch; none if its stratum has only one group
    strata: np.ndarray | None = None  # of each unit
    within: Within = dataclasses.field(default_factory=dict)  # what the strata hold constant
    apart: Sequence[str] = ()  # groups that share no stratum with another, so that none is made

    @classmethod
    def whole(
        cls, stretches: Stretches, unit: str = "auto", among: np.ndarray | None = None
    ) -> Self:
        """The corpus as one group without a name, or only the documents that are true `among`."""
        groups = np.zeros(len(stretches.described), int) if among is None else among - 1
        inside = groups[stretches.document] == 0
        if unit == "auto":
            authors = np.unique(stretches.numbers_of("authors")[stretches.has_author & inside])
            unit = unit_to_draw(len(authors), len(np.unique(stretches.texts[groups == 0])))
        units = numbered_by_group(inside - 1, stretches.numbers_of(unit))
        return cls(stretches, "", [""], groups, unit, units)

    @classmethod
    def divide(
        cls,
        stretches: Stretches,
        by: str,
        width: int | None = None,
        conditions: Sequence[Condition] = (),
        where: Mapping[str, Condition] | None = None,
    ) -> Self:
        """Sorts the documents that meet `where` by conditions, by periods, or else by value.

        That is enough to count and to quote. To test the groups, see design.py.
        """
        wanted = [n for n, facts in enumerate(stretches.metadata) if is_wanted(facts, where or {})]
        documents = [stretches.metadata[number] for number in wanted]
        by = field_named(by, stretches.fields) or by
        if conditions:
            names, numbers = by_condition(documents, by, conditions)
        elif width:
            names, numbers = by_period(documents, by, width)
        else:
            names, numbers = by_value(documents, by)
        of_document = np.full(len(stretches.metadata), -1)
        of_document[wanted] = numbers
        units = numbered_by_group(of_document[stretches.document], stretches.document)
        return cls(stretches, by, names, of_document, "documents", units)

    @classmethod
    def read(cls, path: Path, stretches: Stretches) -> Self:
        """Version 1 has no strata."""
        facts, table = read_facts(path, "groups"), read_table(path, "groups")
        of_document = np.full(len(stretches.described), -1)
        of_document[stretches.document] = table["group"].to_numpy()
        units, strata = table["unit"].to_numpy(), facts.get("strata")
        groups = cls(stretches, facts["field"], facts["names"], of_document, facts["unit"], units)
        within, apart = facts.get("within", {}), facts.get("apart", ())
        return replace(groups, strata=strata and np.array(strata), within=within, apart=apart)

    def write(self, path: Path) -> None:
        facts = {"field": self.field, "names": self.names, "unit": self.unit}
        strata = None if self.strata is None else self.strata.tolist()
        design = {"strata": strata, "within": self.within, "apart": self.apart}
        columns = {"group": self.of_stretch, "unit": self.units}
        write_table(path, "groups", columns, **facts, **design)

    @cached_property
    def are_periods(self) -> bool:
        inside = np.flatnonzero(self.of_document >= 0)
        return is_time([self.stretches.metadata[number] for number in inside], self.field)

    @cached_property
    def compared(self) -> Self:
        """Without the documents whose stratum has no other group."""
        of_document = np.full_like(self.of_document, -1)
        of_document[self.stretches.document] = np.where(self.units >= 0, self.of_stretch, -1)
        return replace(self, of_document=of_document)

    def members(self, group: int) -> np.ndarray:
        """The numbers of the group's documents."""
        return np.flatnonzero(self.of_document == group)

    def described(self, group: int) -> frozenset[str]:
        """The group's documents as the shards describe them."""
        return frozenset(self.stretches.described[number] for number in self.members(group))

    @cached_property
    def of_stretch(self) -> np.ndarray:
        return self.of_document[self.stretches.document]

    @cached_property
    def of_unit(self) -> np.ndarray:
        return self.of(self.units)

    @property
    def of_stratum(self) -> np.ndarray:
        """Each unit's stratum. Without strata, all share one."""
        return np.zeros_like(self.of_unit) if self.strata is None else self.strata

    @cached_property
    def documents(self) -> np.ndarray:
        """Each stretch's document, numbered like the units."""
        return numbered_by_group(self.of_stretch, self.stretches.document)

    @cached_property
    def authors(self) -> np.ndarray:
        """Each stretch's author if that is known, numbered like the units."""
        groups = np.where(self.stretches.has_author, self.of_stretch, -1)
        return numbered_by_group(groups, self.stretches.numbers_of("authors"))

    @cached_property
    def writers(self) -> np.ndarray:
        """The same, with a number to itself for each document whose author is not known."""
        return numbered_by_group(self.of_stretch, self.stretches.numbers_of("authors"))

    @property
    def sources(self) -> np.ndarray:
        """Each stretch's author or document, whichever is shuffled."""
        return self.compared.documents if self.unit == "stretches" else self.units

    @property
    def known_authors(self) -> list[int]:
        return self.sizes(self.authors)

    def of(self, numbers: np.ndarray) -> np.ndarray:
        """The group of each unit, document or author, given that of each stretch."""
        return value_of_each(self.of_stretch, numbers)

    def sizes(self, numbers: np.ndarray) -> list[int]:
        """How many units, documents or authors each group has, given that of each stretch."""
        return np.bincount(self.of(numbers), minlength=len(self.names)).tolist()

    # All draws of units follow, so strata have to be respected here and nowhere else.

    @property
    def distinct_divisions(self) -> int:
        return count_divisions(self.of_unit, self.strata)

    def shuffles(self, count: int, seed: int) -> np.ndarray:
        """Each unit's group: in row 0 the true one, then in up to `count` distinct shuffles."""
        return permutations(self.of_unit, count, seed, self.strata)

    def balanced(self, labels: np.ndarray, seed: int) -> np.ndarray:
        """Whether each stretch is among those that give a stratum's groups equally many words.

        `labels` has each unit's group. No shuffle gets more text than the true groups have.
        """
        kept = self.units >= 0
        if self.strata is None:
            return kept
        inside = Stream.BALANCED_TEXT.generator(seed).permutation(np.flatnonzero(kept))
        units, words = self.units[inside], self.stretches.words[inside]
        sizes = np.zeros((self.strata.max() + 1, 2, len(self.names)))
        for division, groups in enumerate((self.of_unit, labels)):
            np.add.at(sizes, (self.strata[units], division, groups[units]), words)
        quota = np.where(sizes > 0, sizes, np.inf).min(axis=(1, 2))
        cells = self.strata[units] * len(self.names) + labels[units]
        order = np.argsort(cells, kind="stable")
        before = np.cumsum(words[order]) - words[order]
        before -= before[np.searchsorted(cells[order], cells[order])]
        kept[inside[order]] = before < quota[self.strata[units[order]]]
        return kept

    def half(self, draw: int, seed: int) -> np.ndarray:
        """How often each unit is taken: once for a random half of each group, else never."""
        random, times = Stream.HALVED_TEXT.generator(seed, draw), np.zeros_like(self.of_unit)
        for pool in self._pools:
            times[random.permutation(pool)[: len(pool) // 2]] = 1
        return times

    def resample(self, seed: int) -> np.ndarray:
        """How often each unit is taken when every group is drawn anew, with replacement."""
        random = Stream.RESAMPLED_TEXT.generator(seed)
        drawn = [pool[random.integers(len(pool), size=len(pool))] for pool in self._pools]
        return np.bincount(np.concatenate(drawn), minlength=len(self.of_unit))

    @property
    def _pools(self) -> list[np.ndarray]:
        """The sets of units that are drawn among themselves."""
        return [np.flatnonzero(self.of_unit == group) for group in range(len(self.names))]


def unit_to_draw(known_authors: int, documents: int, min_documents: int = MIN_DOCUMENTS) -> str:
    """In which a single group is drawn anew for an interval."""
    if known_authors >= MIN_AUTHORS:
        return "authors"
    return "documents" if documents >= min_documents else "stretches"


def numbered_by_group(groups: np.ndarray, keys: np.ndarray, most: int | None = None) -> np.ndarray:
    """Numbers the keys from 0 on, group by group: an author who is in two groups is two units.

    A group with more than `most` keys has them dealt into that many numbers.
    """
    numbers, inside = np.full(len(groups), -1), groups >= 0
    pairs = groups[inside].astype(np.int64) * (keys.max() + 1) + keys[inside]
    distinct, numbers[inside] = np.unique(pairs, return_inverse=True)
    if most:
        firsts = np.searchsorted(distinct, groups.astype(np.int64) * (keys.max() + 1))
        return numbered_by_group(groups, (numbers - firsts) % most)
    return numbers


def value_of_each(values: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """The value of each unit, document or author. Both arrays are by stretch."""
    inside = numbers >= 0
    return values[inside][np.unique(numbers[inside], return_index=True)[1]]
