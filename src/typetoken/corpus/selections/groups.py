"""Which documents belong to which group, and the units in which groups are shuffled or drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from typetoken.config.base import Condition
from typetoken.core.streams import Stream, count_divisions, permutations
from typetoken.corpus.documents import field_named, is_wanted
from typetoken.corpus.selections.fields import by_condition, by_period, by_value
from typetoken.corpus.selections.stretches import Stretches
from typetoken.files.arrow import read_facts, read_table, write_table

# In each group; fewer leave next to nothing to shuffle.
MIN_UNITS = {"authors": 5, "documents": 3, "stretches": 0}
MAX_UNITS = 1000  # in each group; more are dealt into that many bundles
MIN_DOCUMENTS = 10  # to resample the whole corpus by; of fewer, a resample is another corpus


@dataclass(frozen=True)
class Groups:
    """Groups are numbered from 0, and -1 stands for whatever lies outside all of them."""

    stretches: Stretches
    field: str
    names: list[str]
    of_document: np.ndarray  # the group of each of `stretches.metadata`
    unit: str  # what is shuffled or drawn as a whole: authors, documents or stretches
    units: np.ndarray  # the unit of each stretch

    @classmethod
    def whole(cls, stretches: Stretches, unit: str = "auto") -> Self:
        """The corpus as one group without a name."""
        documents = len(stretches.described)
        if unit == "auto":
            unit = "documents" if documents >= MIN_DOCUMENTS else "stretches"
        return cls(stretches, "", [""], np.zeros(documents, int), unit, stretches.numbers_of(unit))

    @classmethod
    def divide(
        cls,
        stretches: Stretches,
        by: str,
        width: int | None = None,
        conditions: Sequence[Condition] = (),
        unit: str = "auto",
        where: Mapping[str, Condition] | None = None,
    ) -> Self:
        """Sorts the documents that meet `where` by conditions, by periods, or else by value."""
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
        of_stretch = of_document[stretches.document]
        has_authors = field_named("author", stretches.fields)
        possible = [kind for kind in MIN_UNITS if has_authors or kind != "authors"]
        for kind in possible if unit == "auto" else [unit]:
            units = _numbered(of_stretch, stretches.numbers_of(kind), MAX_UNITS)
            groups = cls(stretches, by, names, of_document, kind, units)
            if np.all(np.bincount(groups.of_unit) >= MIN_UNITS[kind]):
                break
        return groups

    @classmethod
    def read(cls, path: Path, stretches: Stretches) -> Self:
        facts, table = read_facts(path, "groups"), read_table(path, "groups")
        of_document = np.full(len(stretches.described), -1)
        of_document[stretches.document] = table["group"].to_numpy()
        units = table["unit"].to_numpy()
        return cls(stretches, facts["field"], facts["names"], of_document, facts["unit"], units)

    def write(self, path: Path) -> None:
        columns = {"group": self.of_stretch, "unit": self.units}
        write_table(path, "groups", columns, field=self.field, names=self.names, unit=self.unit)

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

    @cached_property
    def documents(self) -> np.ndarray:
        """Each stretch's document, numbered like the units."""
        return _numbered(self.of_stretch, self.stretches.document, len(self.units))

    @cached_property
    def authors(self) -> np.ndarray:
        """Each stretch's author, numbered like the units."""
        return _numbered(self.of_stretch, self.stretches.numbers_of("authors"), len(self.units))

    def of(self, numbers: np.ndarray) -> np.ndarray:
        """The group of each unit, document or author, given that of each stretch."""
        inside = self.of_stretch >= 0
        return self.of_stretch[inside][np.unique(numbers[inside], return_index=True)[1]]

    def sizes(self, numbers: np.ndarray) -> list[int]:
        """How many units, documents or authors each group has, given that of each stretch."""
        return np.bincount(self.of(numbers), minlength=len(self.names)).tolist()

    # All draws of units follow, so strata have to be respected here and nowhere else.

    @property
    def distinct_divisions(self) -> int:
        return count_divisions(self.of_unit)

    def shuffles(self, count: int, seed: int) -> np.ndarray:
        """Each unit's group: in row 0 the true one, then in up to `count` distinct shuffles."""
        return permutations(self.of_unit, count, seed)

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


def _numbered(groups: np.ndarray, keys: np.ndarray, most: int) -> np.ndarray:
    """Numbers the keys from 0 on, group by group: an author who is in two groups is two units."""
    numbers = np.full(len(groups), -1)
    for group in range(groups.max() + 1):
        inside = groups == group
        numbers[inside] = numbers.max() + 1 + np.unique(keys[inside], return_inverse=True)[1] % most
    return numbers
