"""The index of a study's compared groups, by which each is found from its name."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from typetoken.core.errors import InputError, suggestion
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.files.workspace import Workspace

INDEX = Path(Workspace.GROUPS_INDEX).name  # in the results of `change`


class Group(BaseModel):
    """As stored, its paths start at the index's folder."""

    comparison: str  # empty if that has no name
    name: str
    texts: str
    vectors: dict[str, Path]  # by model

    @property
    def key(self) -> str:
        """Its comparison, as the workflow knows it."""
        return self.comparison or Workspace.UNNAMED

    @property
    def label(self) -> str:
        return f"{self.comparison}/{self.name}" if self.comparison else self.name


def write_groups(folder: Path, groups: Sequence[Group]) -> None:
    write_stored(folder / INDEX, {"groups": [group.model_dump(mode="json") for group in groups]})


def read_groups(folder: Path) -> list[Group]:
    """With the whole paths of their vectors."""
    groups = [Group(**facts) for facts in read_stored(folder / INDEX)["groups"]]
    for group in groups:
        group.vectors = {model: folder / file for model, file in group.vectors.items()}
    return groups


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
