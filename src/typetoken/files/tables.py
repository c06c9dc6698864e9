"""Rows of a table as people save it: tabs, semicolons, commas or spaces, or a workbook."""

import csv
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines, without_entities
from typetoken.files.workbooks import SHEETS, Fits, sheet_rows

MAX_ROWS = 2_000_000
MAX_TITLE_ROWS = 10  # above the header
MAX_CELL_LINES = 200
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
# As R, pandas, databases and spreadsheets write that there is no value.
_MISSING = re.compile(r"|NA|NaN|NULL|#N/?A|#NV|#(?:NAME|VALUE|WERT|REF|BEZUG|DIV/0|NUM)[?!]")
_YEAR_WITH_POINT = re.compile(r"\d{4}\.0")  # from pandas, if a year in the column is missing
_SPACES = re.compile(r"[^\S\n]+")
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\W*')  # Excel's own first line


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(file: InputFile, min_columns: int = 3, has_header: Fits = bool) -> list[Row]:
    """The rows that hold anything and are no # comments, without empty cells at their ends.

    Of a workbook, the sheet is read that `has_header` or, failing that, enough columns.
    """
    rows = []
    is_sheet = file.suffix in SHEETS
    given = _sheet(file, min_columns, has_header) if is_sheet else _delimited(file, min_columns)
    for line, cells in given:
        cells = [cell.strip().strip("\u200b") for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.line, row.cells[margin:]) for row in rows]


def is_missing(cell: str) -> bool:
    return len(cell) < 20 and bool(_MISSING.fullmatch(cell.strip()))


def tidied(value: str) -> str:
    """A fact, such as a name, written alike however it was typed, pasted or exported."""
    value = unicodedata.normalize("NFC", without_entities(value)).strip()
    if "  " in value or not value.isprintable():
        return _SPACES.sub(" ", value)
    return value[:4] if len(value) == 6 and _YEAR_WITH_POINT.fullmatch(value) else value


def named_cells(origin: str, names: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """The filled cells by their columns' names."""
    record: dict[str, str] = {}
    for name, cell in zip(names, cells, strict=False):
        if name and not is_missing(cell) and record.setdefault(name, cell) != cell:
            raise InputError(f"{origin}: two columns are called '{name}', and differ. Rename one.")
    return record


def _too_long(file: InputFile) -> InputError:
    return InputError(f"{file} has over {MAX_ROWS:,} rows. Use a sample of them.")


def is_comment(line: str) -> bool:
    """`# note` is a comment; `#hashtag` before further cells is a word."""
    return bool(re.match(r'"?#(?:[ #!]|[^\t;,]*$)', line))


def _sheet(file: InputFile, min_columns: int, has_header: Fits) -> Iterator[Row]:
    def is_wide(rows: list[list[str]]) -> bool:
        return any(sum(map(bool, cells)) >= min_columns for cells in rows)

    for line, cells in sheet_rows(file, has_header, is_wide):
        if line > MAX_ROWS:
            raise _too_long(file)
        if not is_comment("\t".join(cells).strip()):
            yield Row(line, cells)


def _delimited(file: InputFile, min_columns: int) -> Iterator[Row]:
    lines = list(itertools.islice(read_lines(file), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise _too_long(file)
    filled = [n for n, line in enumerate(lines) if line.strip() and not is_comment(line)]
    if filled and (hint := _SEPARATOR_HINT.fullmatch(lines[filled[0]])):
        delimiter, filled = hint[1], filled[1:]
    else:
        delimiter = _delimiter(_without_quoted_cells([lines[n] for n in filled[:200]]), min_columns)
    end = 0
    for start in filled:
        if start < end:
            continue
        try:
            cells, count = _multiline_row(lines, start, delimiter)
            yield Row(start + 1, cells or _split(lines[start], delimiter))
        except csv.Error as error:
            raise InputError(f"{file}, line {start + 1}: {error}. Check its quotes.") from None
        end = start + count


def _without_quoted_cells(lines: list[str]) -> list[str]:
    """Rows without their quoted cells, whose line breaks and commas say nothing of the table."""
    quoted = r'(?<![^\n\t;|,])"(?:[^"\t]|"")*+"(?![^\n\t;|,])'
    return re.sub(quoted, "x", "\n".join(lines)).splitlines()


def _multiline_row(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of a row with a line break inside quotes, if it is one, and its number of lines."""
    if delimiter == " " or lines[start].count('"') % 2 == 0:
        return [], 1
    following = (f"{line}\n" for line in lines[start : start + MAX_CELL_LINES])
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:  # a stray quote
        return [], 1
    spanned = lines[start : start + reader.line_num]
    if len(spanned) == 1 or are_rows(spanned, delimiter, len(cells)):
        return [], 1
    return cells, len(spanned)


def are_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether lines between two quotes are rows of their own, and the quotes part of the text."""
    rows = [line.rstrip("\n").split(delimiter) for line in lines]
    if width < 2 or any(len(row) != width for row in rows):
        return False
    shapes = [[(cell.isdigit(), bool(cell.strip())) for cell in row] for row in rows]
    if delimiter == "\t":  # which hardly any text holds
        return width > 2 or len({shape[0] for shape in shapes}) == 1
    return all(shape == shapes[0] for shape in shapes) and f"{delimiter} " not in "".join(lines)


def _delimiter(lines: list[str], min_columns: int) -> str:
    """The first delimiter that divides most lines into enough cells; else the commonest."""
    counts = Counter({d: sum(line.count(d) >= min_columns - 1 for line in lines) for d in "\t;|,"})
    for delimiter, count in counts.items():
        if count >= len(lines) / 2:
            return delimiter
    if all(line.count(":") >= min_columns - 1 and len(line.split()) == 1 for line in lines):
        return ":"  # as in Gurevych's sets
    counts.update(d for d in "\t;|" for line in lines if d in line)
    delimiter, count = counts.most_common(1)[0]
    return delimiter if count and (delimiter != "," or " " not in lines[-1]) else " "


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter in ",;|":
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    cells = line.split(None if delimiter == " " else delimiter)
    quoted = (_QUOTED.fullmatch(cell.strip()) for cell in cells)
    return [q[1].replace('""', '"') if q else cell for q, cell in zip(quoted, cells, strict=True)]
