"""The index of a study's compared groups, by which each is found from its name."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from typetoken.core.errors import InputError, suggestion
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.files.workspace import Workspace


class Group(BaseModel):
    """Its paths start at the index's folder."""

    comparison: str  # empty if that has no name
    name: str
    texts: str
    vectors: dict[str, str]  # by model

    @property
    def key(self) -> str:
        """Its comparison, as the workflow knows it."""
        return self.comparison or Workspace.UNNAMED

    @property
    def label(self) -> str:
        return f"{self.comparison}/{self.name}" if self.comparison else self.name


def write_groups(index: Path, groups: Sequence[Group]) -> None:
    write_stored(index, {"groups": [group.model_dump() for group in groups]})


def read_groups(index: Path) -> list[Group]:
    return [Group(**facts) for facts in read_stored(index)["groups"]]


def find_group(groups: Sequence[Group], name: str) -> Group:
    """By its label or, if no other comparison has a group of that name, by its name."""

    def typed(text: str) -> str:
        return text.strip().casefold().replace("–", "-")

    matches = [group for group in groups if group.label == name] or [
        group for group in groups if typed(name) in (typed(group.label), typed(group.name))
    ]
    if not matches:
        labels = [group.label for group in groups]
        raise InputError(f"The study has no group '{name}'. {suggestion(name, labels)}")
    if len(matches) > 1:
        labels = [group.label for group in matches]
        raise InputError(f"Several groups are called '{name}'. Write one of: {', '.join(labels)}.")
    return matches[0]


Exported = tuple[Group, dict[str, Path]]  # with its vector files by model


def exported_groups(folder: Path) -> list[Exported]:
    """Each group in the results of `change`."""
    return [
        (group, {model: folder / file for model, file in group.vectors.items()})
        for group in read_groups(folder / Path(Workspace.GROUPS_INDEX).name)
    ]
