"""Every corpus format by its name, how a file's is told, and those that are refused."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, in_blocks
from typetoken.corpus.formats import (
    annotated,
    html,
    ocr,
    pdf,
    plain,
    records,
    tcf,
    tei,
    vertical,
    word_processors,
)
from typetoken.files.inputs import InputFile
from typetoken.files.volumes import SCANS, is_mets
from typetoken.files.workbooks import SHEETS
from typetoken.files.xml import PROLOGUE, opening, root_pattern


class Format(NamedTuple):
    documents: Callable[[InputFile, Reading], Iterator[Document]]
    suffixes: tuple[str, ...] = ()
    opening: bytes | None = None  # a pattern for its first bytes, if the suffix does not tell


_OCR_MARK = rb""".*?(?:class=["']?ocr_page|name=["']ocr-system)"""
_HTML = rb"(?i)(?!%s)(?:<!DOCTYPE html|%s<(?:html|body|meta|h1)[\s>]|<(?:p|div)(?:>| class=))" % (
    _OCR_MARK,
    PROLOGUE,
)
_CONLLU = rb"# (?:global\.columns|sent_id|newdoc id) =|(?:#[^\n]*\n)*+1(?:-\d)?(?:\t[^\t\n]+){9}\n"
_TAGS, _TOKEN = rb"(?:<[^\n]*>\s*\n|(?:@@|##)\d+\s*\n)", rb"[^\s<]+(?:\t[^\s]+)"
_VERTICAL = b"|".join([
    rb"%s++%s++(?:\t[^\n]*)?\n" % (_TAGS, _TOKEN),
    rb"<!-- #vrt",
    rb"(?:\d+\t\d+\t@@\d+\s*\n)?(?:%s{2,}\n+){3}" % _TOKEN,
    rb"(?:\S+\t[A-Z$][A-Z$.,(\d]*\n+){5}",
])  # fmt: skip
_ZIPPED = rb"PK\x03\x04.{0,40}mimetypeapplication/"

FORMATS = {
    "tei": Format(tei.tei_documents, (".xml", ".tei"), root_pattern("TEI", "teiCorpus")),
    "html": Format(html.html_documents, (".html", ".htm", ".xhtml", ".xml"), _HTML),
    "markdown": Format(html.markdown_documents, (".md", ".markdown")),
    "epub": Format(html.epub_documents, (".epub",), _ZIPPED + b"epub"),
    "docx": Format(word_processors.docx_documents, (".docx",)),
    "odt": Format(word_processors.odt_documents, (".odt",), _ZIPPED + rb"[\w.]+ment\.text"),
    "rtf": Format(word_processors.rtf_documents, (".rtf",), rb"\{\\rtf"),
    "pdf": Format(pdf.pdf_documents, (".pdf",), rb"%PDF-"),
    "mets": Format(ocr.mets_documents, (".xml", ".mets"), root_pattern("mets")),
    "alto": Format(ocr.xml_documents, (".xml", ".alto"), root_pattern("alto")),
    "page": Format(ocr.xml_documents, (".xml",), root_pattern("PcGts")),
    "hocr": Format(
        ocr.hocr_documents, (".hocr", ".html", ".htm", ".xhtml", ".xml"), b"(?=<)" + _OCR_MARK
    ),
    "tcf": Format(tcf.tcf_documents, (".xml", ".tcf"), root_pattern("D-Spin")),
    "conllu": Format(annotated.conllu_documents, (".conllu", ".conllup"), _CONLLU),
    "vertical": Format(vertical.vertical_documents, (".vrt", ".vert", ".xml"), _VERTICAL),
    "jsonl": Format(
        records.json_documents, (".jsonl", ".ndjson", ".json"), rb'(?:\[\s*)?\{\s*"[^"\n]+"\s*:'
    ),
    "csv": Format(records.table_documents, (".csv", ".tsv", *SHEETS)),
    "parquet": Format(records.parquet_documents, (".parquet",), rb"PAR1\x15"),
    "glosses": Format(plain.gloss_documents),
    # Last, since any opening fits it.
    "text": Format(plain.text_documents, opening=b".*"),
}


class _Unreadable(NamedTuple):
    what: str
    opening: bytes
    suffixes: tuple[str, ...] = ()
    remedy: str = "Export its text, or set 'format: text' if it is plain text after all."


_OFFICE = "Save a text as .docx or .odt, and a table as .xlsx or .ods, with that ending."
_TIME = rb"\d{1,2}:\d\d(?::\d\d)?[,.]\d+"
_SUBTITLES = rb"WEBVTT|(?:\d+\n)?%s(?: -->|,\d)|\[Script Info\]|\{\d+\}\{\d+\}" % _TIME
# Brown's and CLAWS's tags too, within the first lines, since a heading may have none.
_TAGGED_WORD = (
    rb"\S+[/_](?:[A-Z$][A-Z$.,(\d+*-]{0,12}|[a-z][a-z$*+\d-]{1,10}|[^\w\s]{1,2})(?:\s+|$)"
)
_UNREADABLE = (
    _Unreadable("an old Office document", rb"\xd0\xcf\x11\xe0", (), _OFFICE),
    _Unreadable("an OpenDocument file", _ZIPPED + b"vnd", (), _OFFICE),
    _Unreadable(
        "a scan or another image, without text",
        rb"\xff\xd8\xff|\x89PNG|AT&TFORM",
        SCANS,
        "Have its text recognised, as with Tesseract.",
    ),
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
    _Unreadable(
        "text with a tag on each word",
        rb"(?:[^\n]*\n){0,5}?\s*(?:(?![^\s/]*//)%s){5}" % _TAGGED_WORD,
        remedy="Put each word on a line, and a tab before its tag; or set 'format: text'.",
    ),
    _Unreadable("PostScript", rb"%!PS"),
    _Unreadable("a file of subtitles", _SUBTITLES, (".srt", ".vtt", ".sbv", ".ass", ".ssa")),
    _Unreadable("an e-mail", rb"(?:[A-Z][^\n]*\n(?:[ \t][^\n]*\n)*)*?MIME-Version:", (".eml",)),
    _Unreadable("wiki markup", rb"\{\{[^\n]*\|", (".wiki", ".mediawiki")),
    _Unreadable("a style sheet or script", rb"(?!)", (".css", ".js", ".xsl", ".dtd")),
)

NEWS_FORMATS = ("html", "docx", "odt", "rtf", "pdf", "text")  # in which databases export articles
CHARACTERS_EXAMINED = 100_000
# All of a database's marks must be there. The first opens with fixed letters, which is fast.
_NEWS_MARKS = {
    "Nexis": (
        r"L(?:ENGTH|ength|ÄNGE|änge|ONGUEUR|ENGTE):\s+\d+ (?:words|Wörter|mots|woorden)",
        r"LOAD-DATE:|Load-Date:|End of Document|\d of \d+ DOCUMENT|Dokument \d+ von \d",
    ),
    "Factiva": (r"Do[ck]ument [A-Z\d]{4,10}\d{8}[a-z\d]{9}\b", r"\d (?:words|Wörter|mots)\b"),
    "ProQuest": (r"ProQuest.(?:document ID|Dokument-ID):",),
}


def unless_news_export(file: InputFile, document: Document) -> Document:
    """Exports of news databases come in many formats, so only their text shows them."""
    lines = iter(document.lines)
    start = next(in_blocks(lines, CHARACTERS_EXAMINED, lambda line: len(line) + 1), [])
    text = "\n".join(start)[: 2 * CHARACTERS_EXAMINED].replace("\xa0", " ")
    for database, marks in _NEWS_MARKS.items():
        if all(re.search(mark, text) for mark in marks):
            raise InputError(
                f"{file} is an export from the news database {database}. Its labels would count as "
                "words, and its articles as one text. Make a table of it, with a row for each "
                "article and the columns 'text' and 'date'. With 'format' it is read as it is."
            )
    return document._replace(lines=itertools.chain(start, lines))


def _refuse_if_unreadable(file: InputFile, start: bytes) -> None:
    for kind in _UNREADABLE:
        if file.suffix in kind.suffixes or re.match(kind.opening, start, re.DOTALL):
            raise InputError(f"{file} is {kind.what}. {kind.remedy} Or leave it out of the corpus.")


def format_of(file: InputFile, reading: Reading) -> str:
    if reading.format != "auto":
        # Pages are read through their METS file, whatever their own format.
        return "mets" if reading.format != "text" and is_mets(file) else reading.format
    named = [name for name, kind in FORMATS.items() if file.suffix in kind.suffixes]
    if len(named) == 1:
        return named[0]
    start = b"" if file.suffix in SCANS else opening(file)  # a tar archive's are not kept
    fitting = (
        name
        for name in named or FORMATS
        if (pattern := FORMATS[name].opening) and re.match(pattern, start, re.DOTALL)
    )
    name = next(fitting, None) or named[0]
    if name == "text":
        _refuse_if_unreadable(file, start)
    return name
