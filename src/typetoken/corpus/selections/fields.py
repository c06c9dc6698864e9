"""Sorting documents by a field of their metadata: by conditions, into periods, or by value."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from typetoken.config.base import Condition, Range
from typetoken.core.errors import InputError
from typetoken.corpus.documents import (
    DATE_FIELDS,
    PLAY_FIELD,
    Metadata,
    as_number,
    field_named,
    folded,
    is_wanted,
)

WIDTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500)
MOST_PERIODS = 12
_NO_AUTHOR = re.compile(
    r"\W*(anon\w*|anónimo|unbekannt\w*|unknown|inconnu|onbekend|n\. ?n|o\. ?v|n/a|none|null|nan)?"
    r"( (author|verfasser|autor))?\W*"
)
_PERIODS = re.compile(r"period|epoch|era$|centur|decade|jahr(hundert|zehnt)|time.?slot")
_NAMES = ("file", "folder", "id", "title")  # a year in one of these does not make it a date

Sorted = tuple[list[str], list[int]]  # the groups' names, and each document's group or -1


def value_of(metadata: Metadata, field: str) -> str:
    value = metadata.get(name) if field and (name := field_named(field, metadata)) else None
    return "" if value is None else str(value).strip()


def number_in(value: str) -> float | None:
    number = as_number(value)
    return number if number is not None and math.isfinite(number) else None


def width_for(documents: Sequence[Metadata], by: str) -> int | None:
    """The length of a period if most values are years or dates, and otherwise None."""
    values = [value for metadata in documents if (value := value_of(metadata, by))]
    years = [n for n in map(number_in, values) if n is not None and 100 <= n <= 2200]
    if len(years) <= len(values) / 2 or by.casefold() in _NAMES:
        return None
    first, last = min(years), max(years)
    return next((w for w in WIDTHS if last // w - first // w < MOST_PERIODS), WIDTHS[-1])


def is_time(documents: Sequence[Metadata], field: str) -> bool:
    """Whether groups by that field are periods, by its name or by its values."""
    name = folded(field)
    return bool(name in DATE_FIELDS or _PERIODS.match(name) or width_for(documents, field))


def numbered(keys: Iterable[Hashable]) -> np.ndarray:
    """A number for each distinct key, in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def by_value(documents: Sequence[Metadata], by: str) -> Sorted:
    """A group for each value, in whichever case. Numbers come first, in their order."""
    values = [value_of(document, by) for document in documents]
    spellings: dict[str, str] = {}
    for value in sorted(set(values) - {""}):
        spellings.setdefault(folded(value), value)

    def rank(name: str) -> tuple[float, str]:
        number = number_in(name)
        return math.inf if number is None else number, name

    names = sorted(spellings.values(), key=rank)
    numbers = {folded(name): number for number, name in enumerate(names)}
    return names, [numbers.get(folded(value), -1) for value in values]


def by_period(documents: Sequence[Metadata], by: str, width: int) -> Sorted:
    """A group for each period of `width` years that has a document."""
    years = (number_in(value_of(document, by)) for document in documents)
    starts = [None if year is None else int(year // width * width) for year in years]
    periods = sorted({start for start in starts if start is not None})
    names = [f"{start}–{start + width - 1}" if width > 1 else str(start) for start in periods]
    numbers = {start: number for number, start in enumerate(periods)}
    return names, [-1 if start is None else numbers[start] for start in starts]


def by_condition(documents: Sequence[Metadata], by: str, conditions: Sequence[Condition]) -> Sorted:
    names, groups = list(map(_label, conditions)), []
    for document in documents:
        met = [n for n, condition in enumerate(conditions) if is_wanted(document, {by: condition})]
        if len(met) > 1:
            raise InputError(
                f"the {by} '{value_of(document, by)}' in {document['file']} is in both "
                f"'{names[met[0]]}' and '{names[met[1]]}'. Make the groups distinct."
            )
        groups.append(met[0] if met else -1)
    return names, groups


def _label(condition: Condition) -> str:
    if isinstance(condition, list):
        return ", ".join(map(_label, condition))
    if isinstance(condition, Range):
        ends = condition.min, condition.max
        return "–".join("" if end is None else _label(end) for end in ends)
    return f"{condition:.10g}" if isinstance(condition, float) else str(condition).strip("*") or "*"


def play_of(document: Metadata) -> tuple[str, ...] | None:
    """What the speakers of one play share. Any other document is a text of its own."""
    if PLAY_FIELD not in document:
        return None
    return tuple(value_of(document, field) for field in (PLAY_FIELD, "file", "folder", "archive"))


def author_of(document: Metadata) -> str:
    """Empty if the author is not known."""
    name = folded(value_of(document, "author"))
    return "" if _NO_AUTHOR.fullmatch(name) else name
