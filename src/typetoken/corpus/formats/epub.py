"""E-books: the pages in reading order."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata
from typetoken.corpus.formats.html import page_lines, parse_page
from typetoken.corpus.formats.plain import without_licence
from typetoken.files.inputs import InputFile
from typetoken.files.xml import parse

MAX_PAGES = 20_000
_APPARATUS = ("cover", "toc", "title-page", "copyright-page")


def _part(file: InputFile, book: zipfile.ZipFile, name: str) -> bytes:
    try:
        with file.explaining_errors():
            return book.read(name)
    except (KeyError, RuntimeError):
        raise InputError(f"{file} lacks its part '{name}'. Download the book again.") from None


def _metadata(package: Any) -> Metadata:
    """Title, authors and first publication. A bare date is mostly that of the e-book."""
    creators = (creator.text or "" for creator in package.iterfind("{*}metadata//{*}creator"))
    fields = {"title": package.findtext("{*}metadata//{*}title"), "author": "; ".join(creators)}
    for date in package.iterfind("{*}metadata//{*}date"):
        if "original-publication" in date.attrib.values():
            fields["date"] = date.text
    return {field: value.strip() for field, value in fields.items() if value}


def _pages(package: Any) -> list[str]:
    guide = package.iterfind("{*}guide/{*}reference")
    # A reference with an anchor points into a page that has other text too.
    apparatus = {
        reference.get("href") for reference in guide if reference.get("type") in _APPARATUS
    }
    pages = {
        item.get("id"): item.get("href", "")
        for item in package.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    order = [pages.get(itemref.get("idref")) for itemref in package.iterfind("{*}spine/{*}itemref")]
    return [unquote(page) for page in order if page and (page not in apparatus or len(order) == 1)]


def _page(file: InputFile, book: zipfile.ZipFile, name: str) -> Any:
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
        pages = [posixpath.normpath(posixpath.join(folder, page)) for page in _pages(package)]
        if len(pages) > MAX_PAGES:
            raise InputError(f"{file} lists over {MAX_PAGES:,} pages. Export the book's text.")
        roots = (_page(file, book, page) for page in dict.fromkeys(pages))
        lines = (line for root in roots for line in page_lines(root, reading.skip))
        yield without_licence(_metadata(package), lines)
