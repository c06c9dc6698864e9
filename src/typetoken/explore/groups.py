"""The groups that a study has compared: their documents, and their true and drawn vectors."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from typetoken.config.base import CheckedCondition, Condition
from typetoken.core.errors import InputError, suggestion
from typetoken.core.vectors import Vectors, centred
from typetoken.corpus.documents import is_wanted
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.selections.variants import VECTORS, Variant, read_variant, true_groups
from typetoken.explore.study_files import StudyFiles
from typetoken.files.group_index import Group, find_group, read_groups
from typetoken.files.vectors import read_vectors
from typetoken.files.workspace import Workspace

Folders = Mapping[str, Path]  # of one model, by the variants' names

_CONDITION = TypeAdapter[Condition](CheckedCondition)
Exported = tuple[Group, dict[str, Path]]  # with its vector files by model


@dataclass(frozen=True)
class Draws:
    """The whole corpus counts as one group without a name."""

    names: list[str]
    true: list[Vectors]
    halves: list[list[Vectors]] = field(default_factory=list)  # by draw and group
    units: list[int] = field(default_factory=list)  # of each group, which a half was drawn from
    shuffled: list[list[Vectors]] = field(default_factory=list)
    divisions: int = 1  # the ways to deal the units into such groups

    def knows(self, word: str) -> bool:
        return all(word in vectors.row for vectors in self.true)


def of_corpus(corpus: Corpus, vectors: Path, folders: Folders, words: Collection[str]) -> Draws:
    true = read_vectors(vectors, words)
    if not (halves := [read_variant(folder, words) for folder in _series(folders, "half", None)]):
        return Draws([""], [true])
    whole = corpus.groups(None)
    return Draws([""], [true], halves, whole.sizes(whole.units))


def of_groups(groups: Groups, comparison: str, folders: Folders, words: Collection[str]) -> Draws:
    def read(folder: Path) -> list[Vectors]:
        return [vectors.only(words) for vectors in centred(read_variant(folder))]

    divisions = groups.distinct_divisions
    true = read(folders[true_groups(comparison).name])
    halves = list(map(read, _series(folders, "half", comparison)))
    shuffled = list(map(read, _series(folders, "shuffle", comparison)[: divisions - 1]))
    return Draws(groups.names, true, halves, groups.sizes(groups.units), shuffled, divisions)


def _series(
    folders: Folders, kind: Literal["half", "shuffle"], comparison: str | None
) -> list[Path]:
    numbers = count(1 if kind == "shuffle" else 0)
    names = (Variant(kind=kind, number=number, comparison=comparison).name for number in numbers)
    return [folders[name] for name in takewhile(folders.__contains__, names)]


def exported_groups(folder: Path) -> list[Exported]:
    """Each group in the results of `change`."""
    return [
        (group, {model: folder / file for model, file in group.vectors.items()})
        for group in read_groups(folder / Path(Workspace.GROUPS_INDEX).name)
    ]


class ComparedGroups:
    """A group is given by its name or label. A comparison is given by its name, or as True."""

    def __init__(self, files: StudyFiles) -> None:
        self._files = files

    @property
    def labels(self) -> list[str]:
        return [group.label for group, _ in self._exported] if self._files.config.change.run else []

    def vector_files(self, name: str) -> dict[str, Path]:
        return self._find(name)[1]

    def documents(self, name: str, where: Mapping[str, Condition]) -> frozenset[str]:
        """Those of the group that meet the conditions, as the shards describe them."""
        group = self._find(name)[0]
        groups = self._read(group.key)
        members = groups.described(groups.names.index(group.name))
        return frozenset(member for member in members if is_wanted(json.loads(member), where))

    def models(self, comparison: bool | str) -> list[str]:
        """Those with vectors of its true and shuffled groups."""
        true, files = true_groups(self._key(comparison)).name, self._files
        return [model for model in files.config.vector_files if true in files.variants(model)]

    def draws(self, comparison: bool | str, model: str, words: Collection[str]) -> Draws:
        key = self._key(comparison)
        return of_groups(self._read(key), key, self._files.variants(model), words)

    def _key(self, comparison: bool | str) -> str:
        keys = {group.comparison: group.key for group, _ in self._exported}
        if comparison is True and len(keys) > 1:
            raise InputError(f"The study has several comparisons. Name one of: {', '.join(keys)}.")
        if comparison is not True and comparison not in keys:
            advice = suggestion(str(comparison), keys) if any(keys) else "Its only one has no name."
            raise InputError(f"The study has no comparison '{comparison}'. {advice}")
        return next(iter(keys.values())) if comparison is True else keys[str(comparison)]

    def _read(self, key: str) -> Groups:
        stretches = Stretches.read(self._files.existing(Workspace.STRETCHES))
        return Groups.read(self._files.groups(key), stretches)

    def _find(self, name: str) -> Exported:
        groups = [group for group, _ in self._exported]
        return self._exported[groups.index(find_group(groups, str(name)))]

    @cached_property
    def _exported(self) -> list[Exported]:
        if not self._files.config.change.run:
            raise InputError(
                "The study compares no groups. Add 'change' to its config, and run it."
            )
        folder = self._files.existing(Workspace.EXTRA.format(extra="change"))
        has_index = (folder / Path(Workspace.GROUPS_INDEX).name).exists()
        return exported_groups(folder) if has_index else self._as_trained()

    def _as_trained(self) -> list[Exported]:
        """For results without exported groups: the static models' vectors, not aligned."""
        true, files = true_groups(Workspace.UNNAMED).name, self._files
        folders = {model: files.variants(model).get(true) for model in files.config.vector_files}
        return [
            (
                Group(comparison="", name=name, texts="", vectors={}),
                {model: path / str(number) / VECTORS for model, path in folders.items() if path},
            )
            for number, name in enumerate(self._read(Workspace.UNNAMED).names)
        ]


def checked_where(where: Any) -> dict[str, Condition]:
    """From plain values, as the config's `where` has them."""
    if not isinstance(where, Mapping):
        raise InputError("'where' must map fields to conditions, as in {'author': '*Goethe*'}.")
    checked = {}
    for name, condition in where.items():
        try:
            checked[str(name)] = _CONDITION.validate_python(condition)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise InputError(f"where, {name}: {cause}") from None
    return checked
