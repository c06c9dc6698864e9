"""The compared groups: their vector files, and conditions on their documents."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from typetoken.config.base import CheckedCondition, Condition
from typetoken.core.errors import InputError
from typetoken.files.groups import Group, read_groups
from typetoken.files.workspace import Workspace

_CONDITION = TypeAdapter[Condition](CheckedCondition)


def exported_groups(folder: Path) -> list[tuple[Group, dict[str, Path]]]:
    """Each group in the results of `change`, with its vector files by model."""
    groups = read_groups(folder / Path(Workspace.GROUPS_INDEX).name)
    return [(own, {model: folder / file for model, file in own.vectors.items()}) for own in groups]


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
