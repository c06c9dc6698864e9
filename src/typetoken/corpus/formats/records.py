"""Documents from files of records: JSON, CSV, workbooks and Parquet."""

import csv
import dataclasses
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.documents import Document, plain_fields
from typetoken.files.inputs import InputFile
from typetoken.files.tables import MAX_TITLE_ROWS, are_rows, named_cells, tidied
from typetoken.files.text import MAX_LINE_CHARACTERS, read_lines, without_entities
from typetoken.files.workbooks import SHEETS, sheet_rows

TEXT_FIELDS = ("content", "text")
_LINE_END = re.compile(r"\r\n?|\n")
_OSCAR_METADATA = {"headers", "offset", "nb_sentences"}
_DECODER = json.JSONDecoder(strict=False)
_NEXT_VALUE = re.compile(r"[^\s,]")
RECORDS_EXAMINED = 200
MAX_JSON_CHARACTERS = 500_000_000  # of a file that is not a record a line, and is held whole
EXCEL_CELL_CHARACTERS = 32_767

_Record = tuple[str, Mapping[str, Any]]  # after its place, as messages name it


def _find_field(names: Iterable[str], field: str | None) -> str | None:
    known = {name.strip().casefold(): name for name in names}
    wanted = [field.strip().casefold()] if field else TEXT_FIELDS
    return next((known[name] for name in wanted if name in known), None)


def _text_field(names: Collection[str], field: str | None, origin: str) -> str:
    if name := _find_field(names, field):
        return name
    wanted = " or ".join(map(repr, (field,) if field else TEXT_FIELDS))
    raise InputError(
        f"{origin}: there is no field {wanted}, only: {', '.join(names)[:200] or 'none'}. "
        "Name the one with the text in 'field'."
    )


def _field_with_texts(file: InputFile, records: Sequence[_Record]) -> str | None:
    """Another field than the usual one, if that holds only names and the other holds prose."""
    words = Counter[str]()
    for _, record in records:
        words.update({k: len(v.split(None, 1000)) for k, v in record.items() if isinstance(v, str)})
    if not records or not (usual := _find_field(records[0][1], None)) or not words:
        return None
    (longest, most), few = words.most_common(1)[0], words[usual]
    if most < max(4 * few, 5 * len(records)):
        return None
    has_names = few <= 2 * len(records)
    log.warning(
        f"warning: {file}: '{longest}' holds far more text than '{usual}'. "
        f"'{longest if has_names else usual}' is read; name the right one in 'field'."
    )
    return longest if has_names else None


def _documents(
    file: InputFile, records: Iterator[_Record], field: str | None
) -> Iterator[Document]:
    opening = [] if field else list(itertools.islice(records, RECORDS_EXAMINED))
    longer = _field_with_texts(file, opening)
    for origin, record in itertools.chain(opening, records):
        name = _find_field(record, field or longer) or _text_field(record, field, origin)
        if not isinstance(text := record[name], str | None):
            raise InputError(f"{origin}: '{name}' is not text. Name the right one in 'field'.")
        fields = plain_fields(record, name).items()
        metadata = {k: tidied(v) if isinstance(v, str) else v for k, v in fields}
        yield Document(metadata, _LINE_END.split(without_entities(text or "")))


def _broken_json(file: InputFile, line: int, error: Exception) -> InputError:
    cause = getattr(error, "msg", "nested too deeply, or a number too long")
    return InputError(
        f"{file}, line {line}: broken JSON ({cause}). Give one record a line, or one list of them."
    )


def _json_lines(file: InputFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(file), 1):
        try:
            if line.strip():
                yield number, _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            raise _broken_json(file, number, error) from None


