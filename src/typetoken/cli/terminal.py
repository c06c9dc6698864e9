"""Printing lines, tables and paragraphs."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from typetoken.core.progress import harmless


def show(lines: Iterable[str]) -> None:
    for line in lines:
        print(harmless(line), flush=True)


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (indent + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def wrapped(*paragraphs: str, indent: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(96, indent, indent, break_on_hyphens=False)
    return [line for paragraph in paragraphs for line in wrapper.wrap(paragraph)]
