"""Show a word in the middle of its contexts. Works as soon as 'check' has read the corpus."""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from typetoken.cli.searching import QUERY, not_found, positive, search_arguments, searcher
from typetoken.cli.terminal import show
from typetoken.core.errors import InputError
from typetoken.core.printable import harmless

if TYPE_CHECKING:
    from typetoken.explore.concordance import Line

LINES, LINES_PER_GROUP = 25, 5
COLUMNS = ("left", "match", "right", "sentence")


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
    from typetoken.corpus.normalise import Normaliser
    from typetoken.corpus.selections.fields import width_for
    from typetoken.explore.concordance import ORDERS, every_line, sample
    from typetoken.explore.periods import Group, group_of, no_such_field
    from typetoken.explore.search import documents_in
    from typetoken.files.fresh import fresh_file

    table = options.export and fresh_file(options.export, ".tsv")
    corpus, blocks = searcher(options, [options.word])
    normalise, by = Normaliser(corpus.text), options.by or ("year" if options.width else "")
    documents = documents_in(blocks(searching=False)) if by or table else []
    fields = list(dict.fromkeys(field for metadata in documents for field in metadata))
    width = options.width or width_for(documents, by)
    if by and not any(group_of(metadata, by, width) for metadata in documents):
        raise no_such_field(by, width, set(fields))
    count = None if options.all else options.count or (LINES_PER_GROUP if by else LINES)
    found = sample(blocks(), count, lambda own: group_of(own, by, width), normalise, corpus.seed)
    if not found:
        raise InputError(not_found(options.word, options))
    for group in sorted(found, key=lambda group: (not group, group or Group(0, ""))):
        hits, lines = found[group].hits, sorted(found[group].lines, key=ORDERS[options.sort])
        name = "" if not by else f"{group.name}: " if group else f"No {by}: "
        drawn = f"; {len(lines):,} drawn by lot" if len(lines) < hits.total() else ""
        show([f"{name}{hits.total():,} occurrence(s) in {len(hits):,} document(s){drawn}"])
        show([*aligned(lines, shutil.get_terminal_size((120, 0)).columns), ""])
    if table:
        _export(table, every_line(blocks(), normalise), fields)
        show([f"Wrote {table}"])


def _export(table: Path, lines: Iterable["Line"], fields: Sequence[str]) -> None:
    from typetoken.files.atomic import atomic
    from typetoken.files.export import write_tsv

    rows = (
        [line.left, own.form, line.right, own.sentence, *map(own.metadata.get, fields)]
        for line in lines
        for own in [line.context]
    )
    names = [f"document_{field}" if field in COLUMNS else field for field in fields]
    with atomic(table) as draft:
        write_tsv(draft, [*COLUMNS, *names], rows)


def aligned(lines: Sequence["Line"], columns: int) -> Iterator[str]:
    """By the cells that letters take up, which for Chinese are two each."""
    from rich.cells import cell_len, set_cell_size

    from typetoken.explore.labels import short_label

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