def _json_values(file: InputFile) -> Iterator[tuple[int, Any]]:
    """The values in a list, or one after another, each with the line on which it starts."""
    buffer = io.StringIO()
    for content in read_lines(file):
        if buffer.write(f"{content}\n") and buffer.tell() > MAX_JSON_CHARACTERS:
            raise InputError(f"{file} is too large for one list. Give one record a line.")
    text = buffer.getvalue()
    line, previous, end, in_list = 1, 0, 0, False
    while sign := _NEXT_VALUE.search(text, end):
        start = sign.start()
        if sign[0] == ("]" if in_list else "["):
            end, in_list = start + 1, not in_list
            continue
        line, previous = line + text.count("\n", previous, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _broken_json(file, getattr(error, "lineno", line), error) from None
        yield line, value
    if in_list:
        raise InputError(f"{file}: its list of records is never closed. Copy or export it again.")


def _has_a_record_a_line(file: InputFile) -> bool:
    first = next(filter(None, map(str.strip, read_lines(file))), "{}")
    return first[0] != "[" and first[-1] not in "{[,"


def json_records(file: InputFile, field: str | None) -> Iterator[_Record]:
    for line, value in _json_lines(file) if _has_a_record_a_line(file) else _json_values(file):
        origin = f"{file}, line {line}"
        if not isinstance(value, dict):
            raise InputError(f"{origin}: not a record. Each must be one {{…}} with a text.")
        if line == 1 and value.keys() == _OSCAR_METADATA:
            log.warning(f"{file} holds OSCAR 21.09 metadata and no text, and is skipped.")
            return
        yield from ((origin, record) for record in _unwrapped(value, field))


def _unwrapped(value: dict[str, Any], field: str | None) -> list[Any]:
    """The record itself or, of `{"articles": […]}`, those in its one list that has texts."""
    if _find_field(value, field):
        return [value]
    lists = [
        entries
        for entries in value.values()
        if isinstance(entries, list)
        and all(isinstance(entry, dict) for entry in entries)
        and any(_find_field(entry, field) for entry in entries)
    ]
    return lists[0] if len(lists) == 1 else [value]


def json_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return _documents(file, json_records(file, reading.field), reading.field)


def _parquet_records(file: InputFile) -> Iterator[_Record]:
    with file.open() as stream:
        try:
            table = pq.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
            flat = [c.name for c in table.schema_arrow if not pa.types.is_nested(c.type)]
            for batch in table.iter_batches(batch_size=256, columns=flat, use_threads=False):
                yield from ((str(file), record) for record in batch.to_pylist())
        except pa.ArrowException as error:
            raise InputError(f"{file} is no whole Parquet file ({error}). Get it again.") from None


def parquet_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return _documents(file, _parquet_records(file), reading.field)


def _quotes_its_cells(file: InputFile, width: int) -> bool:
    """Whether quotes enclose cells. In most tab-separated files they are part of the text."""
    record: list[str] = []

    def lines() -> Iterator[str]:
        for line in read_lines(file):
            record.append(line)
            yield f"{line}\n"

    try:
        for _ in csv.reader(lines(), delimiter="\t", strict=True):
            if len(record) > 1 and are_rows(record, "\t", width):
                return False
            record.clear()
    except csv.Error:
        # Either speech opens a text, or a quoted text of several lines is broken.
        opened = record[-2:] if len(record) > 1 else []
        return any(line.strip() and "\t" not in line for line in opened) and width > 1
    return True


def _csv_rows(file: InputFile, field: str | None) -> Iterator[tuple[int, list[str]]]:
    """Rows with their line numbers, split so that an early line names the text's column."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    start = list(itertools.islice(read_lines(file), MAX_TITLE_ROWS))
    headers = [
        (len(names), delimiter)
        for line, delimiter in itertools.product(start, "\t;,|")
        if _find_field(names := [cell.strip('" ') for cell in line.split(delimiter)], field)
    ]
    width, delimiter = max(headers, key=lambda header: header[0], default=(0, ","))
    delimiter = delimiter if width != 1 else "\t"  # with one column, commas are text
    quotes = delimiter != "\t" or _quotes_its_cells(file, width)
    lines = (f"{line}\n" for line in read_lines(file))
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=delimiter, strict=True, quoting=quoting)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file}, line {line}: its quotes do not match ({error}). Export the table again."
        ) from None


def _table_records(file: InputFile, reading: Reading) -> Iterator[_Record]:
    field = reading.field
    if file.suffix in SHEETS:
        file = dataclasses.replace(file, sheet=reading.sheet)
        rows = sheet_rows(file, lambda rows: any(_find_field(cells, field) for cells in rows))
    else:
        rows = _csv_rows(file, field)
    filled = ((line, cells) for line, cells in rows if any(cell.strip() for cell in cells))
    start = list(itertools.islice(filled, MAX_TITLE_ROWS))
    if not start:
        return
    first = next((n for n, (_, cells) in enumerate(start) if _find_field(cells, field)), 0)
    names = [name.strip().casefold() for name in start[first][1]]
    name = _text_field(names, field, f"{file}, line {start[first][0]}")
    rest = (row for row in itertools.chain(start[first + 1 :], filled) if row[1] != start[first][1])
    widest = 0
    for line, cells in rest:  # the header comes again where files were joined
        # A sheet may leave out the empty cells at a row's end, and an export add one to each row.
        widest = widest or max(len(cells), len(names))
        is_uneven = not names.index(name) < len(cells) <= widest and file.suffix not in SHEETS
        if is_uneven or any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{file}, line {line}: there are {len(cells)} cells under {len(names)} columns. "
                "Put quotes round texts that hold the separator or a line break."
            )
        record = named_cells(origin := f"{file}, line {line}", names, cells)
        if len(record.get(name, "")) == EXCEL_CELL_CHARACTERS:
            log.warning(f"warning: {origin}: the text ends where Excel cuts a cell short.")
        yield origin, {name: ""} | record


def table_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return _documents(file, _table_records(file, reading), reading.field)
