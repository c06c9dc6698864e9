"""Result tables as TSV that spreadsheets open safely."""

import csv
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def _cell(value: Any) -> str:
    if isinstance(value, str):
        value = value.replace("\r\n", "\n").replace("\r", "\n")  # csv leaves a lone CR unquoted
        # A leading apostrophe is how spreadsheets mark text that would pass for a formula.
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\n")) else value
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.9g}"
    return "" if value is None else str(value)


def write_tsv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(map(_cell, columns))  # they may be the names of users' fields
        writer.writerows(map(_cell, row) for row in rows)
