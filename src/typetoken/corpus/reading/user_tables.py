"""The tables that users give beside their texts: documents' metadata, and forms to merge."""

import dataclasses
from collections.abc import Iterator
from pathlib import PurePosixPath

from typetoken.core.errors import InputError
from typetoken.corpus.documents import Metadata, folded, plain_fields
from typetoken.corpus.formats.records import json_records
from typetoken.corpus.normalise import shared_start
from typetoken.files.inputs import COMPRESSED_SUFFIXES, InputFile
from typetoken.files.tables import MAX_TITLE_ROWS, Row, named_cells, read_rows, tidied
from typetoken.files.workbooks import SHEETS, sheet_names

_KEYS = ("file", "id", "filename", "file name", "file_name", "path", "datei", "dateiname")


def _key_among(cells: list[str]) -> str | None:
    return next((key for key in _KEYS if key in map(folded, cells)), None)


def _table_records(file: InputFile) -> Iterator[tuple[str, Metadata]]:
    names = sheet_names(file) if file.sheet and file.suffix in SHEETS else []
    if folded(file.sheet) not in map(folded, names):
        file = dataclasses.replace(file, sheet=None)  # then it is the corpus's
    rows = read_rows(file, 2, lambda rows: any(map(_key_among, rows)))
    headers = (n for n, row in enumerate(rows[:MAX_TITLE_ROWS]) if _key_among(row.cells))
    if (start := next(headers, None)) is None:
        raise InputError(f"{file} has no column 'file' or 'id'. Add one that names each text.")
    names = list(map(folded, rows[start].cells))
    for line, cells in rows[start + 1 :]:
        if len(cells) > len(names):
            raise InputError(f"{file}, line {line}: more cells than columns. Check its quotes.")
        origin = f"{file}, line {line}"
        yield origin, {_key_among(names) or "": ""} | named_cells(origin, names, cells)


def _records(file: InputFile) -> Iterator[tuple[str, Metadata]]:
    is_json = file.suffix in (".jsonl", ".ndjson", ".json")
    for origin, record in json_records(file, "file") if is_json else _table_records(file):
        fields = plain_fields(record, "").items() if is_json else record.items()
        yield origin, {folded(name): tidied(str(value)) for name, value in fields}


class SideTable:
    """A row names its text by id or by file, and by folders too where files share a name."""

    def __init__(self, file: InputFile) -> None:
        self._key = ""
        self._rows: dict[str, dict[tuple[str, ...], Metadata]] = {}
        for origin, row in _records(file):
            self._key = self._key or _key_among(list(row)) or "file"
            folders, key = self._parts(folded(row.pop(self._key, "")))
            if not key or self._rows.setdefault(key, {}).setdefault(folders, row) != row:
                raise InputError(
                    f"{origin}: the {self._key} is missing or repeated. Give each text one row."
                )

    def _parts(self, key: str) -> tuple[tuple[str, ...], str]:
        if self._key == "id":
            return (), key
        path = PurePosixPath(key.replace("\\", "/"))
        return path.parent.parts, path.stem if path.suffix in COMPRESSED_SUFFIXES else path.name

    @property
    def tells_folders_apart(self) -> bool:
        return any(len(rows) > 1 for rows in self._rows.values())

    def row_for(self, file: InputFile, metadata: Metadata) -> Metadata | None:
        name = PurePosixPath(folded(file.name))
        keys = [name.name, name.stem]
        if self._key == "id":
            keys.insert(0, folded(metadata.get("id", "")))
        rows = next((self._rows[key] for key in keys if key in self._rows), {})
        if len(rows) < 2:
            return next(iter(rows.values()), None)
        text_folders = PurePosixPath(folded(file.member or file.path.absolute())).parent.parts
        fits = {folders: shared_start(folders[::-1], text_folders[::-1]) for folders in rows}
        best = max(rows, key=lambda folders: (fits[folders], -len(folders)))
        rivals = sum(fit == fits[best] for fit in fits.values()) > 1
        return rows[best] if fits[best] == len(best) or not rivals else None


def read_merges(file: InputFile) -> dict[str, list[str]]:
    """A table with the columns `term` and `form`, or rows of a term and its forms."""
    rows, merges = read_rows(file, min_columns=2), dict[str, list[str]]()
    names = [[cell.casefold() for cell in row.cells] for row in rows[:MAX_TITLE_ROWS]]
    header = next((n for n, row in enumerate(names) if {"term", "form"} <= set(row)), None)
    if header is None and names and "term" in names[0]:
        raise InputError(f"{file}, line {rows[0].line}: the header has no 'form'. Add that column.")
    if header is not None:
        columns = [names[header].index(name) for name in ("term", "form")]
        body = rows[header + 1 :]
        rows = [Row(line, ["".join(cells[n : n + 1]) for n in columns]) for line, cells in body]
    for line, (term, *forms) in rows:
        if not term or not any(forms):
            raise InputError(f"{file}, line {line}: expected a term and a form that counts as it.")
        merges.setdefault(term, []).extend(filter(None, forms))
    if not merges:
        raise InputError(f"{file} has no forms. Give it the columns 'term' and 'form'.")
    return merges
