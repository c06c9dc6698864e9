"""The cells of a workbook as text, from the one sheet that holds the table."""

import datetime
import itertools
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from typetoken.core.errors import InputError, suggestion
from typetoken.core.progress import log
from typetoken.files.inputs import InputFile
from typetoken.files.xml import parse

SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
ROWS_EXAMINED = 10
MAX_ODS_CELLS = 5_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_ESCAPED_CONTROL = re.compile(r"_x00([01][\dA-F])_")  # as Excel writes a carriage return

Fits = Callable[[list[list[str]]], object]  # whether a sheet that opens so may be meant
_Merge = tuple[int, int, int]  # its first and last row and its first column, from 0


class _Sheet(NamedTuple):
    name: str
    is_hidden: bool
    values: Callable[[], Iterable[Sequence[Any]]]
    merges: Callable[[], Iterable[_Merge]]


def _excel_sheets(stream: Any) -> Iterator[_Sheet]:
    """openpyxl streams the rows, where calamine would fill the memory up to a stray cell."""
    import openpyxl

    def merges(sheet: Any) -> Iterator[_Merge]:
        with sheet._get_source() as source:  # a streamed sheet does not tell them
            for cells in _MERGED.findall(source.read()):
                left, top, _, bottom = openpyxl.utils.range_boundaries(cells.decode())
                yield top - 1, bottom - 1, left - 1

    for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some programs understate them, and the rest would be lost
        values = partial(sheet.iter_rows, values_only=True)
        yield _Sheet(sheet.title, sheet.sheet_state != "visible", values, partial(merges, sheet))


def _other_sheets(stream: Any, ods_merges: dict[str, list[_Merge]]) -> Iterator[_Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def merges(sheet: Any) -> list[_Merge]:
        if ods_merges:
            return ods_merges.get(sheet.name, [])
        return [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()]

    book = CalamineWorkbook.from_filelike(stream)
    for facts in book.sheets_metadata:
        sheet = book.get_sheet_by_name(facts.name)
        is_hidden = facts.visible != SheetVisibleEnum.Visible
        values = partial(sheet.to_python, skip_empty_area=False)
        yield _Sheet(facts.name, is_hidden, values, partial(merges, sheet))


def _placed(parts: Iterable[Any], kind: str) -> Iterator[tuple[int, int, Any]]:
    """The filled ones of an ODS sheet's rows or of a row's columns, each with its start and end."""
    end = 0
    for part in parts:
        start, end = end, end + int(part.get(f"{_TABLE}number-{kind}-repeated", 1))
        if part.find(".//{*}p") is not None:
            yield start, end, part


def _ods_merges(file: InputFile, archive: Any) -> dict[str, list[_Merge]]:
    """By sheet, since calamine does not read them. It also refuses a sheet that is too large."""
    merges: dict[str, list[_Merge]] = {}
    for table in parse(file, archive.read("content.xml")).iter(f"{_TABLE}table"):
        of_sheet, height, width = merges.setdefault(table.get(f"{_TABLE}name"), []), 0, 0
        for top, bottom, row in _placed(table.iter(f"{_TABLE}table-row"), "rows"):
            for left, right, cell in _placed(row, "columns"):
                height, width = bottom, max(width, right)
                if (rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    of_sheet.append((top, top + rows - 1, left))
        # calamine makes every empty cell before a filled one, though the file only counts them.
        if height * width > MAX_ODS_CELLS:
            raise InputError(
                f"{file}: a sheet spans over {MAX_ODS_CELLS:,} cells. Delete any stray cell far "
                "from the table, or save it as .xlsx."
            )
    return merges


@contextmanager
def _opened(file: InputFile) -> Iterator[list[_Sheet]]:
    opened = file.open() if file.suffix == ".xls" else file.open_zipped("workbook")
    is_excel = file.suffix not in (".xls", ".ods")
    with opened as source, warnings.catch_warnings(action="ignore"):
        stream: Any = getattr(source, "fp", source)
        try:
            merges = _ods_merges(file, source) if file.suffix == ".ods" else {}
            if stream.seekable():
                stream.seek(0)
            yield list(_excel_sheets(stream) if is_excel else _other_sheets(stream, merges))
        except (InputError, KeyboardInterrupt, GeneratorExit, SystemExit, MemoryError):
            raise
        except BaseException as error:  # which calamine's panics are
            raise InputError(f"{file} is no whole workbook ({error}). Save it as .xlsx.") from None


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if type(value) is datetime.date:
        value = datetime.datetime.combine(value, datetime.time())
    return "" if value is None else str(value)


def _filled_rows(sheet: _Sheet) -> Iterator[tuple[int, list[str]]]:
    for number, values in enumerate(sheet.values(), 1):
        if any(value is not None and value != "" for value in values):
            yield number, list(map(_text, values))


def _width(rows: list[list[str]]) -> int:
    return max(sum(bool(cell.strip()) for cell in row) for row in rows)


def _choose(file: InputFile, sheets: list[_Sheet], fits: Sequence[Fits]) -> _Sheet | None:
    names = [sheet.name for sheet in sheets]
    for sheet in sheets:
        if file.sheet and sheet.name.strip().casefold() == file.sheet.strip().casefold():
            return sheet
    if file.sheet:
        raise InputError(f"{file} has no sheet '{file.sheet}'. {suggestion(file.sheet, names)}")
    openings = {
        sheet: rows
        for sheet in sheets
        if (rows := [cells for _, cells in itertools.islice(_filled_rows(sheet), ROWS_EXAMINED)])
    }
    shown = candidates = [sheet for sheet in openings if not sheet.is_hidden] or list(openings)
    for test in fits:
        candidates = [sheet for sheet in candidates if test(openings[sheet])] or candidates
    if len(candidates) > 1:
        listed = ", ".join(sheet.name for sheet in candidates)
        raise InputError(f"{file} has several sheets ({listed}). Name the right one in 'sheet'.")
    for chosen, other in itertools.product(candidates, shown):
        if other is not chosen and _width(openings[other]) == _width(openings[chosen]) > 1:
            log.warning(
                f"warning: {file}: only the sheet '{chosen.name}' is read. If '{other.name}' "
                "continues it, give that one the header too; else name the first in 'sheet'."
            )
    return next(iter(candidates), None)


def sheet_names(file: InputFile) -> list[str]:
    with _opened(file) as sheets:
        return [sheet.name for sheet in sheets]


def sheet_rows(file: InputFile, *fits: Fits) -> Iterator[tuple[int, list[str]]]:
    """The filled rows, with their numbers. A cell that is merged downwards stands in each row.

    Unless the file names its sheet, each of `fits` in turn narrows the choice.
    """
    with _opened(file) as sheets:
        if not (sheet := _choose(file, sheets, fits)):
            return
        starts: dict[int, list[tuple[int, int]]] = {}
        for top, bottom, left in sheet.merges():
            starts.setdefault(top + 1, []).append((left, bottom + 1))
        carried: dict[int, tuple[int, str]] = {}
        for number, cells in _filled_rows(sheet):
            for column, (last, text) in carried.items():
                if number <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
            for column, last in starts.get(number, ()):
                carried[column] = (last, "".join(cells[column : column + 1]))
            yield number, cells
