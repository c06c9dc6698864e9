"""Dividing documents by a field of their metadata: into periods, or by its values."""

import math
from typing import NamedTuple

from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.documents import Metadata
from typetoken.corpus.selections.fields import number_in, value_of


class Group(NamedTuple):
    """Groups sort by their number, and those without one by their name."""

    first: float
    name: str


def group_of(metadata: Metadata, field: str, width: int | None) -> Group | None:
    """None if the document lacks the field, or if a period needs a number and it has none."""
    number = number_in(value := value_of(metadata, field))
    if not width:
        return Group(math.inf if number is None else number, value) if value else None
    if number is None:
        return None
    first = int(number // width * width)
    return Group(first, f"{first}–{first + width - 1}" if width > 1 else str(first))


def no_such_field(by: str, width: int | None, fields: set[str]) -> InputError:
    if width and by.casefold() in map(str.casefold, fields):
        return InputError(f"No document's '{by}' is a year or a number. Leave out --width.")
    return InputError(f"No document has a '{by}'. Name a field with --by. {suggestion(by, fields)}")
