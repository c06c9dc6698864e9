"""What the commands that search the corpus share."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from typetoken.core.errors import InputError

if TYPE_CHECKING:
    from typetoken.config.base import Condition
    from typetoken.explore.query import Query
    from typetoken.explore.search import Search

QUERY = "a word or a phrase, in quotes if it has spaces or * (any letters), ? (one) or | (or)"


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise ArgumentTypeError(f"must be a whole number above 0, not '{text}'")
    return int(text)


def where_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--where", action="append", default=[], metavar="FIELD=VALUE",
        help="only documents such as year=1770-1799, 'author=*Schiller*' or 'genre=Comedy|Tragedy';"
        " may be repeated",
    )  # fmt: skip


def search_arguments(parser: ArgumentParser, by: str | None) -> None:
    where_argument(parser)
    parser.add_argument(
        "--by", default=by, metavar="FIELD",
        help="divide by this field of the metadata" + (f" (default: {by})" if by else ""),
    )  # fmt: skip
    parser.add_argument("--width", type=positive, metavar="YEARS", help="the length of a period")
    parser.add_argument(
        "--as-written", action="store_true", help="find this very form, not all of its term"
    )


def conditions_in(filters: Sequence[str]) -> dict[str, "Condition"]:
    """As a config's `where`. Several values of one field are alternatives."""
    from typetoken.config.base import Range

    where: dict[str, list[Range | bool | float | str]] = {}
    for text in filters:
        field, _, values = (part.strip() for part in text.partition("="))
        if not field or not values:
            raise InputError(f"--where {text}: write a field and a value, like year=1770-1799.")
        for value in map(str.strip, values.split("|")):
            span = re.fullmatch(r"(\d{3,4})?[-–](\d{3,4})?", value)
            low, high = (
                (int(end) if end else None for end in span.groups()) if span else (None,) * 2
            )
            if low and high and low > high:
                raise InputError(f"--where {text}: the span ends before it begins.")
            # The text too, since an id may look like a span.
            where.setdefault(field, []).extend(
                [value, *[Range(min=low, max=high)] * bool(low or high)]
            )
    return dict(where)


def open_search(
    options: Namespace, texts: Sequence[str], by: str
) -> tuple["Search", list["Query"]]:
    """Moves into the study's folder."""
    from typetoken.corpus.prepared import Prepared
    from typetoken.explore.query import Query
    from typetoken.explore.search import Search

    where = conditions_in(options.where)
    os.chdir(options.directory)
    search = Search(Prepared.read(), where, by, options.width)
    return search, [Query(text, search.terms, options.as_written) for text in texts]


def not_found(text: str, options: Namespace) -> str:
    place = "the documents that meet --where" if options.where else "the corpus"
    advice = "" if "*" in text else f" To find it in any case and with any ending, try '{text}*'."
    return f"'{text}' does not occur in {place}.{advice}"
