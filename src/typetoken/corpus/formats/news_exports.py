"""Exports of news databases. They come in many formats, so only their text shows them."""

import itertools
import re

from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, in_blocks
from typetoken.files.inputs import InputFile

CHARACTERS_EXAMINED = 100_000
# All of a database's marks must be there. The first opens with fixed letters, which is fast.
_MARKS = {
    "Nexis": (
        r"L(?:ENGTH|ength|ÄNGE|änge|ONGUEUR|ENGTE):\s+\d+ (?:words|Wörter|mots|woorden)",
        r"LOAD-DATE:|Load-Date:|End of Document|\d of \d+ DOCUMENT|Dokument \d+ von \d",
    ),
    "Factiva": (r"Do[ck]ument [A-Z\d]{4,10}\d{8}[a-z\d]{9}\b", r"\d (?:words|Wörter|mots)\b"),
    "ProQuest": (r"ProQuest.(?:document ID|Dokument-ID):",),
}


def unless_news_export(file: InputFile, document: Document) -> Document:
    lines = iter(document.lines)
    start = next(in_blocks(lines, CHARACTERS_EXAMINED, lambda line: len(line) + 1), [])
    text = "\n".join(start)[: 2 * CHARACTERS_EXAMINED].replace("\xa0", " ")
    for database, marks in _MARKS.items():
        if all(re.search(mark, text) for mark in marks):
            raise InputError(
                f"{file} is an export from the news database {database}. Its labels would count as "
                "words, and its articles as one text. Make a table of it, with a row for each "
                "article and the columns 'text' and 'date'. With 'format' it is read as it is."
            )
    return document._replace(lines=itertools.chain(start, lines))
