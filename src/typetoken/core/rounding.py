"""Rounding for people, so that a rounded number never contradicts the verdict beside it."""

import math
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

DIGITS = 4
CHANCES = ("p", "q", "controlled_p")
# Verdicts set these against a limit. A q of 0.05002 misses 0.05, and must not be shown as 0.05.
_DIRECTIONS = dict.fromkeys((*CHANCES, "rhat"), ROUND_CEILING) | {"lead_low": ROUND_FLOOR}


def to_decimals(value: float, decimals: int, column: str) -> float:
    scaled = Decimal(str(value)).scaleb(decimals)
    whole = scaled.to_integral_value(_DIRECTIONS.get(column, ROUND_HALF_EVEN))
    return float(whole.scaleb(-decimals)) + 0.0  # which turns -0 into 0


def significant(value: float, column: str, digits: int = DIGITS) -> float:
    """With that many significant digits, but with all those before the point."""
    if not math.isfinite(value):
        return value
    return to_decimals(value, max(digits - 1 - Decimal(str(value)).adjusted(), 0), column)


def rounded_rows(table: "pd.DataFrame", digits: int = DIGITS) -> Iterator[list[Any]]:
    """Only columns of numbers are rounded, so users' metadata stay as they were given."""
    is_float = [kind.kind == "f" for kind in table.dtypes]
    for row in table.itertuples(index=False):
        cells = zip(row, table.columns, is_float, strict=True)
        yield [
            significant(value, column, digits) if rounds else value
            for value, column, rounds in cells
        ]
