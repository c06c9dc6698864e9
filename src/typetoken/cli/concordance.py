"""Show a word in the middle of its contexts. Works as soon as 'check' has read the corpus."""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from typetoken.cli.searching import QUERY, not_found, open_search, positive, search_arguments
from typetoken.cli.terminal import show
from typetoken.core.errors import InputError
from typetoken.core.printable import harmless

if TYPE_CHECKING:
    from typetoken.explore.concordance import Line

LINES, LINES_PER_GROUP = 25, 5


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("word", type=str.strip, help=QUERY)
    search_arguments(parser, by=None)
    parser.add_argument(
        "-n", "--count", type=positive,
        help=f"lines to draw by lot (default: {LINES}, or {LINES_PER_GROUP} of each group)",
    )  # fmt: skip
    parser.add_argument("--all", action="store_true", help="show every line")
    parser.add_argument(
        "--sort", choices=("year", "left", "word", "right"), default="year", help="default: year"
    )
    parser.add_argument(
        "--export", type=Path, metavar="FILE.tsv",
        help="also write every line, with its sentence and metadata, to this table",
    )  # fmt: skip


def main(options: Namespace) -> None:
    from typetoken.explore.concordance import concordance, concordance_table
    from typetoken.files.atomic import atomic
    from typetoken.files.export import write_tsv
    from typetoken.files.fresh import fresh_file

    table = options.export and fresh_file(options.export, ".tsv")
    by = options.by or ("year" if options.width else "")
    search, (query,) = open_search(options, [options.word], by)
    count = None if options.all else options.count or (LINES_PER_GROUP if by else LINES)
    if not (groups := concordance(search, query, count)):
        raise InputError(not_found(options.word, options))
    for group in groups:
        lines = group.sorted_by(options.sort)
        name = f"{group.name or f'No {by}'}: " if by else ""
        drawn = f"; {len(lines):,} drawn by lot" if len(lines) < group.hits else ""
        show([f"{name}{group.hits:,} occurrence(s) in {group.documents:,} document(s){drawn}"])
        show([*aligned(lines, shutil.get_terminal_size((120, 0)).columns), ""])
    if table:
        with atomic(table) as draft:
            write_tsv(draft, *concordance_table(search, query))
        show([f"Wrote {table}"])


def aligned(lines: Sequence["Line"], columns: int) -> Iterator[str]:
    """By the cells that letters take up, which for Chinese are two each."""
    from rich.cells import cell_len, set_cell_size

    from typetoken.explore.sentences import short_label

    middle = min(max(cell_len(line.context.form) for line in lines), columns // 3)
    source = columns // 4
    side = max((columns - middle - source - 6) // 2, 10)
    for line in lines:
        left, form = harmless(line.left).rstrip(), harmless(line.context.form)
        while cell_len(left := left[-side:]) > side:
            left = left[1:]
        right = f"{form}{' ' * (middle - cell_len(form))}  {harmless(line.right).lstrip()}"
        yield (
            f"{' ' * (side - cell_len(left))}{left}  {set_cell_size(right, middle + 2 + side)}"
            f" │{set_cell_size(harmless(short_label(line.context.metadata)), source)}"
        ).rstrip()
