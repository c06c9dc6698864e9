"""The running text of web pages."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from lxml import etree

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata
from typetoken.corpus.formats.format import PROLOGUE, Format, skipped_elements
from typetoken.corpus.formats.gutenberg import without_licence
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines
from typetoken.files.xml import check_element_count

_SKIPPED = {
    "head", "title", "script", "style", "template", "noscript", "nav", "footer", "svg", "math",
    "button", "select", "textarea", "iframe", "object", "figcaption", "del", "rt", "rp",
}  # fmt: skip
_BLOCKS = {
    "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "tr", "caption",
    "blockquote", "pre", "hr", "section", "article", "header", "main", "aside", "address", "center",
    "ul", "ol", "dl", "table", "figure", "summary", "details", "form", "fieldset", "legend", "body",
    "nav", "footer",
}  # fmt: skip
# Values of class, role and epub:type for what a book has beside its text.
_APPARATUS = re.compile(
    r"(?:^|\s)(?:doc-)?(?:pagenum|pagebreak|noteref|fnanchor|(?:foot|end|rear)notes?|toc|navigation"
    r"|titlepage|copyright-page|imprint|colophon)(?:\s|$)"
)
_FACTS = {"author": "author", "dc.creator": "author", "dc.title": "title", "dc.date": "date"}
_BLOCK, _LINE = "\ud800", "\ud801"  # which no parsed text holds
_EMPTY_LINE = re.compile(rf"{_LINE}\s*{_LINE}")
# The parser would drop what follows the first two, and take all after the others for their text.
_TRAPS = re.compile(r"</(?:body|html)\s*>|<(?:title|script|style|textarea|iframe)\b[^<>]*/>", re.I)


def parse_page(text: str, origin: object) -> Any:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    markup = (_TRAPS.sub("", text) + "<p>").encode(errors="replace")
    check_element_count(markup, origin)
    root = etree.fromstring(markup, parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"{origin}, line {error.line}: broken HTML ({error.message.strip()}). Export its text."
        )
    return etree.Element("html") if root is None else root


def _is_skipped(element: Any, skip: Collection[str]) -> bool:
    if element.tag in _SKIPPED or element.tag in skip:
        return True
    if not element.attrib:
        return False
    # On the outermost elements, a class describes the site's layout.
    names = ("epub:type",) if element.tag in ("html", "body") else ("class", "role", "epub:type")
    kinds = " ".join(element.get(name, "") for name in names)
    return "hidden" in element.attrib or bool(_APPARATUS.search(kinds))


def page_lines(root: Any, skip: Collection[str]) -> Iterator[str]:
    pieces, walk = [], etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            pieces.append(_BLOCK)
        if event == "end":
            pieces.append(element.tail or "")
        elif _is_skipped(element, skip):
            walk.skip_subtree()
        elif element.tag == "pre":
            pieces.append("".join(element.itertext()).replace("\n", _LINE))
            walk.skip_subtree()
        else:
            pieces.append(_LINE if element.tag == "br" else element.text or "")
    for block in _EMPTY_LINE.sub(_BLOCK, "".join(pieces)).split(_BLOCK):
        if text := " ".join(block.replace(_LINE, " ").split()):
            yield from (text, "")


def _metadata(root: Any) -> Metadata:
    fields = {"title": " ".join((root.findtext("head/title") or "").split())}
    for meta in root.iterfind("head/meta[@name]"):
        if field := _FACTS.get(meta.get("name").lower()):
            fields[field] = meta.get("content", "").strip()
    return {field: value for field, value in fields.items() if value}


def html_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    root = parse_page("\n".join(read_lines(file)), file)
    yield without_licence(_metadata(root), page_lines(root, skipped_elements(reading)))


HTML = Format(
    html_documents,
    (".html", ".htm", ".xhtml", ".xml"),
    rb"(?i)<!DOCTYPE html|%s<(?:html|body|meta|h1)[\s>]|<(?:p|div)(?:>| class=)" % PROLOGUE,
)
