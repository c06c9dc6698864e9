"""Tables: writing them, how their values stand on the page, and which are words or quotations."""

import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from typetoken.core.rounding import CHANCES, rounded_rows, significant, to_decimals
from typetoken.files.spreadsheets import write_tsv

ONE_WORD = ("word", "word1", "word2", "neighbour", "label", "collocate")
# With spaces between them.
SEVERAL_WORDS = ("neighbours", "gained", "lost", "kept", "markers", "missing")
QUOTING = ("sentence", "passage", "source")  # a quotation, and the document that it comes from

# The templates mark every quotation in one of these ways, and escape each "<" inside it.
_CELLS = re.compile(r'(<td class="quotation">)[^<]*')
_DATA = re.compile(r'<script type="application/json" id="quotations">[^<]*</script>')


def write_frame(path: Path, rows: pd.DataFrame) -> None:
    path.parent.mkdir(exist_ok=True)
    write_tsv(path, rows.columns, rounded_rows(rows))


def stacked(tables: Mapping[str, pd.DataFrame], key: str = "model") -> pd.DataFrame:
    """Concatenates the tables, with their names in a first column."""
    return pd.concat(tables, names=[key]).reset_index(key).reset_index(drop=True)


def shown(value: Any, column: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return str(value)
    if column.startswith("p_"):
        return "< 0.1%" if value < 0.001 else "> 99.9%" if value > 0.999 else f"{value:.1%}"
    if column in CHANCES and value < 0.001:
        return "< 0.001"
    # It matters on which side of 0 an interval ends.
    if column.rpartition("_")[2] in ("low", "high") and 1e-6 <= abs(value) < 0.001:
        return f"{significant(value, column, 1):f}".rstrip("0")
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 3
    return f"{to_decimals(value, decimals, column):,.{decimals}f}"


def rate(value: float) -> str:
    return f"{value:,.1f}" if 0 < value < 10 else f"{value:,.0f}"


def stated(value: float, column: str) -> str:
    """A p or q for a sentence, as "= 0.031" or "< 0.001"."""
    return text if (text := shown(float(value), column)).startswith("<") else f"= {text}"


def words_in(value: Any, column: str) -> list[str]:
    if not isinstance(value, str) or not value or value[0] + value[-1] == "()":  # as in "(mean)"
        return []
    return [value] if column in ONE_WORD else value.split() if column in SEVERAL_WORDS else []


def words_of(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    cells = (cell for row in rows for cell in row.items())
    return list(dict.fromkeys(word for column, value in cells for word in words_in(value, column)))


def without_sentences(page: str) -> str:
    return _DATA.sub("", _CELLS.sub(r"\1(left out)", page))
