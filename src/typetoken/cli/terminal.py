"""Printing lines, tables and paragraphs."""

import logging
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from typetoken.core.progress import harmless, log


def show(lines: Iterable[str]) -> None:
    for line in lines:
        print(harmless(line), flush=True)


def log_plainly() -> None:
    """Lets the package's remarks and warnings through, outside a run."""
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)


def aligned(
    rows: Sequence[Sequence[str]], indent: str = "", numbers_from: int = 999
) -> Iterator[str]:
    """Columns of numbers are set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = enumerate(zip(row, widths, strict=True))
        yield (
            indent
            + "   ".join(
                c.ljust(w) if n < numbers_from else c.rjust(w) for n, (c, w) in cells
            ).rstrip()
        )


def wrapped(*paragraphs: str, indent: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(96, indent, indent, break_on_hyphens=False)
    return [line for paragraph in paragraphs for line in wrapper.wrap(paragraph)]
