"""The groups that a study has compared: their documents, and their true and drawn vectors."""

import json
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from typetoken.config.base import CheckedCondition, Condition
from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.documents import is_wanted
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.selections.variants import VECTORS, true_groups
from typetoken.explore.draws import Draws, of_groups
from typetoken.explore.study_files import StudyFiles
from typetoken.files.group_index import Exported, Group, exported_groups, find_group
from typetoken.files.workspace import Workspace

_CONDITION = TypeAdapter[Condition](CheckedCondition)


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
