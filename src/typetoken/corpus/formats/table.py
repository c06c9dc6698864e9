"""Every corpus format by its name, and how a file's is told."""

import re
from functools import cache

from typetoken.config.schema import Reading
from typetoken.core.choices import LazyRegistry
from typetoken.corpus.formats.format import Format
from typetoken.corpus.formats.unreadable import refuse_if_unreadable
from typetoken.files.inputs import InputFile

OPENING_BYTES = 4096
_BYTE_ORDER_MARK = re.compile(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)+")

FORMATS: LazyRegistry[Format] = LazyRegistry(
    "format",
    {
        "tei": "typetoken.corpus.formats.tei:TEI",
        "html": "typetoken.corpus.formats.html:HTML",
        "markdown": "typetoken.corpus.formats.markdown:MARKDOWN",
        "epub": "typetoken.corpus.formats.epub:EPUB",
        "docx": "typetoken.corpus.formats.docx:DOCX",
        "rtf": "typetoken.corpus.formats.rtf:RTF",
        "conllu": "typetoken.corpus.formats.conllu:CONLLU",
        "vertical": "typetoken.corpus.formats.vertical:VERTICAL",
        "jsonl": "typetoken.corpus.formats.records:JSON_LINES",
        "csv": "typetoken.corpus.formats.records:TABLE",
        "parquet": "typetoken.corpus.formats.records:PARQUET",
        "glosses": "typetoken.corpus.formats.plain:GLOSSES",
        "text": "typetoken.corpus.formats.plain:TEXT",  # last, since any opening fits it
    },
)


@cache
def _loaded() -> dict[str, Format]:
    return dict(FORMATS)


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
