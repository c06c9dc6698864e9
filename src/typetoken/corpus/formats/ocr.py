"""Recognised pages in ALTO, PAGE and hOCR, alone or as the volume that a METS file describes."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.documents import Document, Metadata, year_in
from typetoken.corpus.formats.html import parse_page
from typetoken.corpus.formats.pages import Block, Page, as_blocks, running_text, without_furniture
from typetoken.corpus.formats.tei_header import MAX_SPAN
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines
from typetoken.files.volumes import read_volume
from typetoken.files.xml import local_name, opens_with, text_of, whole_tree

# Kinds of region that are no running text, as PAGE, Transkribus and SegmOnto call them.
_APPARATUS = re.compile(
    r"header|footer|page-?number|catch-?word|signature-?mark|marginalia|(foot|end)note|caption"
    r"|toc-entry|(RunningTitle|Numbering|QuireMarks|MarginText|Stamp|DigitizationArtefact)Zone",
    re.IGNORECASE,
)
_INITIAL = re.compile("drop-?capital", re.IGNORECASE)
_SERIES = re.compile("newspaper|periodical|multi_?volume_?work", re.IGNORECASE)
_MARGINS = [f"{{*}}{side}Margin" for side in ("Top", "Bottom", "Left", "Right")]
_STRUCTURE = re.compile(r"structure\s*\{[^}]*?type:([^;}]+)")
_TRAILING_SIGNS = re.compile(r"(?<=\w)\W+$")
# Tesseract calls the lines of a heading ocr_header, so that class is kept.
_HOCR_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_textfloat", "ocr_caption"}
_HOCR_APPARATUS = {"ocr_pageno", "ocr_footer"}


def _in_order(regions: Iterable[Any], order: Iterable[str]) -> list[Any]:
    """By their own id or that of a region round them. Those that the order omits come last."""
    places = {name: place for place, name in enumerate(dict.fromkeys(order))}

    def place(region: Any) -> int:
        names = (outer.get("id") or outer.get("ID") for outer in (region, *region.iterancestors()))
        return next((places[name] for name in names if name in places), len(places))

    return sorted(regions, key=place)


def _running_blocks(regions: Iterable[tuple[str, Block]]) -> Page:
    """The blocks without apparatus, and with each drop capital before its word."""
    blocks, initial = [], ""
    for kind, lines in regions:
        if _INITIAL.match(kind):
            initial += "".join(lines).strip()
        elif lines and not _APPARATUS.match(kind):
            blocks.append([initial + lines[0], *lines[1:]])
            initial = ""
    return blocks


def _alto_word(string: Any) -> str:
    """A broken word stands whole at its first part, which serves across files too."""
    text, whole = string.get("CONTENT", ""), string.get("SUBS_CONTENT", "")
    if not whole or (part := string.get("SUBS_TYPE")) not in ("HypPart1", "HypPart2"):
        return text
    if part == "HypPart1":
        return whole
    signs = _TRAILING_SIGNS.search(text[-20:])  # which some files leave out of the whole
    return signs[0] if signs and whole[-1].isalnum() else ""


def _alto_line(line: Any) -> str:
    pieces: list[str] = []
    has_spaces, is_whole = line.find("{*}SP") is not None, False
    for part in line:
        if (name := local_name(part)) == "String":
            pieces += ("" if has_spaces else " ", _alto_word(part))
            is_whole = part.get("SUBS_TYPE") == "HypPart1" and bool(part.get("SUBS_CONTENT"))
        elif name == "SP":
            pieces.append(" ")
        elif name == "HYP" and not is_whole:
            pieces = ["".join(pieces).rstrip(" -¬⸗"), "¬" if part.get("CONTENT") == "¬" else "-"]
    return "".join(pieces).strip()


def _alto_pages(root: Any) -> Iterator[Page]:
    labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    order = [ref.get("REF") for ref in root.iterfind("{*}ReadingOrder//{*}ElementRef")]

    def region(block: Any) -> tuple[str, Block]:
        kind = labels.get(block.get("TAGREFS", "").partition(" ")[0], "")
        return kind, list(map(_alto_line, block.iterfind("{*}TextLine")))

    for page in root.iter("{*}Page"):
        blocks = (b for b in page.iter("{*}TextBlock") if not list(b.iterancestors(*_MARGINS)))
        yield _running_blocks(map(region, _in_order(blocks, order)))


def _by_index(elements: Iterable[Any]) -> list[Any]:
    return sorted(elements, key=lambda e: int(n) if (n := e.get("index", "")).isdecimal() else 0)


def _page_order(group: Any) -> Iterator[str]:
    for member in _by_index(group.iterfind("*")):
        yield from _page_order(member) if len(member) else ()
        yield member.get("regionRef", "")


def _transcription(element: Any) -> str:
    """Of several, the one with the lowest index is the main one."""
    readings = _by_index(element.iterfind("{*}TextEquiv"))
    return readings[0].findtext("{*}Unicode") or "" if readings else ""


def _page_region(region: Any) -> tuple[str, Block]:
    lines = [
        _transcription(line) or " ".join(map(_transcription, line.iterfind("{*}Word")))
        for line in _by_index(region.iterfind("{*}TextLine"))
    ]
    if not any(lines) and region.find("{*}TextRegion") is None:
        lines = _transcription(region).splitlines()
    custom = _STRUCTURE.search(region.get("custom", ""))
    return custom[1] if custom else region.get("type", ""), lines


def _page_xml_pages(root: Any) -> Iterator[Page]:
    for page in root.iterfind("{*}Page"):
        order = itertools.chain(*map(_page_order, page.iterfind("{*}ReadingOrder")))
        regions = _in_order(page.iter("{*}TextRegion", "{*}TableCell"), order)
        yield _running_blocks(map(_page_region, regions))


def _classes(element: Any) -> set[str]:
    return set(element.get("class", "").split())


def _hocr_line(line: Any) -> str:
    words = [part for part in line.iter("*") if _classes(part) & {"ocrx_word", "ocr_word"}]
    # A word may have each letter, and other readings, in elements of their own.
    letters = ".//text()[not(ancestor::del or ancestor::*[starts-with(@id, 'lstm_choices')])]"
    spelled = ("".join(map(str.strip, word.xpath(letters))) for word in words)
    return " ".join(spelled) if words else text_of(line)


def _hocr_lines(element: Any) -> Iterator[Any]:
    """The innermost elements that are lines."""
    for child in element.iterfind("*"):
        if not _classes(child) & _HOCR_APPARATUS:
            inner = list(_hocr_lines(child))
            yield from inner or ([child] if _classes(child) & _HOCR_LINES else [])


def _hocr_pages(file: InputFile) -> Iterator[Page]:
    root = parse_page("\n".join(read_lines(file)), file)
    for page in [part for part in root.iter("*") if "ocr_page" in _classes(part)] or [root]:
        blocks: Page = []
        for parent, group in itertools.groupby(_hocr_lines(page), lambda line: line.getparent()):
            lines = list(map(_hocr_line, group))
            blocks += [lines] if "ocr_par" in _classes(parent) else as_blocks(lines)
        yield blocks or as_blocks("".join(page.xpath(".//text()[ancestor::body]")).splitlines())


def _xml_pages(file: InputFile) -> Iterator[Page]:
    if (name := local_name(root := whole_tree(file))) not in ("alto", "PcGts"):
        raise InputError(f"{file} is neither ALTO nor PAGE. Leave it out of the corpus.")
    return _alto_pages(root) if name == "alto" else _page_xml_pages(root)


def xml_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    # Its only dates are those of scanning and recognition.
    yield Document({}, running_text(without_furniture(_xml_pages(file))))


def hocr_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    yield Document({}, running_text(without_furniture(_hocr_pages(file))))


def _description(root: Any) -> Any:
    """The MODS record of the outermost part that has one, which is the volume or the issue."""
    sections = {section.get("ID"): section for section in root.iterfind("{*}dmdSec")}
    parts = (div for div in root.iter("{*}div") if not _SERIES.fullmatch(div.get("TYPE", "")))
    names = (name for part in parts for name in part.get("DMDID", "").split())
    named = [sections[name] for name in names if name in sections] or sections.values()
    records = [record for section in named for record in section.iter("{*}mods")]
    return next((r for r in records if _first_date(r)), records[0] if records else root)


def _first_date(record: Any) -> str:
    """When it was printed or written. A record may have a second origin, that of its scans."""
    for name in ("dateIssued", "dateCreated"):
        for origin in record.iterfind("{*}originInfo"):
            event = origin.get("eventType", "") + (origin.findtext("{*}edition") or "")
            dates = origin.findall(f"{{*}}{name}")
            years = list(filter(None, (year_in(text_of(date)) for date in dates)))
            if years and not re.search("digit|ele[ck]tron|captur", event, re.IGNORECASE):
                is_span = any(date.get("point") == "end" for date in dates)
                key = max(dates, key=lambda date: date.get("keyDate") == "yes")
                return "" if is_span and max(years) - min(years) > MAX_SPAN else text_of(key)
    return ""


def _authors(record: Any) -> Iterator[str]:
    for name in record.iterfind("{*}name"):
        roles = {text_of(role).lower() for role in name.iterfind("{*}role/{*}roleTerm")}
        is_plain_name = not roles and name.get("type") == "personal"
        if is_plain_name or roles & {"aut", "author", "cre", "creator"}:
            parts = (part for part in name.iterfind("{*}namePart") if part.get("type") != "date")
            yield text_of(name.find("{*}displayForm")) or ", ".join(map(text_of, parts))


def _volume_metadata(root: Any) -> Metadata:
    record = _description(root)
    fields = {
        "title": text_of(record.find("{*}titleInfo/{*}title")),
        "author": "; ".join(_authors(record)),
        "date": _first_date(record),
    }
    return {field: value for field, value in fields.items() if value}


def mets_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    volume = read_volume(file)
    if not volume.pages:
        raise InputError(
            f"{file} is a METS file, but no page with text that it lists lies beside it. Put its "
            "ALTO, PAGE or hOCR files into its folder, or leave it out of the corpus."
        )
    if volume.missing:
        listed = volume.missing + len(volume.pages)
        log.warning(f"warning: {file}: {volume.missing} of its {listed} pages are missing.")
    parts = ((_hocr_pages if opens_with(f, "html") else _xml_pages)(f) for f in volume.pages)
    pages = without_furniture(itertools.chain.from_iterable(parts))
    metadata = _volume_metadata(volume.root)
    yield Document(metadata, running_text(pages), dated_by="the METS file's date of issue")
