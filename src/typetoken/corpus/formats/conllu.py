"""CoNLL-U, as Universal Dependencies and most taggers write it."""

import itertools
import operator
import re
from collections.abc import Iterator
from typing import Any

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata, Tag, Tagged, tagged
from typetoken.corpus.formats.format import Format
from typetoken.corpus.formats.spacing import Spacing
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_FACT = re.compile(r"(?:newdoc |meta::)(.+)|(author|title|year|date|genre)")
# The library would parse these, which takes most of its time.
_AS_TEXT: Any = dict.fromkeys(("xpos", "feats", "head", "deps", "misc"), operator.getitem)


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
    tags, glued, covered = [], [], 0
    for index, token in enumerate(sentence):
        number, word = token.get("id") or index + 1, token
        if isinstance(number, tuple):
            if number[1] == ".":  # left out in the text
                continue
            covered, word = number[2], sentence[min(index + 1, len(sentence) - 1)]
        elif number <= covered:
            continue
        tags.append(
            Tag(
                token.get("form", ""),
                _first_filled(word, "lemma"),
                _first_filled(word, "upos", "xpos"),
            )
        )
        glued.append("SpaceAfter=No" in _first_filled(token, "misc"))
    forms, text = [tag.form for tag in tags], sentence.metadata.get("text") or ""
    if "".join(text.split()) != "".join(forms).replace(" ", ""):
        spaced = (
            form if is_glued else f"{form} " for form, is_glued in zip(forms, glued, strict=True)
        )
        text = "".join(spaced).strip() if any(glued) else spacing.printed(forms)
    return tagged(text, tags)


def _lines_by_document(file: InputFile) -> Iterator[tuple[tuple[int, Metadata], Tagged]]:
    document: tuple[int, Metadata] = (0, {})
    spacing = Spacing()
    for number, sentence in enumerate(_sentences(file), 1):
        comments = sentence.metadata
        if number == 1 or any(key.startswith("newdoc") for key in comments):
            facts = ((_FACT.fullmatch(key), value) for key, value in comments.items())
            metadata = {key[1] or key[2]: value for key, value in facts if key and value}
            document = (
                number,
                metadata or ({"id": f"from sentence {number}"} if number > 1 else {}),
            )
            spacing.end_paragraph()
        yield document, _tagged_line(sentence, spacing)


def conllu_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    for (_, metadata), lines in itertools.groupby(_lines_by_document(file), operator.itemgetter(0)):
        yield Document(metadata, map(operator.itemgetter(1), lines))


CONLLU = Format(
    conllu_documents,
    (".conllu", ".conllup"),
    rb"# (?:global\.columns|sent_id|newdoc id) =|(?:#[^\n]*\n)*+1(?:-\d)?(?:\t[^\t\n]+){9}\n",
)
