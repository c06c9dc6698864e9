"""Cells as spreadsheets have them: reading their numbers, and writing TSV that opens safely."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from typetoken.core.errors import InputError

NUMBER = re.compile(r"[+-]?(?:\d++[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")


def parse_number(cell: str) -> float:
    text = cell.replace("\u2212", "-").removeprefix("'")
    if not NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
        raise InputError(f"'{cell[:60]}' is not a number. Write it like 7.5 or 7,5.")
    return value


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
