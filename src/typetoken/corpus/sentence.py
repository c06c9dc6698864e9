"""A stored sentence, as it was printed and as an encoder reads it."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from typetoken.corpus.normalise import Normaliser


def end_of_term(row: Mapping[str, Any], start: int, term: str) -> int:
    """Where the form of the term at `start` ends in the row's text."""
    if "lengths" not in row:
        return start + len(term)
    return start + row["lengths"][bisect_left(row["starts"], start)]


def quoted(
    row: Mapping[str, Any], start: int, end: int, normalise: Normaliser
) -> tuple[str, int, int]:
    """The sentence, and where a span of its text lies in that."""
    if not (printed := row.get("printed")):
        return row["text"], start, end
    start, end = normalise.printed_offsets(printed, [start, end])
    return printed, start, end


def for_encoder(row: Mapping[str, Any], start: int, term: str) -> tuple[str, int, int]:
    """The sentence in modern spelling with the term at `start` written as itself, and its span.

    An encoder's states depend much on the form that it sees, so all of a term's must have one.
    """
    if "edits" not in row:
        return row["text"], start, start + len(term)
    end = end_of_term(row, start, term)
    before, after = _edited(row, 0, start), _edited(row, end, len(row["text"]))
    written = term if term == row["text"][start:end] else term.replace("_", " ")
    return before + written + after, len(before), len(before) + len(written)


def _edited(row: Mapping[str, Any], start: int, end: int) -> str:
    pieces = []
    for edit in row["edits"]:
        if start <= edit["start"] < end:
            pieces += [row["text"][start : edit["start"]], edit["text"]]
            start = edit["start"] + edit["length"]
    return "".join([*pieces, row["text"][start:end]])
