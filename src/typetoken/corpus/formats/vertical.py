"""Vertical files: a token and its tags on each line, between lines that mark the structure."""

import functools
import html
import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata, Tag, tagged, year_in
from typetoken.corpus.formats.annotated import UNKNOWN, Line, as_documents, is_overlong, overlaid
from typetoken.corpus.formats.spacing import Spacing
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines, without_entities

LINES_EXAMINED = 2000
_STRUCTURE = re.compile(r"\s*<(/?)([\w:.-]++|[!?])([^\t]*?)(/?)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DOCUMENTS = ("text", "doc", "document", "corpus", "session", "speech", "article")
_PARAGRAPHS, _SENTENCES = ("p", "paragraph", "head", "div", "sp", "u"), ("s", "sentence")
_KORP_COLUMNS = re.compile(r"\s*<!--\s*#vrt positional-attributes:(.*)-->\s*")
_TEXT_NUMBER = re.compile(r"(?:@@|##)\d+")  # as in the corpora of english-corpora.org
_CLASS_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # as in Kater-n
_UNIVERSAL = {
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
}  # fmt: skip
_NAMES = (("word", "form", "token"), ("lemma", "lempos"), ("pos", "upos", "tag"))


class _Columns(NamedTuple):
    form: int
    lemma: int | None
    pos: int | None
    lemma_has_class: bool = False

    def tag(self, line: str) -> Tag:
        cells = line.split("\t")
        if "&" in line:
            cells = list(map(without_entities, cells))
        form, lemma, pos = [
            cells[n].strip() if n is not None and n < len(cells) else "" for n in self[:3]
        ]
        if lemma.startswith("|"):  # Korp's set of lemmas
            lemma = lemma.split("|")[1]
        if self.lemma_has_class and lemma[-2:-1] == "-":
            lemma = lemma[:-2]
        return Tag(form, "" if lemma in UNKNOWN else lemma, "" if pos in UNKNOWN else pos)


def _declared(line: str) -> list[int | None]:
    """The columns of word, lemma and class, if Korp's comment or a header names them."""
    korp = _KORP_COLUMNS.fullmatch(line)
    names = [name.lower().rstrip("/") for name in (korp[1] if korp else line).split()]
    columns = [next((names.index(n) for n in known if n in names), None) for known in _NAMES]
    is_header = "\t" in line and None not in columns[:2]
    return columns if is_header or (korp and columns[0] is not None) else []


def _uncommented(file: InputFile) -> Iterator[str]:
    lines = (line for line in read_lines(file) if not line.startswith("# "))
    return (line for n, line in enumerate(lines) if n or "\t" not in line or not _declared(line))


def _resembles(cell: str, word: str) -> bool:
    return cell == word or (cell[:1].lower() == word[0].lower() and not cell.isupper())


def _guessed(rows: Sequence[list[str]], width: int) -> list[int | None]:
    """The word follows any numbers. Of the columns that resemble it, the lemma's varies least."""

    def is_numbering(column: int) -> bool:
        return all(re.search(r"\d", row[column]) for row in rows)

    form = next((column for column in range(width) if not is_numbering(column)), 0)
    words = [row for row in rows if row[form].isalpha()]
    others = range(form + 1, width)
    likeness = {n: sum(_resembles(row[n].lstrip("|"), row[form]) for row in words) for n in others}

    def variety(column: int) -> tuple[int, int]:
        cells = [_CLASS_SUFFIX.sub("", row[column]).lower() for row in words]
        return len(set(cells)), sum(c == r[form].lower() for c, r in zip(cells, words, strict=True))

    alike = [n for n in others if likeness[n] * 3 > len(words)]
    lemmas = [n for n in alike if likeness[n] >= 0.6 * max(likeness.values())]
    classes = [n for n in others if n not in alike and not all(row[n].isdigit() for row in rows)]
    # Universal classes are understood in any language.
    pos = max(classes, key=lambda n: all(row[n] in _UNIVERSAL for row in rows), default=None)
    return [form, min(lemmas, key=variety, default=None), pos]


def _columns(file: InputFile) -> _Columns:
    lines = itertools.islice(_uncommented(file), LINES_EXAMINED)
    rows = [line.split("\t") for line in lines if line.strip() and not _STRUCTURE.fullmatch(line)]
    if sum(len(row[0].split()) > 3 for row in rows) > len(rows) / 2:
        raise InputError(f"{file} has no token a line, as a vertical file has. Correct 'format'.")
    width = max(map(len, rows), default=1)
    rows = [row for row in rows if len(row) == width]
    opening = enumerate(itertools.islice(read_lines(file), 20))
    declared = (_declared(line) for n, line in opening if not n or "\t" not in line)
    form, lemma, pos = next(filter(None, declared), None) or _guessed(rows, width)
    lemmas = [row[lemma] for row in rows if lemma is not None and lemma < width and row[lemma]]
    suffixed = sum(bool(_CLASS_SUFFIX.search(cell)) for cell in lemmas)
    return _Columns(form or 0, lemma, pos, suffixed > 0.5 * len(lemmas))


def _fields(attributes: str) -> Metadata:
    fields = {key: html.unescape(a or b) for key, a, b in _ATTRIBUTE.findall(attributes) if a or b}
    for first, last in (("from", "to"), ("datefrom", "dateto")):  # ParlaMint's and Korp's
        year = year_in(fields.get(first, ""))
        if year and year == year_in(fields.get(last, fields[first])):
            fields.setdefault("date", fields[first])
    return fields


class _Nesting:
    """The open structures that describe a document, such as a speech within a session."""

    def __init__(self) -> None:
        self._open: dict[str, Metadata] = {}
        self.document: tuple[int, Metadata] = (0, {})

    def meet(self, line: int, name: str, attributes: str, closes: bool, at_start: bool) -> bool:
        """Returns whether the structure bounds a document."""
        if closes:
            if self._open.pop(name, None) is None:
                return False
        else:
            owner, _, field = name.partition("_")
            fields = _fields(attributes) if attributes else {}
            if field and owner in _DOCUMENTS and not fields:  # CWB's <text_year 1850>
                fields = {field: without_entities(value)} if (value := attributes.strip()) else {}
            elif name not in _DOCUMENTS and not (at_start and fields.keys() & {"year", "date"}):
                return False
            while name in self._open:  # it was not closed, nor was what it held
                self._open.popitem()
            self._open[name] = fields
        layers: dict[str, Metadata] = {}
        for structure, fields in self._open.items():
            layers.setdefault(structure.partition("_")[0], {}).update(fields)
        metadata = functools.reduce(overlaid, layers.values(), Metadata())
        if metadata != self.document[1] or not metadata:
            self.document = (line, metadata)
        return True


def _vertical_lines(file: InputFile, skip: Collection[str]) -> Iterator[Line]:
    columns, spacing, nesting, hidden = _columns(file), Spacing(), _Nesting(), 0
    tags: list[Tag] = []
    glued: set[int] = set()
    for number, line in enumerate(itertools.chain(_uncommented(file), [""]), 1):
        structure, document = _STRUCTURE.fullmatch(line) if "<" in line else None, nesting.document
        ends = ends_paragraph = False
        if structure:
            closes, name, attributes, empty = structure.groups()
            bounds = not empty and nesting.meet(number, name, attributes, bool(closes), not tags)
            ends_paragraph = bounds or name in _PARAGRAPHS
            ends = name in _SENTENCES
            if name in skip and not empty:
                hidden = max(hidden + (-1 if closes else 1), 0)
            if name == "g":
                glued.add(len(tags))
        elif not (ends := not line.strip()) and not hidden and (tag := columns.tag(line)).form:
            if tag.form[0] in "@#" and _TEXT_NUMBER.fullmatch(tag.form):
                ends_paragraph = nesting.meet(number, "text_id", tag.form[2:], False, True)
            elif not (ends_paragraph := tag.form.lower() == "<p>"):
                tags.append(tag)
                ends = is_overlong(len(tags), tag.form)
        if (ends or ends_paragraph) and tags:
            yield document, tagged(spacing.printed([tag.form for tag in tags], glued), tags)
            tags, glued = [], set()
        if ends_paragraph:
            spacing.end_paragraph()


def vertical_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return as_documents(_vertical_lines(file, reading.skip))
