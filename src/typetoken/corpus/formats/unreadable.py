"""Formats that have no reader, and that must not pass for plain text."""

import re
from typing import NamedTuple

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile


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
