"""Corpora with a token and its tags on each line: CoNLL-U and vertical files."""

import html
import itertools
import operator
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata, Tag, Tagged, tagged
from typetoken.corpus.formats.spacing import Spacing
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_FACT = re.compile(r"(?:newdoc |meta::)(.+)|(author|title|year|date|genre)")
# The library would parse these, which takes most of its time.
_AS_TEXT: Any = dict.fromkeys(("xpos", "feats", "head", "deps", "misc"), operator.getitem)

LINES_EXAMINED = 2000
PASSAGE_TOKENS = 1000  # a file that marks no sentences is cut at a stop after this many
_STRUCTURE = re.compile(r"\s*<(/?)([\w:.-]++|[!?])([^\t]*?)(/?)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w+;")
_DOCUMENTS, _PARAGRAPHS = ("text", "doc", "document"), ("p", "paragraph", "head", "div", "sp", "u")
_SENTENCES = ("s", "sentence")
_UNKNOWN = ("_", "<unknown>", "@card@", "@ord@", "--")

_Line = tuple[tuple[int, Metadata], Tagged]  # with its document's start and metadata


def _sentences(file: InputFile) -> Iterator[Any]:
    from conllu.exceptions import ParseException
    from conllu.parser import parse_token_and_metadata

    columns, numbered = _COLUMNS, enumerate(read_lines(file), 1)
    for filled, group in itertools.groupby(numbered, lambda entry: bool(entry[1].strip())):
        if not filled:
            continue
        numbers, lines = zip(*group, strict=True)
        if lines[0].startswith("# global.columns"):
            columns = lines[0].partition("=")[2].lower().split()
        for number, line in zip(numbers, lines, strict=True):
            if line[0] != "#" and (width := line.rstrip().count("\t") + 1) != len(columns):
                raise InputError(
                    f"{file}, line {number}: CoNLL-U has {len(columns)} columns with tabs between "
                    f"them, not {width}. For other lists of tokens, set 'format: vertical'."
                )
        try:
            yield parse_token_and_metadata("\n".join(lines), columns, _AS_TEXT)
        except ParseException as error:
            raise InputError(
                f"{file}, line {numbers[0]}: this sentence is no CoNLL-U ({error}). Mend it."
            ) from None


def _first_filled(token: Any, *columns: str) -> str:
    return next((token[name] for name in columns if token.get(name) not in (None, "_")), "")


def _tagged_line(sentence: Any, spacing: Spacing) -> Tagged:
    """The sentence as printed. A contraction such as *im* has the tags of its first part."""
    tags, spaces, covered = [], [], 0
    for index, token in enumerate(sentence):
        number, word = token.get("id") or index + 1, token
        if isinstance(number, tuple):
            if number[1] == ".":  # left out in the text
                continue
            covered, word = number[2], sentence[min(index + 1, len(sentence) - 1)]
        elif number <= covered:
            continue
        lemma, pos = _first_filled(word, "lemma"), _first_filled(word, "upos", "xpos")
        tags.append(Tag(token.get("form", ""), lemma, pos))
        spaces.append("" if "SpaceAfter=No" in _first_filled(token, "misc") else " ")
    forms, text = [tag.form for tag in tags], sentence.metadata.get("text") or ""
    if "".join(text.split()) != "".join(forms).replace(" ", ""):
        spaced = "".join(map(operator.add, forms, spaces)).strip()
        text = spaced if "" in spaces else spacing.printed(forms)
    return tagged(text, tags)


def _documents(lines: Iterator[_Line]) -> Iterator[Document]:
    for (_, metadata), group in itertools.groupby(lines, operator.itemgetter(0)):
        yield Document(metadata, map(operator.itemgetter(1), group))


def _conllu_lines(file: InputFile) -> Iterator[_Line]:
    spacing = Spacing()
    for number, sentence in enumerate(_sentences(file), 1):
        comments = sentence.metadata
        if number == 1 or any(key.startswith("newdoc") for key in comments):
            facts = ((_FACT.fullmatch(key), value) for key, value in comments.items())
            metadata = {key[1] or key[2]: value for key, value in facts if key and value}
            unnamed = {"id": f"from sentence {number}"} if number > 1 else {}
            document = (number, metadata or unnamed)
            spacing.end_paragraph()
        yield document, _tagged_line(sentence, spacing)


def conllu_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return _documents(_conllu_lines(file))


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


def _vertical_lines(file: InputFile, skip: Collection[str]) -> Iterator[_Line]:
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
            yield document, tagged(spacing.printed([tag.form for tag in tags], glued), tags)
            tags, glued = [], set()
        if name in _PARAGRAPHS or name in _DOCUMENTS:
            spacing.end_paragraph()
        if name in _DOCUMENTS and not closes and (attributes.strip() or not document[1]):
            pairs = _ATTRIBUTE.findall(attributes)
            document = (number, {key: html.unescape(a or b) for key, a, b in pairs if a or b})


def vertical_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return _documents(_vertical_lines(file, reading.skip))
