"""Every corpus format by its name, how a file's is told, and those that are refused."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document
from typetoken.corpus.formats import annotated, html, plain, records, tei, word_processors
from typetoken.files.inputs import InputFile
from typetoken.files.tables import SHEETS

OPENING_BYTES = 4096
_BYTE_ORDER_MARK = re.compile(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)+")


class Format(NamedTuple):
    documents: Callable[[InputFile, Reading], Iterator[Document]]
    suffixes: tuple[str, ...] = ()
    opening: bytes | None = None  # a pattern for its first bytes, if the suffix does not tell
    may_be_wrapped: bool = False  # its lines may end in mid-sentence


# What may come before the first element of XML or HTML.
_PROLOGUE = rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+"
_TEI = _PROLOGUE + rb"<(?:\w+:)?(?:TEI|teiCorpus)\b"
_HTML = rb"(?i)<!DOCTYPE html|%s<(?:html|body|meta|h1)[\s>]|<(?:p|div)(?:>| class=)" % _PROLOGUE
_CONLLU = rb"# (?:global\.columns|sent_id|newdoc id) =|(?:#[^\n]*\n)*+1(?:-\d)?(?:\t[^\t\n]+){9}\n"
_TAGS, _TOKEN = rb"(?:<[^\n]*>\s*\n)", rb"[^\s<]+(?:\t[^\s]+)"
_VERTICAL = rb"%s++%s+\n|(?:%s{2,}\n+){3}|(?:\S+\t[A-Z$][A-Z$.,(]*\n+){5}" % (_TAGS, _TOKEN, _TOKEN)

FORMATS = {
    "tei": Format(tei.tei_documents, (".xml", ".tei"), _TEI),
    "html": Format(html.html_documents, (".html", ".htm", ".xhtml", ".xml"), _HTML),
    "markdown": Format(html.markdown_documents, (".md", ".markdown")),
    "epub": Format(html.epub_documents, (".epub",), rb"PK\x03\x04.{0,40}mimetypeapplication/epub"),
    "docx": Format(word_processors.docx_documents, (".docx",)),
    "rtf": Format(word_processors.rtf_documents, (".rtf",), rb"\{\\rtf"),
    "conllu": Format(annotated.conllu_documents, (".conllu", ".conllup"), _CONLLU),
    "vertical": Format(annotated.vertical_documents, (".vrt", ".vert", ".xml"), _VERTICAL),
    "jsonl": Format(records.json_documents, (".jsonl", ".ndjson", ".json"), rb'\{\s*"\w+"\s*:'),
    "csv": Format(records.table_documents, (".csv", ".tsv", *SHEETS)),
    "parquet": Format(records.parquet_documents, (".parquet",), rb"PAR1\x15"),
    "glosses": Format(plain.gloss_documents),
    # Last, since any opening fits it.
    "text": Format(plain.text_documents, opening=b".*", may_be_wrapped=True),
}


class _Unreadable(NamedTuple):
    what: str
    opening: bytes
    suffixes: tuple[str, ...] = ()
    remedy: str = "Export its text, or set 'format: text' if it is plain text after all."


_OFFICE = "Save it as .docx or plain text."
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


def format_of(file: InputFile, reading: Reading) -> str:
    if reading.format != "auto":
        return reading.format
    named = [name for name, kind in FORMATS.items() if file.suffix in kind.suffixes]
    if len(named) == 1:
        return named[0]
    with file.open() as stream:
        start = stream.read(OPENING_BYTES)
    # Without its zeros, UTF-16 opens like any other encoding.
    start = _BYTE_ORDER_MARK.sub(b"", start.replace(b"\0", b"")).lstrip()
    start = re.sub(rb"\r\n?", b"\n", start)
    fitting = (
        name
        for name in named or FORMATS
        if (opening := FORMATS[name].opening) and re.match(opening, start, re.DOTALL)
    )
    name = next(fitting, None) or named[0]
    if FORMATS[name].may_be_wrapped:
        refuse_if_unreadable(file, start)
    return name
