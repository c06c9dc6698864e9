"""Count words over time, and draw them. Works as soon as 'check' has read the corpus."""

import math
import os
import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from typetoken.cli.searching import QUERY, not_found, open_search, search_arguments
from typetoken.cli.terminal import show
from typetoken.core.errors import InputError
from typetoken.core.printable import say

if TYPE_CHECKING:
    import pandas as pd

    from typetoken.explore.frequency import Frequencies

ENDINGS = (".pdf", ".png", ".tsv", "-documents.tsv")
HEADS = ("documents", "with it", "count", "per million", "95 % interval")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", type=str.strip, metavar="word", help=QUERY)
    search_arguments(parser, by="year")
    parser.add_argument(
        "--export", type=Path, metavar="NAME",
        help="also write the figure as NAME.pdf and NAME.png, and its numbers as NAME.tsv and "
        "NAME-documents.tsv",
    )  # fmt: skip


def main(options: Namespace) -> None:
    from typetoken.explore.frequency import Frequencies
    from typetoken.files.fresh import fresh_file

    if name := options.export and Path(os.path.abspath(options.export)):
        name = name.with_suffix("") if name.suffix in ENDINGS else name
        for ending in ENDINGS:
            fresh_file(Path(f"{name}{ending}"), ending)
    frequencies = Frequencies(*open_search(options, options.words, options.by or "year"))
    by = frequencies.search.by
    lacking = [not_found(word, options) for word, n in frequencies.hits.items() if not n.any()]
    if len(lacking) == len(frequencies.hits):
        raise InputError(" ".join(lacking))
    for word, groups in frequencies.by_group.groupby("word", sort=False):
        show([word, *_table(groups, by), ""])
    if frequencies.ungrouped:
        show([f"Left out: {frequencies.ungrouped:,} document(s) without a usable '{by}'."])
    for message in lacking:
        say(f"warning: {message}")
    if name:
        _export(frequencies, name)
        show([f"Wrote {name}{', '.join(ENDINGS[:-1])} and {name.name}{ENDINGS[-1]}"])


def _rate(rate: float) -> str:
    return f"{rate:,.1f}" if 0 < rate < 10 else f"{rate:,.0f}"


def _table(groups: "pd.DataFrame", by: str) -> Iterator[str]:
    rows = [[by, *HEADS, "most in one document"]]
    digits = len(f"{groups['top_count'].max():,}")
    for row in groups.to_dict("records"):
        counts = (f"{row[name]:,}" for name in ("documents", "documents_with", "count"))
        span = "" if math.isnan(row["low"]) else f"{_rate(row['low'])} to {_rate(row['high'])}"
        top = f"{row['top_count']:{digits},} │{row['top_document']}" if row["count"] else ""
        rows.append([row["group"][:30], *counts, _rate(row["per_million"]), span, top])
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    room = shutil.get_terminal_size((120, 0)).columns
    for group, *numbers, top in rows:
        line = "  ".join(["", group.ljust(first), *map(str.rjust, numbers, widths), ""])
        yield f"{line}{top[: max(room - len(line), 8)]}".rstrip()


def _export(frequencies: "Frequencies", name: Path) -> None:
    from typetoken.explore.frequency_figure import frequency
    from typetoken.files.atomic import move
    from typetoken.report.section import save_figure, write_frame

    name.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=name.parent, prefix=".") as drafts:  # draw all, then move
        documents = save_figure(partial(frequency, frequencies), Path(drafts), name.name)
        write_frame(Path(drafts, f"{name.name}.tsv"), frequencies.by_group)
        write_frame(Path(drafts, f"{name.name}-documents.tsv"), documents)
        for file in Path(drafts).iterdir():
            move(file, name.with_name(file.name))
