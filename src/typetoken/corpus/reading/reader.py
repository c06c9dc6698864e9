"""Corpus files as passages with their metadata, and the step that splits a large file."""

import functools
import itertools
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.progress import log
from typetoken.corpus.documents import (
    DATE_FIELDS,
    Document,
    Metadata,
    Passage,
    Tag,
    Tagged,
    as_number,
    field_named,
    in_blocks,
    is_wanted,
    year_in_field,
)
from typetoken.corpus.formats.table import FORMATS, NEWS_FORMATS, format_of, unless_news_export
from typetoken.corpus.formats.tei import TEI_SUFFIXES, read_cast, tei_documents
from typetoken.corpus.normalise import as_printed
from typetoken.corpus.reading.paragraphs import LINES_EXAMINED, looks_wrapped, passages
from typetoken.corpus.reading.tally import Tally
from typetoken.corpus.reading.user_tables import SideTable
from typetoken.files.arrow import read_batches, table_writer
from typetoken.files.atomic import is_paperwork
from typetoken.files.inputs import InputFile, unpacked
from typetoken.files.volumes import as_volumes

_CLOSING_TAG = re.compile(r"</[a-zA-Z]\w*>")

BLOCK_CHARACTERS = 250_000
_TEXTS = pa.list_(pa.string())
_COLUMN_TYPES = (pa.string(), pa.string(), pa.list_(_TEXTS), _TEXTS)
_SCHEMA = pa.schema(zip(Passage._fields, _COLUMN_TYPES, strict=True))
TALLY = "tally.json"  # in the folder of a split file


@functools.lru_cache(200_000)
def _tag_as_printed(tag: Tag) -> Tag:
    return Tag(as_printed(tag.form).strip(), as_printed(tag.lemma), tag.pos)


class _Date(NamedTuple):
    field: str
    value: object
    origin: str


def _dates(fields: Metadata, origin: str = "", suffix: str = "") -> list[_Date]:
    """The fields that may date a document, the most telling first."""
    names = filter(None, (field_named(name, fields) for name in DATE_FIELDS))
    return [
        _Date(name, fields[name], origin or f"the field '{name}'{suffix}")
        for name in names
        if fields[name] not in (None, "")
    ]


