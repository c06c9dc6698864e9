"""The running text of HTML: web pages, Markdown once it is rendered, and the pages of e-books."""

import posixpath
import re
import zipfile
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata, plain_fields
from typetoken.corpus.formats.plain import without_licence
from typetoken.corpus.reading.paragraphs import paragraph
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines
from typetoken.files.xml import check_element_count, parse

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

# YAML between lines of ---, or TOML between lines of +++.
_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*\n", re.S | re.M)
_ENTRY_START = re.compile(r"\n(?=[^\s\]}-]|-\S)")  # other lines continue an entry
_FIELD = re.compile(r"""["']?(\w[^\n:="']*+)["']?(?::(?!\S)|=)(.*)""", re.S)
_BLOCK_SIGN = re.compile(r"^\s*+[|>][-+\d]*\s")

MAX_PAGES = 20_000  # of an e-book
_APPARATUS_PAGES = ("cover", "toc", "title-page", "copyright-page")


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


def _page_lines(root: Any, skip: Collection[str]) -> Iterator[str]:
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
        yield from paragraph(block.replace(_LINE, "\n"))


def _page_metadata(root: Any) -> Metadata:
    fields = {"title": " ".join((root.findtext("head/title") or "").split())}
    for meta in root.iterfind("head/meta[@name]"):
        if field := _FACTS.get(meta.get("name").lower()):
            fields[field] = meta.get("content", "").strip()
    return {field: value for field, value in fields.items() if value}


def html_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    root = parse_page("\n".join(read_lines(file)), file)
    document = without_licence(_page_metadata(root), _page_lines(root, reading.skip))
    yield document._replace(dated_by="the page's meta element 'DC.date'")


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
    yield Document(metadata, _page_lines(page, reading.skip))


def _part(file: InputFile, book: zipfile.ZipFile, name: str) -> bytes:
    try:
        with file.explaining_errors():
            return book.read(name)
    except (KeyError, RuntimeError):
        raise InputError(f"{file} lacks its part '{name}'. Download the book again.") from None


def _authors(package: Any) -> Iterator[str]:
    """The creators, but for those with another role, such as illustrators and translators."""
    for creator in package.iterfind("{*}metadata//{*}creator"):
        refined = "//*[@refines = $id and @property = 'role']/text()"  # as EPUB 3 says it
        roles = creator.xpath(f"@*[local-name() = 'role'] | {refined}", id=f"#{creator.get('id')}")
        if creator.text and (not roles or {"aut", "cre"} & {role.strip() for role in roles}):
            yield creator.text.strip()


def _book_metadata(package: Any) -> Metadata:
    """Title, authors and first publication. A bare date is mostly that of the e-book."""
    title = package.findtext("{*}metadata//{*}title")
    fields = {"title": title, "author": "; ".join(_authors(package))}
    for date in package.iterfind("{*}metadata//{*}date"):
        if "original-publication" in date.attrib.values():
            fields["date"] = date.text
    return {field: value.strip() for field, value in fields.items() if value}


def _spine(package: Any) -> list[str]:
    """The pages in reading order."""
    guide = package.iterfind("{*}guide/{*}reference")
    # A reference with an anchor points into a page that has other text too.
    apparatus = {
        reference.get("href") for reference in guide if reference.get("type") in _APPARATUS_PAGES
    }
    pages = {
        item.get("id"): item.get("href", "")
        for item in package.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    listed = package.findall("{*}spine/{*}itemref")
    linear = [itemref for itemref in listed if itemref.get("linear") != "no"] or listed
    order = [pages.get(itemref.get("idref")) for itemref in linear]
    return [unquote(page) for page in order if page and (page not in apparatus or len(order) == 1)]


def _book_page(file: InputFile, book: zipfile.ZipFile, name: str) -> Any:
    content = _part(file, book, name)
    try:  # the standard allows no other encodings
        text = content.decode("utf-16" if b"\0" in content[:4] else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            f"{file}: its page '{name}' is locked or not in Unicode. Export the book's text."
        ) from None
    return parse_page(text, f"{file} ({name})")


def epub_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    with file.open_zipped("e-book") as book:
        container = parse(file, _part(file, book, "META-INF/container.xml"))
        name = "".join(container.xpath("(//@full-path)[1]"))
        package, folder = parse(file, _part(file, book, name)), posixpath.dirname(name)
        pages = [posixpath.normpath(posixpath.join(folder, page)) for page in _spine(package)]
        if len(pages) > MAX_PAGES:
            raise InputError(f"{file} lists over {MAX_PAGES:,} pages. Export the book's text.")
        roots = (_book_page(file, book, page) for page in dict.fromkeys(pages))
        lines = (line for root in roots for line in _page_lines(root, reading.skip))
        document = without_licence(_book_metadata(package), lines)
        yield document._replace(dated_by="the e-book's date of original publication")
