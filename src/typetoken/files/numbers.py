"""Numbers in the cells of users' tables."""

import math
import re

from typetoken.core.errors import InputError

NUMBER = re.compile(r"[+-]?(?:\d++[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")


def parse_number(cell: str) -> float:
    text = cell.replace("\u2212", "-").removeprefix("'")
    if not NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
        raise InputError(f"'{cell[:60]}' is not a number. Write it like 7.5 or 7,5.")
    return value
