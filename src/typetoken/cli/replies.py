"""Each kind of reply as the terminal shows it. A function has the name of its question."""

import itertools
import math
import shutil
from collections.abc import Iterator, Sequence
from shlex import quote
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from typetoken.cli.terminal import aligned, wrapped
from typetoken.config import questions
from typetoken.core.errors import amount
from typetoken.core.progress import harmless, say
from typetoken.explore.text.contexts import short_label, varied, whole_words
from typetoken.report.tables import rate, shown

if TYPE_CHECKING:
    import pandas as pd

    from typetoken.explore.questions.concordance import Lines
    from typetoken.explore.questions.frequency import Rates
    from typetoken.explore.questions.passages import BestPassages
    from typetoken.explore.questions.reply import Reply
    from typetoken.explore.questions.senses import Divided
    from typetoken.explore.text.concordance import Line

HEADS = ("documents", "with it", "count", "per million", "95 % interval")
TYPICAL, DOUBTFUL = 3, 5  # sentences
_SIGNS = {"gained": "+", "lost": "-"}


def _columns() -> int:
    return shutil.get_terminal_size((120, 0)).columns


def _side_by_side(columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """As many in a row as fit."""
    step = max((_columns() + 3) // (max(len(cell) for c in columns for cell in c) + 3), 1)
    for first in range(0, len(columns), step):
        yield from aligned(
            list(itertools.zip_longest(*columns[first : first + step], fillvalue=""))
        )
        yield ""


def _framed(reply: "Reply", body: Sequence[str], *more: str) -> list[str]:
    """The answer comes before the table, and what limits it after."""
    opening = [*wrapped(reply.title, *reply.said), ""]
    return [*opening, *body, *wrapped(reply.size, *reply.notes, *reply.caveats, *more)]


def _quoted(rows: "pd.DataFrame", prefix: str = "") -> Iterator[str]:
    for row in rows.to_dict("records"):
        yield f"  {prefix.format(**row)}{row['sentence']}"
        yield f"      {row['source']}"


def concordance(reply: "Lines", question: questions.Concordance) -> Iterator[str]:
    yield from [reply.heading] if reply.heading != " ".join(question.word.split()) else []
    for group in reply.groups:
        lines = group.sorted_by(question.sort)
        name = f"{group.name or f'No {reply.by}'}: " if reply.by else ""
        drawn = f"; {len(lines):,} drawn by lot" if len(lines) < group.hits else ""
        hits, documents = amount(group.hits, "occurrence"), amount(group.documents, "document")
        yield f"{name}{hits} in {documents}{drawn}"
        yield from (*_aligned_lines(lines, _columns()), "")
    yield from wrapped(*reply.notes)


def _fitted(text: str, cells: int) -> str:
    """As many of its first words as fit."""
    length = cells
    while cell_len(text[:length]) > cells:
        length -= 1
    return whole_words(text, length)


def _aligned_lines(lines: Sequence["Line"], columns: int) -> Iterator[str]:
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


def _frequency_table(groups: "pd.DataFrame", by: str) -> Iterator[str]:
    from typetoken.explore.questions.frequency import is_of_texts

    rows = [[by, *HEADS, "most in one document"]]
    digits = len(f"{groups['top_count'].max():,}")
    for row in groups.to_dict("records"):
        counts = (f"{row[name]:,}" for name in ("documents", "documents_with", "count"))
        span = "" if math.isnan(row["low"]) else f"{rate(row['low'])} to {rate(row['high'])}"
        span += "*" if is_of_texts(row["unit"], by) else ""
        top = f"{row['top_count']:{digits},} │{row['top_document']}" if row["count"] else ""
        rows.append([row["group"][:30], *counts, rate(row["per_million"]), span, top])
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    room = _columns()
    for group, *numbers, top in rows:
        line = "  ".join(["", group.ljust(first), *map(str.rjust, numbers, widths), ""])
        yield f"{line}{top[: max(room - len(line), 8)]}".rstrip()


def frequency(reply: "Rates", question: questions.Frequency) -> Iterator[str]:
    counted = reply.counted
    for word, groups in reply.table.groupby("word", sort=False):
        yield from (word if question.field else counted.headings[word],)
        yield from _frequency_table(groups, counted.search.by)
        yield from ("",) if question.field else (*wrapped(*counted.forms[word].sentences()), "")
    if question.field:
        rows = [["per million", *counted.members, "count"]]
        for word, part in reply.further["members"].groupby("word", sort=False):
            rows.append([word, *map(rate, part["per_million"]), f"{part['count'].sum():,}"])
        yield from (*aligned(rows, "  ", numbers_from=1), "")
    yield from wrapped(*reply.said, *reply.caveats)
    for message in reply.lacking:
        say(f"warning: {message}")


def collocates(reply: "Reply", question: questions.Collocates) -> list[str]:
    columns = []
    for group, rows in reply.table.groupby("group", sort=False):
        digits = max(len(f"{rows['count'].max():,}"), len("count"))
        cells = [
            f"{r['log_dice']:8.1f} {r['count']:{digits},} {_SIGNS.get(r.get('differs'), ' ')} "
            f"{r['collocate']}"
            for r in rows.to_dict("records")
        ]
        name = f"{group or 'All'}: {rows['occurrences'].iloc[0]:,} times"
        columns.append([name, f"log-Dice {'count':>{digits}}", *cells])
    hint = f"For a pair's sentences: typetoken concordance {quote(question.word)} --near WORD"
    return _framed(reply, list(_side_by_side(columns)) if columns else [], hint)


def keywords(reply: "Reply", question: questions.Keywords) -> list[str]:
    body: list[str] = []
    for group, rows in reply.table.groupby("group", sort=False):
        cells = [[group, "count", "per million", "ratio", "spread", "q"]]
        for r in rows.to_dict("records"):
            numbers = f"{r['count']:,}", rate(r["per_million"]), rate(r["ratio"])
            spread = f"{r['units_with']:,} of {r['units']:,}"
            cells.append([f"  {r['word']}", *numbers, spread, shown(r["q"], "q")])
        body += [*aligned(cells, numbers_from=1), ""]
    return _framed(reply, body, "For a word's sentences: typetoken concordance WORD --by FIELD")


def _neighbour(row: Any) -> str:
    share = "" if math.isnan(row.share) else f" {row.share:4.0%}"
    return f"{row.cosine:.2f}{share} {row.neighbour}" if row.neighbour else "no vector"


def neighbours(reply: "Reply", question: questions.Neighbours) -> Iterator[str]:
    columns, by_group = [], reply.table["group"].nunique() > 1
    for (model, group), rows in reply.table.groupby(["model", "group"], sort=False):
        chance = [f"{c:.2f} (chance)" for c in rows["chance"].dropna()[:1]]
        name = f"{model}, {group}" if by_group else model
        columns.append([name, *map(_neighbour, rows.itertuples()), *chance])
    yield from _side_by_side(columns)
    yield from wrapped(
        f"{reply.size} Chance is what one word in twenty reaches.", *reply.notes, *reply.caveats
    )


def passages(reply: "BestPassages", question: questions.Passages) -> list[str]:
    body = []
    for group, rows in reply.table.groupby("group", sort=False):
        body += [f"{group}:"] if group else []
        for row in rows.itertuples():
            body += [f"{row.score:.1f}  {row.source}", *wrapped(row.passage, indent="  ")]
            body += [f"  Found by: {', '.join(row.markers.split())}", ""]
    return _framed(reply, body)


def _share(row: Any) -> str:
    span = "" if math.isnan(row.low) else f", 95 % interval {row.low:.0%} to {row.high:.0%}"
    share = "none" if math.isnan(row.share) else f"{row.share:.0%}"
    return f"{share} ({row.occurrences} occurrences{span})"


def senses(reply: "Divided", question: questions.Senses) -> list[str]:
    body, usages = [], reply.further["usages"]
    if len(doubtful := usages[usages["doubtful"]]):
        body += ["Most in doubt:", *_quoted(doubtful[:DOUBTFUL], "{sense}? "), ""]
    for sense in reply.senses:
        rows = reply.table[reply.table["sense"].astype(str) == sense.label]
        name, words = f"Sense {sense.label}:", ", ".join(rows["markers"].iloc[0].split())
        if len(rows) == 1:
            body.append(f"{name} {_share(next(rows.itertuples()))}")
        else:
            body += [name, *aligned([[r.group, _share(r)] for r in rows.itertuples()], "  ")]
        body += [f"  Typical words: {words}"] if words else []
        for context in varied(sense.contexts, TYPICAL):
            body += [f"  {context}", f"      {context.source}"]
        body.append("")
    apart = [f"Silhouette: {width:.2f}"] if (width := reply.senses[0].silhouette) else []
    hint = (
        "--name 1=NAME names a sense. To teach senses, --export the usages, fill in some of the "
        "column 'label', and give that table as --labels."
    )
    return _framed(reply, body, *apart, *[hint] * reply.labels.empty)


def compare(reply: "Reply", question: questions.Compare) -> list[str]:
    names = ["score", "chance", "p", "q", "sampled"]
    rows = [[r["word"], *(shown(r[n], n) for n in names)] for r in reply.table.to_dict("records")]
    body = [*aligned([["", *names], *rows], numbers_from=1), ""]
    for word, quotes in reply.further["sentences"].groupby("word", sort=False):
        body += [f"{word}, where the groups are least alike:", *_quoted(quotes, "{group}: "), ""]
    return _framed(reply, body)
