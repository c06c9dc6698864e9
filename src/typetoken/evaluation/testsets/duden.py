"""Duden's dictionary of synonyms, from its EPUB."""

import math
import re
import unicodedata
from typing import Any

import lxml.html

from typetoken.core.errors import InputError
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets import choice
from typetoken.evaluation.testsets.members import members
from typetoken.evaluation.testsets.recipe import Ingredients
from typetoken.files.inputs import InputFile
from typetoken.files.numbers import parse_number
from typetoken.files.tables import read_rows
from typetoken.files.text import read_lines

_USAGE_LABEL = re.compile(r"\([^()]*\):?|\b(?:\d+|[a-z])[.)](?=\s)")


def duden_entries(given: Ingredients) -> list[set[str]]:
    """Each headword with its synonyms; single words only."""
    synsets: list[set[str]] = []
    skipping = True
    for page in members(given.source, r"/OEBPS/Text/[^/]+html?$", "an EPUB's OEBPS/Text"):
        markup = unicodedata.normalize("NFC", "\n".join(read_lines(page))).encode()
        root = lxml.html.fromstring(
            b"<div>" + markup, parser=lxml.html.HTMLParser(encoding="utf-8")
        )
        for paragraph in root.iter("p"):
            opening = (
                paragraph[0] if len(paragraph) and not (paragraph.text or "").strip() else None
            )
            if opening is not None and opening.tag == "span" and "blue1" in opening.classes:
                headword = paragraph.text_content().strip()
                skipping = headword[:1].isdigit()  # one of several words of one spelling
                synsets += [] if skipping else [_words(opening.text_content())]
            elif not skipping and "noindent" in paragraph.classes and _lists_synonyms(paragraph):
                synsets[-1] |= _words(paragraph.text_content())
    return [entry for entry in synsets if len(entry) > 1]


def _lists_synonyms(paragraph: Any) -> bool:
    """Bold, small or raised type marks numbered senses, usage and cross-references."""
    return not any(child.tag in ("b", "small", "sup") for child in paragraph)


def _words(text: str) -> set[str]:
    terms = re.split("[,;]", _USAGE_LABEL.sub("", text.replace("\u00ad", "")))
    return {word for term in terms if (word := term.strip().removesuffix(".")).isalpha()}


def _directions(file: InputFile) -> dict[str, list[float]]:
    """Each word's four affective norms, scaled to length 1."""
    directions = {}
    for index, (line, (word, *cells)) in enumerate(read_rows(file)):
        try:
            values = [parse_number(cell) for cell in cells]
            if len(values) != 4:
                raise InputError(f"expected a word and 4 norms, but found {len(values)}.")
        except InputError as error:
            if index == 0:  # the header
                continue
            raise InputError(f"{file}, line {line}: {error}") from None
        if length := math.hypot(*values):
            directions[unicodedata.normalize("NFC", word)] = [value / length for value in values]
    return directions


def duden_questions(given: Ingredients) -> list[Item]:
    norms = _directions(given.files["norms"])
    return choice.from_entries(
        duden_entries(given), norms, lambda a, b: math.dist(norms[a], norms[b])
    )
