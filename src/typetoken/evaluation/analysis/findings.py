"""All tables of a study, the reasons for those that it cannot have, and their common columns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import pandas as pd

from typetoken.evaluation.scoring.evaluation import Evaluation, Score
from typetoken.evaluation.scoring.scorer import gap_between
from typetoken.evaluation.testsets.items import Items
from typetoken.files.versioned_json import read_stored, write_stored

Row = dict[str, object]
Evaluations = Mapping[str, Evaluation]
NO_SCORE = "no test set has enough covered items"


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


def scorable(evaluations: Evaluations) -> dict[str, Items]:
    """The shared items of the test sets on which every model has a score."""
    return {
        name: evaluation.shared
        for name, evaluation in evaluations.items()
        if all(r.scores and not math.isnan(r.scores[-1].value) for r in evaluation.models.values())
    }


def bounds(score: Score | None, prefix: str = "") -> Row:
    low, high = (score.low, score.high) if score else (math.nan, math.nan)
    return {f"{prefix}low": low, f"{prefix}high": high}


def gap(first: Score, second: Score) -> Row:
    return dict(gap_between(first, second)._asdict())


def described(score: Score) -> Row:
    named = {"metric": score.metric, "score": score.value}
    return named | bounds(score) | {"items": score.items}
