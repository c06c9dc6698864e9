"""A document: its lines of text, its metadata and year, and whether it meets a filter."""

import fnmatch
import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from typetoken.config.base import Condition, Range

# Four digits that are no part of a longer number or of a name such as DEU1850 or brief-1850.
_YEAR = re.compile(
    r"(?:(?<!\w)(?<![^\W\d][-_])|(?<=\bc)|(?<=\bca)|(?<=\d-[^\W\d]{3}-))"
    r"(\d{4})(?:s|er|ff?|(?=T\d))?(?!\w)"
)
_COMPACT = re.compile(r"(1\d{3}|20\d\d)(?:0\d|1[0-2])[0-3]\d")
_CORRECTED = re.compile(r"\[\s*(?:i\.\s?e\.|d\.\s?h\.|recte|vielmehr)\s*(\d{4})")
_GROUPED = re.compile(r"[12][.,'’\s]\d{3}")  # as a spreadsheet shows a number
YEAR_FIELDS = ("year", "jahr", "année", "annee", "año", "anno", "jaar")
DATE_FIELDS = (*YEAR_FIELDS, "date", "datum", "publication year", "reference-year")
PLAY_FIELD = "spoken_in"  # which only the speakers of a play have, and share
LAST_YEAR = 2100  # a higher number is a spreadsheet's count of days, a shelf mark or a 9999

T = TypeVar("T")
Metadata = dict[str, Any]
MAX_VALUE_CHARACTERS = 1000  # a longer field is a text, not a fact about one
YEAR_SPAN = re.compile(r"(\d{4}) ?[-–] ?(\d{4})")
_INVISIBLE = dict.fromkeys([0x98, 0x9C, 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
_TRUTH = {True: ("true", "yes", "on", "*"), False: ("false", "no", "off", "*")}


def year_in(date: object) -> int | None:
    """Of a span, the first: 1850 for `ca. 1850`, `[1850?]`, `1850/51` and `2.3.1850`."""
    text = str(date).strip()
    match = _COMPACT.fullmatch(text) or _CORRECTED.search(text) or _YEAR.search(text)
    return int(match[1]) if match and 0 < int(match[1]) <= LAST_YEAR else None


def year_in_field(name: str, value: object) -> int | None:
    """Only a field for years may hold a bare number such as 800 or -44."""
    if _GROUPED.fullmatch(text := str(value).strip()):
        return year_in(text[0] + text[2:])
    if folded(name) in YEAR_FIELDS and re.fullmatch(r"-?\d{1,4}([.,]0+)?", text):
        year = int(float(text.replace(",", ".")))
        return year if year and year <= LAST_YEAR else None
    return year_in(text)


class Tag(NamedTuple):
    """What a corpus itself says about one of its words. What it does not say is empty."""

    form: str
    lemma: str
    pos: str


class Tagged(str):
    """A line whose words have tags, in their order."""

    tags: Sequence[Tag] = ()


def tagged(text: str, tags: Iterable[Tag]) -> Tagged:
    """A line that carries the tags of its words. Those of punctuation are dropped."""
    line = Tagged(text)
    line.tags = [tag for tag in tags if tag.form.isalnum() or any(map(str.isalnum, tag.form))]
    return line


class Document(NamedTuple):
    metadata: Metadata
    lines: Iterable[str]  # an empty one ends a paragraph
    names: Sequence[str] = ()  # of its characters, as a cast list gives them
    dated_by: str = ""  # where its year or date stood, if not in a field: "the METS file"
    skipped: Collection[str] | None = None  # elements that it left out, once its lines are read


class Passage(NamedTuple):
    """A stretch of text that no sentence runs out of."""

    text: str
    document: str  # its metadata as JSON
    tags: Sequence[Tag] = ()
    names: Sequence[str] = ()  # with a document's first passage


def in_blocks(items: Iterable[T], limit: int, size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Each block ends with the item that brings it up to the limit."""
    block, size = [], 0
    for item in items:
        block.append(item)
        size += size_of(item)
        if size >= limit:
            yield block
            block, size = [], 0
    if block:
        yield block


def plain_fields(record: Mapping[str, Any], text_field: str) -> Metadata:
    return {
        name: value if isinstance(value, int | float) else str(value)
        for name, value in record.items()
        if name != text_field
        and not isinstance(value, dict | list | bytes | None)
        and len(str(value)) <= MAX_VALUE_CHARACTERS
    }


def folded(value: object) -> str:
    """For comparing: without case, and without the odd spaces of values pasted from the web."""
    text = str(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split()).casefold()


def as_number(value: object) -> float | None:
    """A date such as 1772-03-13 or [ca. 1850] counts as its year."""
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return year_in(value)


def _meets(value: object, condition: Condition) -> bool:
    if isinstance(condition, list):
        return any(_meets(value, option) for option in condition)
    if isinstance(condition, Range):
        number = as_number(value)
        return number is not None and condition.admits(number)
    if not isinstance(condition, str | bool):
        return as_number(value) == condition
    wanted, actual = folded(condition), folded(value)
    if isinstance(value, bool):
        return wanted in _TRUTH[value]
    if (years := YEAR_SPAN.fullmatch(wanted)) and not YEAR_SPAN.fullmatch(actual):
        return _meets(value, Range(min=int(years[1]), max=int(years[2])))
    if isinstance(value, int | float) and as_number(wanted) == value:
        return True
    return fnmatch.fnmatchcase(actual, wanted.replace("[", "[[]"))


def field_named(name: str, fields: Collection[str]) -> str | None:
    """The field of that name, in whichever case."""
    return name if name in fields else _by_folded_name(tuple(fields)).get(folded(name))


@functools.lru_cache(1000)
def _by_folded_name(fields: tuple[str, ...]) -> dict[str, str]:
    return {folded(field): field for field in reversed(fields)}


def is_wanted(metadata: Metadata, where: Mapping[str, Condition]) -> bool:
    """A document that lacks a field does not meet its condition."""
    return all(
        (field := field_named(name, metadata)) is not None and _meets(metadata[field], test)
        for name, test in where.items()
    )
