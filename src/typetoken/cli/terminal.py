"""What the commands that look up a word share."""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from typetoken.core.progress import harmless

if TYPE_CHECKING:
    from typetoken.explore.results import Results
    from typetoken.explore.text.contexts import Context


def word_arguments(parser: ArgumentParser, counted: str) -> None:
    parser.add_argument("word", type=str.strip)
    parser.add_argument("-n", "--count", type=int, help=f"how many {counted}")


def results_of(options: Namespace) -> "Results":
    from typetoken.explore.results import Results

    return Results(options.directory)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        print(harmless(line), flush=True)


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (indent + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, 96, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def quoted(contexts: Iterable["Context"], indent: str = "") -> Iterator[str]:
    for context in contexts:
        yield f"{indent}{context}"
        yield f"{indent}    {context.source}"
