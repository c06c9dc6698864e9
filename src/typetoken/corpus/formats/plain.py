"""Plain text without Project Gutenberg's header and licence, and a dictionary's definitions."""

import itertools
import re
from collections.abc import Iterable, Iterator

from typetoken.config.sources import Reading
from typetoken.corpus.documents import Document, Metadata
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

FRAME_LINES = 1000  # the longest header, or licence with the next book's header
_START = re.compile(r"\s*(\*{3}\s*START\sOF\s.*GUTENBERG|\*END\*\s?THE\sSMALL\sPRINT)", re.I)
_END = re.compile(r"\W*END\sOF\s(TH(E|IS)\s)?(COPYRIGHTED\s)?PROJECT\sGUTENBERG", re.I)
_FACT = re.compile(r"(Title|Author)\s?: +(.+)")
_CREDIT = re.compile(r"\s*(Produced|E-?text prepared|This e-?(text|book) was \w+) by", re.I)


def _after_start(lines: list[str]) -> int:
    """The number of the book's first line, or 0."""
    start = next((n for n, line in enumerate(lines, 1) if _START.match(line)), 0)
    if not start:
        return 0
    if "".join(lines[start : start + 1]).endswith("***") and lines[start - 1].count("***") == 1:
        start += 1  # a long title
    first = next((n for n in range(start, len(lines)) if lines[n].strip()), start)
    if first < len(lines) and _CREDIT.match(lines[first]):
        following = range(first, min(first + 6, len(lines)))
        return next((n for n in following if not lines[n].strip()), first + 1)
    return start


def _books(opening: list[str], rest: Iterator[str]) -> Iterator[str]:
    """The lines of each book in the file, without the licences and headers between them."""
    waiting = iter(opening)
    while True:
        for line in itertools.chain(waiting, rest):
            if _END.match(line):
                break
            yield line
        else:
            return
        frame = list(itertools.islice(itertools.chain(waiting, rest), FRAME_LINES))
        if not (start := _after_start(frame)):
            if len(frame) < FRAME_LINES:
                return
            mentions = (n for n, text in enumerate(frame, 1) if re.search("Gutenberg|eBook", text))
            start = max(mentions, default=0)
        waiting = iter(["", *frame[start:], *waiting])


def without_licence(metadata: Metadata, lines: Iterable[str]) -> Document:
    lines = iter(lines)
    opening = list(itertools.islice(lines, FRAME_LINES))
    if not (start := _after_start(opening)):
        return Document(metadata, itertools.chain(opening, lines))
    facts = filter(None, map(_FACT.match, opening[:start]))
    metadata = metadata | {fact[1].lower(): fact[2].strip() for fact in facts}
    return Document(metadata, _books(opening[start:], lines))


def text_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    yield without_licence({}, read_lines(file))


def _glosses(file: InputFile) -> Iterator[str]:
    """A dictionary: headword, tab, definitions split by ' | '. Each definition is a line."""
    for line in read_lines(file):
        headword, _, definitions = line.partition("\t")
        first, *others = definitions.split(" | ")
        yield from itertools.chain([f"{headword}: {first}" if first else headword], others)


def gloss_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    yield Document({}, _glosses(file))
