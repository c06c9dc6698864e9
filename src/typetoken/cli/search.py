"""The commands that search the corpus, and need no model."""

import math
import os
import re
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from typetoken.cli.arguments import LINES, LINES_PER_GROUP
from typetoken.cli.terminal import show, wrapped
from typetoken.config.base import Condition, Range
from typetoken.core.errors import InputError
from typetoken.core.progress import harmless, say
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.groups import MIN_AUTHORS
from typetoken.explore.text.concordance import Line, concordance_lines, concordance_table
from typetoken.explore.text.contexts import short_label, whole_words
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Search
from typetoken.files.atomic import atomic, fresh_file, move
from typetoken.files.spreadsheets import write_tsv

if TYPE_CHECKING:
    import pandas as pd

    from typetoken.explore.text.frequency import Frequencies

ENDINGS = (".pdf", ".png", ".tsv", "-documents.tsv", "-forms.tsv")
HEADS = ("documents", "with it", "count", "per million", "95 % interval")


def conditions_in(filters: Sequence[str]) -> dict[str, Condition]:
    """As a config's `where`. Several values of one field are alternatives."""
    where: dict[str, list[Range | bool | float | str]] = {}
    for text in filters:
        field, _, values = (part.strip() for part in text.partition("="))
        if not field or not values:
            raise InputError(f"--where {text}: write a field and a value, like year=1770-1799.")
        for value in map(str.strip, values.split("|")):
            span = re.fullmatch(r"(\d{3,4})?[-–](\d{3,4})?", value)
            low, high = (int(span[end]) if span and span[end] else None for end in (1, 2))
            if low and high and low > high:
                raise InputError(f"--where {text}: the span ends before it begins.")
            # The text too, since an id may look like a span.
            where.setdefault(field, []).append(value)
            if low or high:
                where[field].append(Range(min=low, max=high))
    return dict(where)


def open_search(options: Namespace, texts: Sequence[str], by: str) -> tuple[Search, list[Query]]:
    """Moves into the study's folder."""
    where = conditions_in(options.where)
    os.chdir(options.directory)
    search = Search(Prepared.read(), where, by, options.width)
    return search, [Query(text, search.terms, options.as_written) for text in texts]


def not_found(text: str, options: Namespace) -> str:
    searched = "the documents that meet --where" if options.where else "the corpus"
    advice = "" if "*" in text else f" To find it in any case and with any ending, try '{text}*'."
    return f"'{text}' does not occur in {searched}.{advice}"


def concordance(options: Namespace) -> None:
    table = options.export and fresh_file(options.export, ".tsv")
    by = options.by or ("year" if options.width else "")
    search, (query,) = open_search(options, [options.word], by)
    count = None if options.all else options.count or (LINES_PER_GROUP if by else LINES)
    if not (groups := concordance_lines(search, query, count, forms := FoundForms(query))):
        raise InputError(not_found(options.word, options))
    show([query.heading] if query.heading != query.text else [])
    for group in groups:
        lines = group.sorted_by(options.sort)
        name = f"{group.name or f'No {by}'}: " if by else ""
        drawn = f"; {len(lines):,} drawn by lot" if len(lines) < group.hits else ""
        show([f"{name}{group.hits:,} occurrence(s) in {group.documents:,} document(s){drawn}"])
        show([*_aligned_lines(lines, shutil.get_terminal_size((120, 0)).columns), ""])
    show(wrapped(*forms.sentences()))
    if table:
        with atomic(table) as draft:
            write_tsv(draft, *concordance_table(search, query))
        show([f"Wrote {table}"])


def _fitted(text: str, cells: int) -> str:
    """As many of its first words as fit."""
    length = cells
    while cell_len(text[:length]) > cells:
        length -= 1
    return whole_words(text, length)