class CorpusReader:
    """Reads the files of one source, and keeps a tally of what it finds."""

    def __init__(self, reading: Reading, text: TextSettings, *side_files: Path | None) -> None:
        """`side_files` are a table of metadata, and TEI lists of persons and parties."""
        # `<stage>` and `tei:stage` mean `stage`.
        skip = [name.strip("</> ").rpartition(":")[2] for name in reading.skip]
        self._reading = reading.model_copy(update={"skip": skip})
        self._text, self.tally = text, Tally(filtered_by=list(reading.where))
        paths = filter(None, side_files)
        side = [InputFile(path, language=text.language, sheet=reading.sheet) for path in paths]
        self._cast = read_cast(file for file in side if file.suffix in TEI_SUFFIXES)
        self._side = next((SideTable(f) for f in side if f.suffix not in TEI_SUFFIXES), None)

    def passages(self, files: Sequence[Path], folders: Sequence[str] = ()) -> Iterator[Passage]:
        """`folders` has, for each file, what tells it from others of its name."""
        for path, folder in zip(files, folders or [""] * len(files), strict=True):
            with self.tally.collecting_warnings(path):
                for file in self._members(path):
                    yield from self._file_passages(file, folder)
        others = f" and {len(files) - 1:,} more files" if files[1:] else ""
        self._log_summary(f"{files[0]}{others}")

    def _members(self, path: Path) -> Iterator[InputFile]:
        member, encoding = self._reading.member, self._reading.encoding
        for file in as_volumes(unpacked(InputFile(path, member, encoding, self._text.language))):
            if file.member not in (None, member) and is_paperwork(file.name):
                self.tally.left_out.add(file)
            else:
                yield file

    def _file_passages(self, file: InputFile, folder: str) -> Iterator[Passage]:
        name = format_of(file, self._reading)
        location = _location_fields(file, folder)
        self.tally.formats[name] += 1
        with_cast = functools.partial(tei_documents, cast=self._cast)
        lacks_speakers = self._reading.documents == "speakers" and name != "tei"
        read = with_cast if name == "tei" else FORMATS[name].documents
        for document in read(file, self._reading):
            if self._reading.format == "auto" and name in NEWS_FORMATS:
                document = unless_news_export(file, document)
            metadata = location | document.metadata | {"file": file.name}
            dated_by = self._complete_metadata(file, metadata, document.dated_by)
            self.tally.documents += 1
            if is_wanted(metadata, self._reading.where):
                self._count_kept(file, metadata, dated_by)
                before = self.tally.passages
                yield from self._document_passages(document, name, json.dumps(metadata))
                if self.tally.passages == before:
                    self.tally.without_text.add(file)
                for element in self._reading.skip:
                    is_met = document.skipped is None or element in document.skipped
                    self.tally.skipped[element] = self.tally.skipped.get(element, False) or is_met
            lacks_speakers &= not field_named("speaker", metadata)
        if lacks_speakers:
            log.warning(f"warning: {file} is not TEI, so it is not divided among speakers.")

    def _complete_metadata(self, file: InputFile, metadata: Metadata, dated_by: str) -> str:
        """Adds the side table's row, the author and the year. Returns where the year came from."""
        row = self._side.row_for(file, metadata) if self._side else {}
        self.tally.with_table += bool(self._side)
        if row is None:
            self.tally.without_row.add(file)
        dates = [*_dates(row or {}, "", " of the 'metadata' table"), *_dates(metadata, dated_by)]
        metadata |= row or {}
        if (named := self._reading.author) and (author := field_named(named, metadata)):
            metadata[field_named("author", metadata) or "author"] = metadata[author]
        elif named:  # what the file calls its author is not what the user means
            metadata.pop(field_named("author", metadata) or "author", None)
        dated_by = self._set_year(file, metadata, dates)
        self.tally.add_fields(metadata)
        return dated_by

    def _set_year(self, file: InputFile, metadata: Metadata, dates: Sequence[_Date]) -> str:
        """From the first of the dates that gives one. Returns that date's origin."""
        field = field_named("year", metadata) or "year"
        for date in dates:
            if year := year_in_field(date.field, date.value):
                if as_number(metadata.get(field)) != year:
                    metadata[field] = year
                return date.origin
        if dates:
            self.tally.bad_years.add(f"'{dates[0].value}' for {file}")
        if as_number(metadata.get(field)) is not None:  # it would pass for a year
            del metadata[field]
        return ""

    def _count_kept(self, file: InputFile, metadata: Metadata, dated_by: str) -> None:
        self.tally.kept += 1
        if dated_by:
            self.tally.add_years(int(as_number(metadata[field_named("year", metadata) or ""]) or 0))
            self.tally.dated_by[dated_by] += 1
        else:
            self.tally.without_year.add(file)

    def _document_passages(self, document: Document, kind: str, metadata: str) -> Iterator[Passage]:
        count = 0
        lines, wrapped = self._layout(document.lines, kind)
        dehyphenate = self._text.dehyphenate or kind == "tei"  # which shows its breaks
        for passage in passages(lines, wrapped, dehyphenate):
            tags = list(map(_tag_as_printed, passage.tags)) if type(passage) is Tagged else ()
            if passage := as_printed(passage).strip():
                names = () if count else [as_printed(name) for name in document.names]
                if "</" in passage and (tag := _CLOSING_TAG.search(passage)):
                    self.tally.markup.add(tag[0])
                count += 1
                yield Passage(passage, metadata, tags, names)
        self.tally.passages += count

    def _layout(self, lines: Iterable[str], kind: str) -> tuple[Iterable[str], bool]:
        """The lines, and whether they are hard-wrapped."""
        if self._reading.wrapped is not None or kind != "text":
            return lines, bool(self._reading.wrapped)
        lines = iter(lines)
        start = list(itertools.islice(lines, LINES_EXAMINED))  # unstripped: a form feed ends a page
        self.tally.wrapped += (wrapped := looks_wrapped([line.strip() for line in start]))
        return itertools.chain(start, lines), wrapped

    def _log_summary(self, origin: str) -> None:
        tally, where = self.tally, self._reading.where
        if tally.wrapped:
            log.info(
                f"{origin}: {tally.wrapped:,} text(s) are hard-wrapped, so only empty lines end "
                "their paragraphs."
            )
        if where:
            log.info(f"'where' keeps {tally.kept:,} of {tally.documents:,} documents of {origin}")
        for name in filter(None, (*where, self._reading.author)):
            if tally.documents and not field_named(name, tally.fields):
                fields = ", ".join(sorted(tally.fields))
                log.warning(f"warning: {origin} has no '{name}', only: {fields}.")
        for fault in (*tally.faults_of_metadata(), *tally.faults_of_skip()):
            log.warning(f"warning: {fault}")


def _location_fields(file: InputFile, folder: str) -> Metadata:
    """The `folder` and `archive`, which keep files of one name apart as documents."""
    if not file.member:
        return {"folder": folder} if folder else {}
    inner = posixpath.dirname(file.member)
    archive = posixpath.join(folder, InputFile(file.path).name)
    return {"archive": archive} | ({"folder": inner} if inner else {})


def split(
    raw: Path,
    side_tables: list[Path],
    portions: Path,
    reading: Reading,
    text: TextSettings,
    folders: Sequence[str] = (),
) -> None:
    portions.mkdir()
    reader = CorpusReader(reading, text, *side_tables)
    with ExitStack() as stack:
        writers = [
            stack.enter_context(table_writer(portions / f"{portion}.arrow", "passages", _SCHEMA))
            for portion in range(reading.shards or 1)
        ]
        blocks = in_blocks(reader.passages([raw], folders), BLOCK_CHARACTERS, lambda p: len(p.text))
        for writer, block in zip(itertools.cycle(writers), blocks):
            writer.write_batch(pa.record_batch(list(zip(*block, strict=True)), schema=_SCHEMA))
    reader.tally.write(portions / TALLY)


def read_portion(portions: Path, portion: int) -> Iterator[Passage]:
    for batch in read_batches(portions / f"{portion}.arrow", "passages"):
        columns = (column.to_pylist() for column in batch.columns)
        for text, document, tags, names in zip(*columns, strict=True):
            yield Passage(text, document, list(map(Tag._make, tags)) if tags else (), names or ())
