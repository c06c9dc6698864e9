"""Printed pages as running text: without heads and numbers, and with sentences that go on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from typetoken.corpus.reading.paragraphs import LINE_END, PAGE_NUMBER, ends_broken, ends_sentence

Block = list[str]  # the lines of a paragraph, or of as much of it as one column holds
Page = list[Block]

FULL_LINE = 0.7  # of the usual length; a shorter line may end a paragraph
MIN_REPEATS, MAX_PAGES_APART, MAX_HEAD_CHARACTERS = 3, 2, 100
_ROMAN = r"(?=..)x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(rf"{PAGE_NUMBER}|{_ROMAN}|(?:Page|Seite) \d+(?: \w+ \d+)?")


def _filled(lines: Iterable[str]) -> Block:
    return [text for line in lines if (text := " ".join(line.split()))]


def as_blocks(lines: Sequence[str]) -> Page:
    """Paragraphs for a page that marks none, told by their short last lines."""
    lines = _filled(lines)
    usual = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    blocks: Page = []
    is_over = True
    for line in lines:
        if is_over:
            blocks.append([])
        blocks[-1].append(line)
        is_over = len(line) < FULL_LINE * usual and not ends_broken(line)
    return blocks


def _drop_edge(pages: Sequence[Page], edge: int) -> None:
    """Drops each page's first or last line if it is a number, or recurs on the pages nearby."""
    runs: dict[str, list[list[int]]] = defaultdict(lambda: [[]])
    furniture = set()
    # What recurs with its whole page is no head.
    distinct = set({repr(page): number for number, page in enumerate(pages)}.values())
    for number, page in enumerate(pages):
        if page and _PAGE_NUMBER.fullmatch(page[edge][edge]):
            furniture.add(number)
        elif page and number in distinct and len(line := page[edge][edge]) <= MAX_HEAD_CHARACTERS:
            # A page's number keeps step with the pages, and a chapter's does not.
            digits = re.findall(r"(?<!\d)\d{1,4}(?!\d)", line)
            keys = {line, *(f"{line.replace(n, '', 1)}{int(n) - number}" for n in digits)}
            for recurrences in (runs[key] for key in keys):
                if recurrences[-1] and number - recurrences[-1][-1] > MAX_PAGES_APART:
                    recurrences.append([])
                recurrences[-1].append(number)
    furniture.update(*(run for same in runs.values() for run in same if len(run) >= MIN_REPEATS))
    for page in (pages[number] for number in furniture):
        del page[edge][edge]
        if not page[edge]:
            del page[edge]


def without_furniture(pages: Iterable[Page]) -> list[Page]:
    """The pages without empty lines, page numbers, and running heads and feet."""
    cleaned = [list(filter(None, map(_filled, page))) for page in pages]
    for edge in (0, -1, 0, -1):  # a head and a number may have a line each
        _drop_edge(cleaned, edge)
    return cleaned


def _goes_on(paragraph: Block, following: str, is_new_page: bool) -> bool:
    if ends_sentence(last := paragraph[-1]):
        return False
    is_full = len(last) >= FULL_LINE * max(map(len, [*paragraph[-5:], following]))
    is_column_end = is_full and (is_new_page or len(paragraph) > 2)
    return following[0].islower() or ends_broken(last) or is_column_end


def running_text(pages: Iterable[Page]) -> Iterator[str]:
    """A document's lines, from pages without furniture."""
    paragraph: Block = []
    for page in pages:
        for number, block in enumerate(page):
            if paragraph and not _goes_on(paragraph, block[0], number == 0):
                yield from (LINE_END.join(paragraph), "")
                paragraph = []
            paragraph += block
    yield LINE_END.join(paragraph)
