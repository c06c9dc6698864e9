"""Digitised volumes: a METS file stands for the pages that it lists, and OCR for its scan."""

import dataclasses
import functools
import os
import posixpath
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from typetoken.files.inputs import InputFile
from typetoken.files.xml import opens_with, whole_tree

SCANS = (".jpg", ".jpeg", ".jp2", ".png", ".tif", ".tiff", ".gif", ".webp", ".djvu")
_OCR = (".xml", ".alto", ".hocr", ".html")
_ADDRESS = "{http://www.w3.org/1999/xlink}href"
_SUBFOLDERS = ("", "alto", "ALTO", "fulltext", "FULLTEXT", "ocr", "page")


class Volume(NamedTuple):
    root: Any
    pages: list[InputFile]  # with text, in their order
    missing: int  # pages that are listed with text, but not there
    parts: list[InputFile]  # all that is listed and there: scans, and other copies of the text


def is_mets(file: InputFile) -> bool:
    return file.suffix in (".xml", ".mets") and opens_with(file, "mets")


def _beside(mets: InputFile, address: str) -> InputFile | None:
    """The file in or below the METS file's folder. An address on the web is not fetched."""
    path = posixpath.normpath(unquote(re.sub(r"^file:/*", "", address)).replace("\\", "/"))
    steps = [step for step in path.split("/") if step not in ("", "..")]
    names = ["/".join(steps), "/".join(steps[-2:])]
    for name in (*names, *(posixpath.join(folder, *steps[-1:]) for folder in _SUBFOLDERS)):
        if mets.siblings is not None:
            member = posixpath.join(posixpath.dirname(mets.member or ""), name)
            if member in mets.siblings:
                return mets.siblings[member]
            continue
        for packed in (name, f"{name}.gz"):
            if not mets.member and os.path.isfile(path := str(mets.path.parent / packed)):
                return dataclasses.replace(mets, path=Path(path))
    return None


def _physical_divisions(root: Any) -> list[Any]:
    maps = root.findall("{*}structMap")
    physical = [layout for layout in maps if "phys" in layout.get("TYPE", "").lower()] or maps
    divisions = [division for layout in physical[:1] for division in layout.iter("{*}div")]
    numbered = [division for division in divisions if division.get("ORDER", "").isdecimal()]
    if len({division.getparent() for division in numbered}) != 1:
        return divisions
    return sorted(numbered, key=lambda page: int(page.get("ORDER"))) + divisions


def read_volume(mets: InputFile) -> Volume:
    root = whole_tree(mets)
    present: dict[str, InputFile] = {}
    ranks: dict[str, tuple[bool, bool, int]] = {}  # a page may have several transcriptions
    for number, entry in enumerate(root.iterfind(".//{*}fileSec//{*}file")):
        addresses = [place.get(_ADDRESS, "") for place in entry.iterfind("{*}FLocat")]
        if file := next(filter(None, (_beside(mets, address) for address in addresses)), None):
            present[entry.get("ID")] = file
        is_typed = re.search("xml|html", entry.get("MIMETYPE", ""))
        use = entry.get("USE") or entry.getparent().get("USE", "")
        if use != "TEI" and (is_typed or any(name.lower().endswith(_OCR) for name in addresses)):
            ranks[entry.get("ID")] = (file is not None, "fulltext" in use.lower(), number)
    chosen = (
        max(ids, key=ranks.__getitem__)
        for division in _physical_divisions(root)
        if (ids := ranks.keys() & division.xpath("*[local-name() = 'fptr']//@FILEID"))
    )
    listed = dict.fromkeys(chosen) or ranks  # the areas of a page name its file again
    pages = [present[name] for name in listed if name in present]
    return Volume(root, pages, len(listed) - len(pages), list(present.values()))


def scans_with_text(names: Collection[str]) -> set[str]:
    """The images among the names that have a file of OCR or text with the same stem."""
    parts = {name: posixpath.splitext(posixpath.basename(name).lower()) for name in names}
    stems = {stem for stem, suffix in parts.values() if suffix in (*_OCR, ".txt")}
    return {name for name, (stem, suffix) in parts.items() if suffix in SCANS and stem in stems}


def as_volumes(members: Iterable[InputFile]) -> Iterator[InputFile]:
    """An archive's members without the parts of volumes, whose METS files come last."""
    held: dict[str, InputFile] = {}
    names = []
    with ExitStack() as stack:
        folder = functools.cache(lambda: stack.enter_context(tempfile.TemporaryDirectory()))
        for file in members:
            names.append(file.member or "")
            if not (file.member and _may_be_part(file)):
                yield file
                continue
            held[file.member] = file
            if file.copy and file.suffix not in SCANS:  # a tar archive's next member replaces it
                copy = shutil.copyfile(file.copy, Path(folder(), str(len(held))))
                held[file.member] = dataclasses.replace(file, copy=copy)
        volumes = [dataclasses.replace(f, siblings=held) for f in held.values() if is_mets(f)]
        parts = {part.member for mets in volumes for part in (mets, *read_volume(mets).parts)}
        parts |= scans_with_text(names)
        yield from (file for name, file in held.items() if name not in parts)
        yield from volumes


def _may_be_part(file: InputFile) -> bool:
    if file.suffix in (".xml", ".alto", ".mets"):
        return opens_with(file, "mets", "alto", "PcGts")
    return file.suffix in (*SCANS, ".hocr", ".pdf")
