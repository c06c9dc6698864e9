"""All tables of a study, and the reasons for those that it cannot have."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import pandas as pd

from typetoken.files.versioned_json import read_stored, write_stored

Row = dict[str, object]


class NotPossibleError(Exception):
    """The study lacks what an analysis needs. The message says what."""


@dataclass
class Findings:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    omitted: dict[str, str] = field(default_factory=dict)
    dependent: list[str] = field(default_factory=list)  # test sets that are built from another

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name in self.omitted:
            raise NotPossibleError(self.omitted[name])
        return self.tables[name]

    def write(self, path: Path) -> None:
        tables = {name: table.to_dict("list") for name, table in self.tables.items()}
        write_stored(path, {"tables": tables, "omitted": self.omitted, "dependent": self.dependent})

    @classmethod
    def read(cls, path: Path) -> Self:
        stored = read_stored(path)
        tables = {name: pd.DataFrame(table) for name, table in stored["tables"].items()}
        return cls(tables, stored["omitted"], stored.get("dependent", []))


def table(rows: list[Row], otherwise: str) -> pd.DataFrame:
    """The rows as a table; `otherwise` says why there are none."""
    if not rows:
        raise NotPossibleError(otherwise)
    return pd.DataFrame(rows)
