"""Word's and OpenDocument's texts, with all tracked changes accepted, and rich text."""

import re
from collections.abc import Iterator
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document
from typetoken.corpus.reading.paragraphs import paragraph
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines
from typetoken.files.xml import check_element_count, local_name, parse

_MAIN_PART = "string(*[substring-after(@Type, 'relationships/') = 'officeDocument']/@Target)"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box comes twice, the second time for old programs.
_PARAGRAPHS = ".//w:p[.//w:r][not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"
_CONTENTS = ("TOC", "Verzeichnis")

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_ODT_SKIPPED = {
    "note", "annotation", "tracked-changes", "table-of-content", "alphabetical-index",
    "illustration-index", "table-index", "hidden-text", "page-number", "ruby-text", "number",
    "title", "desc", "binary-data",
}  # fmt: skip
_ODT_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_PARAGRAPH_END = "\0"  # which no XML holds

_ESCAPED = re.compile(r"\\[\\{}]")


def _vanishes(element: Any) -> bool | None:
    """Whether a run or a style hides its text. None if it does not say."""
    mark = element.find(f"{_W}rPr/{_W}vanish")
    return None if mark is None else mark.get(f"{_W}val") not in ("0", "false", "off")


def _docx_lines(body: Any, hidden_styles: set[str]) -> Iterator[str]:
    def is_shown(run: Any, block: Any) -> bool:
        by_style = run.style in hidden_styles or block.style in hidden_styles
        hidden = by_style if (own := _vanishes(run)) is None else own
        return not hidden and next(run.iterancestors("{*}p")) is block

    for line_break in body.iter(f"{_W}br"):  # the library drops those of pages and columns
        line_break.attrib.clear()
    for block in body.xpath(_PARAGRAPHS):
        if not (block.style or "").startswith(_CONTENTS):
            yield from paragraph("".join(r.text for r in block.xpath(_RUNS) if is_shown(r, block)))


def docx_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    from docx.oxml import parse_xml

    with file.open_zipped("Word document") as archive:
        try:
            name = parse(file, archive.read("_rels/.rels")).xpath(_MAIN_PART).lstrip("/")
            markup = archive.read(name)
            check_element_count(markup, file)
            (body,) = parse_xml(markup).iterfind(f"{_W}body")
            has_styles = "word/styles.xml" in archive.NameToInfo
            styles = parse(file, archive.read("word/styles.xml")) if has_styles else []
        except InputError:
            raise
        except (KeyError, ValueError, SyntaxError, RuntimeError) as error:
            raise InputError(f"{file} is no Word document ({error}). Save it again.") from None
    hidden = {style.get(f"{_W}styleId") for style in styles if _vanishes(style)} - {None}
    # Its author and dates are those of whoever typed it.
    yield Document({}, _docx_lines(body, hidden))


def _odt_pieces(element: Any, hidden_styles: set[str]) -> Iterator[str]:
    name = local_name(element)
    is_hidden = element.get(f"{_TEXT}display") == "none" or (
        element.get(f"{_TEXT}style-name") in hidden_styles
    )
    if not name or name in _ODT_SKIPPED or is_hidden:
        return
    edge = _PARAGRAPH_END if name in ("p", "h") else ""
    yield edge + _ODT_SPACES.get(name, "") + (element.text or "").replace("\n", " ")
    for child in element:
        yield from _odt_pieces(child, hidden_styles)
        yield (child.tail or "").replace("\n", " ")
    yield edge


def odt_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    with file.open_zipped("OpenDocument text") as archive:
        names = [name for name in ("content.xml", "styles.xml") if name in archive.NameToInfo]
        try:
            parts = [archive.read(name) for name in names]
        except RuntimeError:  # packed in a rare way
            parts = []
    trees = [parse(file, part) for part in parts if b"<" in part[:8]]
    if not trees or (body := trees[0].find("{*}body/{*}text")) is None:
        raise InputError(f"{file} is locked, or no OpenDocument text. Save it again as .odt.")
    hidden = {
        style.get(f"{_STYLE}name", "")
        for tree in trees
        for style in tree.iter(f"{_STYLE}style")
        if any(properties.get(f"{_TEXT}display") == "none" for properties in style)
    }
    blocks = "".join(_odt_pieces(body, hidden)).split(_PARAGRAPH_END)
    yield Document({}, (line for block in blocks for line in paragraph(block)))


def _is_whole(content: str) -> bool:
    """A group that is never closed may hide all the text after it."""
    markup = _ESCAPED.sub("", content)
    is_closed = markup.count("{") <= markup.count("}") or "\\bin" in markup  # raw bytes follow that
    return content.startswith("{\\rtf") and content.endswith("}") and is_closed


def rtf_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    from striprtf.striprtf import rtf_to_text

    content = "\n".join(read_lines(file)).strip("\0 \n")
    if not _is_whole(content):
        raise InputError(f"{file} is no whole RTF document. Save it again.")
    # The library stops where the outermost group ends, so a surplus brace must find another.
    content = "{" * content.count("}") + content
    # The space means nothing, but keeps links from a pattern of the library that can take hours.
    content = content.replace("\\fldinst{", "\\fldinst {")
    try:
        text = rtf_to_text(content)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"{file} is broken RTF ({error}). Save it as .docx.") from None
    yield Document({}, text.replace("|", "\n").splitlines())  # the library ends cells with a bar
