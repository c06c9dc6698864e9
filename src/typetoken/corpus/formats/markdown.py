"""Markdown, without its signs and the addresses of its links."""

import re
from collections.abc import Iterator

from typetoken.config.schema import Reading
from typetoken.corpus.documents import Document, Metadata, plain_fields
from typetoken.corpus.formats.format import Format, skipped_elements
from typetoken.corpus.formats.html import page_lines, parse_page
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

# YAML between lines of ---, or TOML between lines of +++.
_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*\n", re.S | re.M)
_ENTRY_START = re.compile(r"\n(?=[^\s\]}-]|-\S)")  # other lines continue an entry
_FIELD = re.compile(r"""["']?(\w[^\n:="']*+)["']?(?::(?!\S)|=)(.*)""", re.S)
_BLOCK_SIGN = re.compile(r"^\s*+[|>][-+\d]*\s")


def _split_front_matter(text: str) -> tuple[Metadata, str]:
    """The plain fields at the head, and the text after them. Prose between two rules is text.

    A YAML parser would refuse what people often write there, such as a colon in a title.
    """
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    entries = _ENTRY_START.split(front[2].strip())
    fields = [_FIELD.match(entry) for entry in entries if not entry.startswith("#")]
    if front[1] == "---" and not (fields and all(fields)):
        return {}, text
    values = {
        field[1].strip(): " ".join(_BLOCK_SIGN.sub("", field[2]).split()).strip("\"'")
        for field in fields
        if field and field[2].partition("\n")[0].strip()  # else a list or a mapping follows
    }
    return plain_fields(values, text_field=""), text[front.end() :]


def markdown_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    metadata, text = _split_front_matter("\n".join(read_lines(file)) + "\n")
    page = parse_page(MarkdownIt().enable("table").render(text), file)
    yield Document(metadata, page_lines(page, skipped_elements(reading)))


MARKDOWN = Format(markdown_documents, (".md", ".markdown"))
