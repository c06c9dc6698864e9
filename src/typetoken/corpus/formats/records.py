"""Documents from files of records: JSON Lines, CSV and Parquet."""

import csv
import io
import itertools
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.documents import Document, plain_fields
from typetoken.files.inputs import InputFile
from typetoken.files.tables import MAX_TITLE_ROWS, SHEETS, are_rows, sheet_rows
from typetoken.files.text import MAX_LINE_CHARACTERS, read_lines

TEXT_FIELDS = ("content", "text")
_LINE_END = re.compile(r"\r\n?|\n")
_OSCAR_METADATA = {"headers", "offset", "nb_sentences"}


def _find_field(names: Iterable[str], field: str | None) -> str | None:
    known = {name.strip().casefold(): name for name in names}
    wanted = [field.casefold()] if field else TEXT_FIELDS
    return next((known[name] for name in wanted if name in known), None)


def _text_field(names: Collection[str], field: str | None, origin: str) -> str:
    if name := _find_field(names, field):
        return name
    wanted = " or ".join(map(repr, (field,) if field else TEXT_FIELDS))
    raise InputError(
        f"{origin}: there is no field {wanted}, only: {', '.join(names)[:200] or 'none'}. "
        "Name the one with the text in 'field'."
    )


def _document(record: Mapping[str, Any], field: str | None, origin: str) -> Document:
    name = _text_field(record, field, origin)
    if not isinstance(record[name], str | None):
        raise InputError(f"{origin}: '{name}' is not text. Name the right one in 'field'.")
    return Document(plain_fields(record, name), _LINE_END.split(record[name] or ""))


def json_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    for number, line in enumerate(read_lines(file), 1):
        if not line.strip():
            continue
        origin = f"{file}, line {number}"
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise InputError(
                f"{origin}: broken JSON ({cause}). Each line must hold one whole record."
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{origin}: not a record. Each line must hold one {{…}} with a text.")
        if number == 1 and record.keys() == _OSCAR_METADATA:
            log.warning(f"{file} holds OSCAR 21.09 metadata and no text, and is skipped.")
            return
        yield _document(record, reading.field, origin)


def parquet_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    with file.open() as stream:
        try:
            table = pq.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
            flat = [c.name for c in table.schema_arrow if not pa.types.is_nested(c.type)]
            for batch in table.iter_batches(batch_size=256, columns=flat, use_threads=False):
                for record in batch.to_pylist():
                    yield _document(record, reading.field, str(file))
        except pa.ArrowException as error:
            raise InputError(f"{file} is no whole Parquet file ({error}). Get it again.") from None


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


def table_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    field = reading.field
    rows = sheet_rows(file) if file.suffix in SHEETS else _csv_rows(file, field)
    filled = ((line, cells) for line, cells in rows if any(cell.strip() for cell in cells))
    start = list(itertools.islice(filled, MAX_TITLE_ROWS))
    if not start:
        return
    first = next((n for n, (_, cells) in enumerate(start) if _find_field(cells, field)), 0)
    names = [name.strip().casefold() for name in start[first][1]]
    name = _text_field(names, field, f"{file}, line {start[first][0]}")
    for line, cells in itertools.chain(start[first + 1 :], filled):
        # A sheet may leave out the empty cells at a row's end.
        is_short = len(cells) <= names.index(name) and file.suffix not in SHEETS
        if is_short or any(cells[len(names) :]):
            raise InputError(
                f"{file}, line {line}: there are {len(cells)} cells under {len(names)} columns. "
                "Put quotes round texts that hold the separator or a line break."
            )
        record = {key: cell for key, cell in zip(names, cells, strict=False) if key and cell}
        yield _document({name: ""} | record, name, f"{file}, line {line}")
