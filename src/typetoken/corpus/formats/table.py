"""Every corpus format by its name, how a file's is told, and those that are refused."""

import re
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.formats.format import Format
from typetoken.files.inputs import InputFile

_OFFICE = "Save it as .docx or plain text."

OPENING_BYTES = 4096
_BYTE_ORDER_MARK = re.compile(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)+")

# Import paths, since planning needs the names but not the libraries.
FORMATS = {
    "tei": "typetoken.corpus.formats.tei:TEI",
    "html": "typetoken.corpus.formats.html:HTML",
    "markdown": "typetoken.corpus.formats.html:MARKDOWN",
    "epub": "typetoken.corpus.formats.epub:EPUB",
    "docx": "typetoken.corpus.formats.word_processors:DOCX",
    "rtf": "typetoken.corpus.formats.word_processors:RTF",
    "conllu": "typetoken.corpus.formats.annotated:CONLLU",
    "vertical": "typetoken.corpus.formats.annotated:VERTICAL",
    "jsonl": "typetoken.corpus.formats.records:JSON_LINES",
    "csv": "typetoken.corpus.formats.records:TABLE",
    "parquet": "typetoken.corpus.formats.records:PARQUET",
    "glosses": "typetoken.corpus.formats.plain:GLOSSES",
    "text": "typetoken.corpus.formats.plain:TEXT",  # last, since any opening fits it
}


class _Unreadable(NamedTuple):
    what: str
    opening: bytes
    suffixes: tuple[str, ...] = ()
    remedy: str = "Export its text, or set 'format: text' if it is plain text after all."


_UNREADABLE = (
    _Unreadable("a PDF document", rb"%PDF-", (".pdf",), "Export its text, as with pdftotext."),
    _Unreadable("an old Office document", rb"\xd0\xcf\x11\xe0", (), _OFFICE),
    _Unreadable("an OpenDocument file", rb"PK\x03\x04.{0,40}mimetypeapplication/vnd", (), _OFFICE),
    _Unreadable(
        "an archive that cannot be read here",
        rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|[^\n]{1,200}[0-7 ]{30,}+[^\n]{0,100}ustar",
        remedy="Unpack it.",
    ),
    _Unreadable("XML, but not TEI", rb"<\?xml|<!DOCTYPE"),
    _Unreadable("markup", rb"<(\w+)(?:\s+[\w:]+=[\"']|>.*</\1>)"),
    _Unreadable(
        "LaTeX", rb"(?:%[^\n]*|\s)*+\\(?:documentclass|begin|chapter|section)\b", (".tex",)
    ),
    _Unreadable("text with a tag on each word", rb"(?:\S+[/_][A-Z$][A-Z$.,(]*\s+){5}"),
    _Unreadable("PostScript", rb"%!PS"),
    _Unreadable("a file of subtitles", rb"WEBVTT|\d+\n\d\d:\d\d:\d\d[,.]\d+ -->"),
    _Unreadable("an e-mail", rb"(?:[A-Z][^\n]*\n(?:[ \t][^\n]*\n)*)*?MIME-Version:", (".eml",)),
    _Unreadable("a JSON list", rb'\[\s*\{\s*"', remedy="Write each record on a line of its own."),
    _Unreadable("wiki markup", rb"\{\{[^\n]*\|", (".wiki", ".mediawiki")),
    _Unreadable("a style sheet or script", rb"(?!)", (".css", ".js", ".xsl", ".dtd")),
)


def refuse_if_unreadable(file: InputFile, start: bytes) -> None:
    for kind in _UNREADABLE:
        if file.suffix in kind.suffixes or re.match(kind.opening, start, re.DOTALL):
            raise InputError(f"{file} is {kind.what}. {kind.remedy} Or leave it out of the corpus.")


@cache
def _loaded() -> dict[str, Format]:
    return {name: resolve_name(path) for name, path in FORMATS.items()}


def format_of(file: InputFile, reading: Reading) -> str:
    if reading.format != "auto":
        return reading.format
    formats = _loaded()
    named = [name for name, kind in formats.items() if file.suffix in kind.suffixes]
    if len(named) == 1:
        return named[0]
    with file.open() as stream:
        start = stream.read(OPENING_BYTES)
    # Without its zeros, UTF-16 opens like any other encoding.
    start = _BYTE_ORDER_MARK.sub(b"", start.replace(b"\0", b"")).lstrip()
    start = re.sub(rb"\r\n?", b"\n", start)
    fitting = (
        name
        for name in named or formats
        if (opening := formats[name].opening) and re.match(opening, start, re.DOTALL)
    )
    name = next(fitting, None) or named[0]
    if formats[name].may_be_wrapped:
        refuse_if_unreadable(file, start)
    return name
