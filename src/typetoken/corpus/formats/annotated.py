"""CoNLL-U, and what it shares with other corpora that list their tokens with tags."""

import itertools
import operator
import re
from collections.abc import Iterator
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import DATE_FIELDS, Document, Metadata, Tag, Tagged, tagged
from typetoken.corpus.formats.spacing import Spacing
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_FACT = re.compile(r"(?:newdoc |meta::)(.+)|(author|title|year|date|genre)")
# The library would parse these, which takes most of its time.
_AS_TEXT: Any = dict.fromkeys(("xpos", "feats", "head", "deps", "misc"), operator.getitem)

PASSAGE_TOKENS = 1000  # a file that marks no sentences is cut at a stop after this many
UNKNOWN = ("_", "<unknown>", "@card@", "@ord@", "--")

Line = tuple[tuple[int, Metadata], Tagged]  # with its document's start and metadata


def is_overlong(tokens: int, last: str) -> bool:
    """Whether a passage of that many tokens is cut after its last one."""
    return tokens >= PASSAGE_TOKENS * (1 if last in ".!?" else 10)


def overlaid(outer: Metadata, inner: Metadata) -> Metadata:
    """The fields of a part within those of its whole. A part's own date replaces the whole's."""
    if any(name.lower() in DATE_FIELDS for name in inner):
        outer = {name: value for name, value in outer.items() if name.lower() not in DATE_FIELDS}
    return outer | inner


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


def as_documents(lines: Iterator[Line]) -> Iterator[Document]:
    for (_, metadata), group in itertools.groupby(lines, operator.itemgetter(0)):
        yield Document(metadata, map(operator.itemgetter(1), group))


def _conllu_lines(file: InputFile) -> Iterator[Line]:
    """A plain comment such as `year` holds for its sentence alone, unless it heads a document."""
    spacing, start, shared = Spacing(), 0, Metadata()
    for number, sentence in enumerate(_sentences(file), 1):
        comments = sentence.metadata
        facts = [(fact, v) for key, v in comments.items() if v and (fact := _FACT.fullmatch(key))]
        lasting = {fact[1]: value for fact, value in facts if fact[1]}
        passing = {fact[2]: value for fact, value in facts if fact[2]}
        if not sentence or any(key.startswith("newdoc") for key in comments):
            unnamed = {"id": f"from sentence {number}"} if number > 1 and sentence else {}
            if sentence or facts:
                start, shared = number, lasting | passing or unnamed
            spacing.end_paragraph()
        shared = overlaid(shared, lasting) if lasting.items() - shared.items() else shared
        if sentence:
            own = overlaid(shared, passing) if passing.items() - shared.items() else shared
            yield (start, own), _tagged_line(sentence, spacing)


def conllu_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    return as_documents(_conllu_lines(file))
