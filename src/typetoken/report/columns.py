"""What each result table and its columns mean, for the report and the archive."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

_INTERVAL_ENDS = {"low": "lower", "high": "upper"}


@cache
def _descriptions() -> Any:
    return YAML(typ="safe").load(Path(__file__).with_name("columns.yaml"))


def table_description(name: str) -> dict[str, Any]:
    """Of a table or its figure, given by its file's path below the results. Empty if not listed."""
    folders = Path(name).parent.parts[:1]  # without the folder of a named comparison
    key = "/".join([*folders, Path(name).stem])
    for patterns, table in _descriptions()["tables"].items():
        if any(fnmatchcase(key, pattern) for pattern in patterns.split()):
            return {"columns": {}, **table}
    return {}


def column_meaning(table: str, column: str) -> str | None:
    """None unless both are listed."""
    if not (description := table_description(table)):
        return None
    meanings: dict[str, str] = _descriptions()["columns"] | description["columns"]
    figure, _, end = column.rpartition("_")
    if column not in meanings and figure in meanings and end in _INTERVAL_ENDS:
        return f"The {_INTERVAL_ENDS[end]} end of the 95 % interval of '{figure}'."
    return meanings.get(column)


def column_meanings(table: str, columns: Iterable[str]) -> list[tuple[str, str]]:
    """The listed columns as a page heads them, each with its meaning."""
    meanings = ((column.replace("_", " "), column_meaning(table, column)) for column in columns)
    return [(heading, meaning) for heading, meaning in meanings if meaning]
