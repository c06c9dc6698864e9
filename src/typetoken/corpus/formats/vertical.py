"""Vertical files: a token a line, as CWB, Sketch Engine and TreeTagger write them."""

import html
import itertools
import operator
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata, Tag, Tagged, tagged
from typetoken.corpus.formats.format import Format, skipped_elements
from typetoken.corpus.formats.spacing import Spacing
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

LINES_EXAMINED = 2000
PASSAGE_TOKENS = 1000  # a file that marks no sentences is cut at a stop after this many
_STRUCTURE = re.compile(r"\s*<(/?)([\w:.-]++|[!?])([^\t]*?)(/?)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w+;")
_DOCUMENTS, _PARAGRAPHS = ("text", "doc", "document"), ("p", "paragraph", "head", "div", "sp", "u")
_SENTENCES = ("s", "sentence")
_UNKNOWN = ("_", "<unknown>", "@card@", "@ord@", "--")


class _Columns(NamedTuple):
    form: int
    lemma: int | None
    pos: int | None
    lemma_has_class: bool  # as in Kater-n

    def tag(self, line: str) -> Tag:
        cells = line.split("\t")
        if "&" in line:
            cells = [_ENTITY.sub(lambda match: html.unescape(match[0]), cell) for cell in cells]
        form, lemma, pos = (
            cells[column].strip() if column is not None and column < len(cells) else ""
            for column in (self.form, self.lemma, self.pos)
        )
        lemma = "" if lemma in _UNKNOWN else lemma[:-2] if self.lemma_has_class else lemma
        return Tag(form, lemma, "" if pos in _UNKNOWN else pos)


def _uncommented(file: InputFile) -> Iterator[str]:
    return (line for line in read_lines(file) if not line.startswith("# "))


def _resembles(cell: str, word: str) -> bool:
    return cell == word or (cell[:1].lower() == word[0].lower() and not cell.isupper())


def _columns(file: InputFile) -> _Columns:
    """Guesses the columns' order. The lemma's is the one that resembles the words."""
    lines = itertools.islice(_uncommented(file), LINES_EXAMINED)
    rows = [line.split("\t") for line in lines if line.strip() and not _STRUCTURE.fullmatch(line)]
    if sum(len(row[0].split()) > 3 for row in rows) > len(rows) / 2:
        raise InputError(f"{file} has no token a line, as a vertical file has. Correct 'format'.")
    width = max(map(len, rows), default=1)
    rows = [row for row in rows if len(row) == width]
    form = int(width > 1 and all(row[0].isdigit() for row in rows))
    words = [row for row in rows if row[form].isalpha()]

    def likeness(column: int) -> int:
        return sum(_resembles(row[column], row[form]) for row in words)

    others = range(form + 1, width)
    lemma = max(others, key=likeness, default=None)
    if lemma is not None and likeness(lemma) * 3 <= len(words):
        lemma = None
    pos = next((column for column in others if likeness(column) * 3 <= len(words)), None)
    has_class = lemma is not None and all(re.fullmatch(".+-[a-z]", row[lemma]) for row in words)
    return _Columns(form, lemma, pos, has_class)


def _printed(tags: Sequence[Tag], glued: set[int], spacing: Spacing) -> Tagged:
    spaces = spacing.before([tag.form for tag in tags])
    parts = (tag.form if n in glued else spaces[n] + tag.form for n, tag in enumerate(tags))
    return tagged("".join(parts), tags)


def _lines(file: InputFile, skip: set[str]) -> Iterator[tuple[tuple[int, Metadata], Tagged]]:
    columns, spacing, hidden = _columns(file), Spacing(), 0
    document: tuple[int, Metadata] = (0, {})
    tags: list[Tag] = []
    glued: set[int] = set()
    for number, line in enumerate(itertools.chain(_uncommented(file), [""]), 1):
        structure = _STRUCTURE.fullmatch(line) if "<" in line else None
        closes, name, attributes, empty = structure.groups() if structure else ("", "", "", "")
        if structure:
            ends = name in (*_SENTENCES, *_PARAGRAPHS, *_DOCUMENTS)
            if name in skip and not empty:
                hidden = max(hidden + (-1 if closes else 1), 0)
            if name == "g":
                glued.add(len(tags))
        elif not (ends := not line.strip()) and not hidden and (tag := columns.tag(line)).form:
            tags.append(tag)
            ends = len(tags) >= PASSAGE_TOKENS * (1 if tag.form in ".!?" else 10)
        if ends and tags:
            yield document, _printed(tags, glued, spacing)
            tags, glued = [], set()
        if name in _PARAGRAPHS or name in _DOCUMENTS:
            spacing.end_paragraph()
        if name in _DOCUMENTS and not closes and (attributes.strip() or not document[1]):
            pairs = _ATTRIBUTE.findall(attributes)
            document = (number, {key: html.unescape(a or b) for key, a, b in pairs if a or b})


def vertical_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    lines = _lines(file, skipped_elements(reading))
    for (_, metadata), group in itertools.groupby(lines, operator.itemgetter(0)):
        yield Document(metadata, map(operator.itemgetter(1), group))


_TAGS, _TOKEN = rb"(?:<[^\n]*>\s*\n)", rb"[^\s<]+(?:\t[^\s]+)"
VERTICAL = Format(
    vertical_documents,
    (".vrt", ".vert", ".xml"),
    rb"%s++%s+\n|(?:%s{2,}\n+){3}|(?:\S+\t[A-Z$][A-Z$.,(]*\n+){5}" % (_TAGS, _TOKEN, _TOKEN),
)
