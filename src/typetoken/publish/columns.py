"""The tables and columns that may be published, and what each holds, as columns.yaml says."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from typetoken.config.file import read_config

_INTERVAL_ENDS = {"low": "lower", "high": "upper"}


class _Table(BaseModel):
    about: str
    columns: dict[str, str] = {}


class _Meanings(BaseModel):
    columns: dict[str, str]
    tables: dict[str, _Table]


@cache
def _meanings() -> _Meanings:
    return _Meanings(**read_config(Path(__file__).with_name("columns.yaml")))


def _table(path: str) -> _Table | None:
    folders = PurePosixPath(path).parent.parts[:1]  # without the folder of a named comparison
    name = "/".join([*folders, PurePosixPath(path).stem])
    for patterns, table in _meanings().tables.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return table
    return None


def about_table(path: str) -> str | None:
    """Describe a table or its figure, given by its path below the results, if it is listed."""
    table = _table(path)
    return table.about if table else None


def about_column(path: str, column: str) -> str | None:
    """Describe a column of a table, if both are listed."""
    if not (table := _table(path)):
        return None
    meanings = _meanings().columns | table.columns
    figure, _, end = column.rpartition("_")
    if column not in meanings and figure in meanings and end in _INTERVAL_ENDS:
        return f"The {_INTERVAL_ENDS[end]} end of the 95 % interval of '{figure}'."
    return meanings.get(column)
