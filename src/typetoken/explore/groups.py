"""The groups that a study has compared: their documents, and their true and drawn vectors."""

from collections.abc import Collection
from functools import cached_property

from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.selections.variants import VECTORS, true_groups
from typetoken.explore.draws import Draws, of_groups
from typetoken.explore.study_files import StudyFiles
from typetoken.files.group_index import INDEX, Group, find_group, read_groups
from typetoken.files.workspace import Workspace


class ComparedGroups:
    """A group is given by its name or label. A comparison is given by its name, or as True."""

    def __init__(self, files: StudyFiles) -> None:
        self._files = files

    @property
    def labels(self) -> list[str]:
        return [group.label for group in self._exported] if self._files.config.change.run else []

    def find(self, name: str) -> Group:
        return find_group(self._exported, str(name))

    def documents(self, name: str) -> frozenset[str]:
        """The group's, as the shards describe them."""
        group = self.find(name)
        groups = self._read(group.key)
        return groups.described(groups.names.index(group.name))

    def models(self, comparison: bool | str) -> list[str]:
        """Those with vectors of its true and shuffled groups."""
        true, files = true_groups(self._key(comparison)).name, self._files
        return [model for model in files.config.vector_files if true in files.variants(model)]

    def draws(self, comparison: bool | str, model: str, words: Collection[str]) -> Draws:
        key = self._key(comparison)
        return of_groups(self._read(key), key, self._files.variants(model), words)

    def _key(self, comparison: bool | str) -> str:
        keys = {group.comparison: group.key for group in self._exported}
        if comparison is True and len(keys) > 1:
            raise InputError(f"The study has several comparisons. Name one of: {', '.join(keys)}.")
        if comparison is not True and comparison not in keys:
            advice = suggestion(str(comparison), keys) if any(keys) else "Its only one has no name."
            raise InputError(f"The study has no comparison '{comparison}'. {advice}")
        return next(iter(keys.values())) if comparison is True else keys[str(comparison)]

    def _read(self, key: str) -> Groups:
        stretches = Stretches.read(self._files.existing(Workspace.STRETCHES))
        return Groups.read(self._files.groups(key), stretches)

    @cached_property
    def _exported(self) -> list[Group]:
        if not self._files.config.change.run:
            raise InputError(
                "The study compares no groups. Add 'change' to its config, and run it."
            )
        folder = self._files.existing(Workspace.EXTRA.format(extra="change"))
        return read_groups(folder) if (folder / INDEX).exists() else self._as_trained()

    def _as_trained(self) -> list[Group]:
        """For results without exported groups: the static models' vectors, not aligned."""
        true, files = true_groups(Workspace.UNNAMED).name, self._files
        folders = {model: files.variants(model).get(true) for model in files.config.vector_files}
        groups = []
        for number, name in enumerate(self._read(Workspace.UNNAMED).names):
            paths = {model: path / str(number) / VECTORS for model, path in folders.items() if path}
            groups.append(Group(comparison="", name=name, texts="", vectors=paths))
        return groups
