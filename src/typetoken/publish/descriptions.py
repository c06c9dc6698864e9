"""What an archive says of itself: its README, and the tables and columns of columns.yaml."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2
from pydantic import BaseModel

from typetoken.config.load import read_config
from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.report.methods import REFERENCES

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


def readme(
    manifest: Mapping[str, Any], tables: Sequence[str], catalogue: Path, **included: Any
) -> str:
    entries, config = read_catalogue(catalogue).testsets, manifest["config"]
    named = [testset["name"] for testset in config["testsets"] if "task" not in testset]
    text = Path(__file__).with_name("readme.md.jinja").read_text(encoding="utf-8")
    template = jinja2.Template(
        text, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return template.render(
        manifest=manifest,
        tables={path: about_table(path) for path in tables},
        references=REFERENCES,
        testsets={name: entries[name] for name in named if name in entries},
        **included,
    )
