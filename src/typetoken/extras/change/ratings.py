"""A table of words with how much people found them to have changed."""

import math
import re

from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.files.inputs import InputFile
from typetoken.files.numbers import parse_number
from typetoken.files.tables import MAX_TITLE_ROWS, Row, read_rows

_COLUMNS = ("word|wort|lexeme?|lemma|target", "change|wandel|score|rating|graded|lsc")
_TOTAL = re.compile(r"(total|sum|summe|gesamt\w*|mean|average|mittelwert|durchschnitt):?", re.I)


def _header(rows: list[Row]) -> tuple[int, list[int], int]:
    """Where the items begin, the columns of word and rating, and how many there are in all."""
    for number, row in enumerate(rows[:MAX_TITLE_ROWS], 1):
        matches = [
            [index for index, cell in enumerate(row.cells) if re.fullmatch(name, cell, re.I)]
            for name in _COLUMNS
        ]
        if all(matches):
            return number, [indices[0] for indices in matches], len(row.cells)
    return 0, [0, 1], 2


def _ends_in_a_total(ratings: dict[str, float]) -> bool:
    """Whether the last row is a sum or mean. Its value must fit, since *Summe* may be rated."""
    *values, last = ratings.values()
    if len(values) < 2 or not _TOTAL.fullmatch(next(reversed(ratings))):
        return False
    total = sum(values)
    return any(math.isclose(last, value, abs_tol=0.005) for value in (total, total / len(values)))


def read_ratings(file: InputFile) -> dict[str, float]:
    rows = read_rows(file, min_columns=2)
    start, columns, width = _header(rows)
    ratings: dict[str, float] = {}
    for line, cells in rows[start:]:
        try:
            if not max(columns) < len(cells) <= width or len(cells[columns[0]].split()) != 1:
                raise InputError(
                    "expected one word and its rating. Name those columns 'word' and 'change'."
                )
            word, rating = cells[columns[0]], parse_number(cells[columns[1]])
            if ratings.setdefault(word, rating) != rating:
                raise InputError(f"'{word}' has another rating above. Keep one.")
        except InputError as error:
            raise InputError(f"{file}, line {line}: {error}") from None
    if not ratings:
        raise InputError(f"{file} has no ratings. Give it the columns 'word' and 'change'.")
    if _ends_in_a_total(ratings):
        log.warning(f"warning: {file}: the last row, '{ratings.popitem()[0]}', is no rated word.")
    return ratings