def _aligned_lines(lines: Sequence[Line], columns: int) -> Iterator[str]:
    """By the cells that letters take up, which for Chinese are two each."""
    middle = min(max(cell_len(line.context.form) for line in lines), columns // 3)
    source = columns // 4
    side = max((columns - middle - source - 6) // 2, 10)
    for line in lines:
        left, form = harmless(line.left).rstrip(), harmless(line.context.form)
        left = _fitted(left[::-1], side)[::-1]
        after = _fitted(harmless(line.right).lstrip(), side)
        right = f"{form}{' ' * (middle - cell_len(form))}  {after}"
        yield (
            f"{' ' * (side - cell_len(left))}{left}  {set_cell_size(right, middle + 2 + side)}"
            f" │{set_cell_size(harmless(short_label(line.context.metadata)), source)}"
        ).rstrip()


def frequency(options: Namespace) -> None:
    from typetoken.explore.text.frequency import Frequencies  # pandas is slow to import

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
        show([frequencies.headings[word], *_frequency_table(groups, by)])
        show([*wrapped(*frequencies.forms[word].sentences()), ""])
    show(wrapped(*_notes(frequencies)))
    if frequencies.ungrouped:
        show([f"Left out: {frequencies.ungrouped:,} document(s) without a usable '{by}'."])
    for message in lacking:
        say(f"warning: {message}")
    if name:
        _export_frequencies(frequencies, name)
        show([f"Wrote {name}{', '.join(ENDINGS[:-1])} and {ENDINGS[-1]}"])


def _notes(frequencies: "Frequencies") -> Iterator[str]:
    from typetoken.explore.design import largest_gap

    search = frequencies.search
    if any(_is_of_texts(unit, search.by) for unit in frequencies.by_group["unit"]):
        wider = "period" if search.width else f"{search.by} in general"
        yield (
            f"* This interval speaks of these texts, and not of their {wider}, since fewer than "
            f"{MIN_AUTHORS} of their authors are known. The config's 'author' names their field."
        )
    yield from frequencies.paired
    if gap := largest_gap(search.groups):
        yield f"{gap.sentence} --where can hold the {gap.field} constant."


def _is_of_texts(unit: str, by: str) -> bool:
    return unit == "documents" and by.casefold() != "author"


def _rate(rate: float) -> str:
    return f"{rate:,.1f}" if 0 < rate < 10 else f"{rate:,.0f}"


def _frequency_table(groups: "pd.DataFrame", by: str) -> Iterator[str]:
    rows = [[by, *HEADS, "most in one document"]]
    digits = len(f"{groups['top_count'].max():,}")
    for row in groups.to_dict("records"):
        counts = (f"{row[name]:,}" for name in ("documents", "documents_with", "count"))
        span = "" if math.isnan(row["low"]) else f"{_rate(row['low'])} to {_rate(row['high'])}"
        span += "*" if _is_of_texts(row["unit"], by) else ""
        top = f"{row['top_count']:{digits},} │{row['top_document']}" if row["count"] else ""
        rows.append([row["group"][:30], *counts, _rate(row["per_million"]), span, top])
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    room = shutil.get_terminal_size((120, 0)).columns
    for group, *numbers, top in rows:
        line = "  ".join(["", group.ljust(first), *map(str.rjust, numbers, widths), ""])
        yield f"{line}{top[: max(room - len(line), 8)]}".rstrip()


def _export_frequencies(frequencies: "Frequencies", name: Path) -> None:
    from typetoken.explore.text.frequency_figure import frequency_figure
    from typetoken.report.drawing import draw_and_save
    from typetoken.report.tables import write_frame

    name.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=name.parent, prefix=".") as drafts:  # draw all, then move
        draw_and_save(partial(frequency_figure, frequencies), Path(drafts), name.name)
        write_frame(Path(drafts, f"{name.name}-documents.tsv"), frequencies.by_document)
        write_frame(Path(drafts, f"{name.name}-forms.tsv"), frequencies.by_form)
        for file in Path(drafts).iterdir():
            move(file, name.with_name(file.name))
