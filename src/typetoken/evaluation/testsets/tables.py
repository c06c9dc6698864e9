"""Test sets and word lists from tables, the user's own and published ones."""

import re
from collections.abc import Sequence
from statistics import fmean

from typetoken.core.errors import InputError
from typetoken.evaluation.tasks.table import TASKS
from typetoken.evaluation.tasks.task import Item, Task
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import NUMBER, parse_number
from typetoken.files.tables import MAX_TITLE_ROWS, Row, read_rows
from typetoken.files.text import read_lines
from typetoken.files.workbooks import SHEETS

_WORD_CLASS = re.compile(r"(?<=.)(?:-[nvjar]|_(?:nn|vb|jj|noun|verb|adj|adv|[nvjar]))$", re.I)
_MEAN_TOLERANCE = 0.05  # of the scale; publishers leave outlying ratings out of their mean


def rated_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns of two words and their score in wide rows without a header, if they are plain.

    The score is the one number after the words, or the mean beside the single ratings.
    """
    if (width := min(map(len, rows), default=0)) <= 3:
        return []
    # By most rows, so that a slip is named with its own line.
    shares = [fmean(bool(NUMBER.fullmatch(row[n])) for row in rows) for n in range(width)]
    numeric = [n for n, share in enumerate(shares) if share > 0.5]
    words = [n for n in range(width) if n not in numeric][:2]
    if words not in ([0, 1], [1, 2]):  # rows may be numbered
        return []
    scores = [n for n in numeric if n > words[1]]
    if len(scores) > 1:
        numbers = [[parse_number(c) for c in r[scores[0] :] if NUMBER.fullmatch(c)] for r in rows]
        numbers = [row for row in numbers if len(row) > 1]
        even = all(len(row) == width for row in rows)
        ends = [0, -1] if even else [0]
        misses = {scores[end]: _distance_from_mean(numbers, end) for end in ends}
        best = min(misses, key=misses.__getitem__)
        scores = [best] if misses[best] <= _MEAN_TOLERANCE else []
    return [*words, *scores] if scores else []


def _distance_from_mean(rows: list[list[float]], column: int) -> float:
    scale = max(map(max, rows)) - min(map(min, rows))
    if not scale or max(map(len, rows)) < 3:  # two numbers may be one with a decimal comma
        return 1
    others = slice(1, None) if column == 0 else slice(-1)
    return fmean(abs(row[column] - fmean(row[others])) for row in rows) / scale


def without_word_classes(items: list[Item]) -> list[Item]:
    """`mug-n` is `mug`, if every word has such a tag."""
    if not all(_WORD_CLASS.search(word) for item in items for word in item.words):
        return items
    return [item.mapped(lambda word: _WORD_CLASS.sub("", word)) for item in items]


def read_items(file: InputFile, name: str) -> list[Item]:
    task = TASKS[name]

    def has_header(first_rows: Sequence[list[str]]) -> bool:
        return bool(_find_header(file, [Row(*row) for row in enumerate(first_rows, 1)], task)[0])

    rows = read_rows(file, has_header=has_header)
    # word2vec's question files head each section with a colon.
    rows = [row for row in rows if not (row.cells[0][:1] == ":" and len(row.cells) < 3)]
    header, columns = _find_header(file, rows, task)
    if header is None:
        while rows and _is_title(rows[0].cells):
            rows = rows[1:]
        if task.rated and (indexes := rated_columns([row.cells for row in rows])):
            rows = [Row(line, [cells[index] for index in indexes]) for line, cells in rows]
    else:
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if not rows:
        raise InputError(f"{file} has no items. Give rows of: {' '.join(task.columns)}.")
    items = []
    for row in rows:
        try:
            items.append(_item(_pick(row.cells, task, header, columns), task))
        except InputError as error:
            hint = f" If this is the header, name its columns: {' '.join(task.columns)}."
            ending = hint if header is None and row is rows[0] else ""
            raise InputError(f"{file}, line {row.line}: {error}{ending}") from None
    return without_word_classes(items)


def _is_title(cells: Sequence[str]) -> bool:
    if len(cells) == 2 and not any(" " in cell or cell.endswith(":") for cell in cells):
        return False  # more likely an item that lacks a cell
    return len(cells) < 3


def _find_header(file: InputFile, rows: Sequence[Row], task: Task) -> tuple[Row | None, list[int]]:
    """The row that names the columns, and the indexes of those that the task needs."""
    for row in rows[:MAX_TITLE_ROWS]:
        names = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row.cells]
        matches = [
            [index for index, name in enumerate(names) if re.fullmatch(pattern, name)]
            for pattern in task.columns.values()
        ]
        if task.open_ended and matches[0] and matches[1]:
            rest = list(range(max(matches[0][0], matches[1][0]) + 1, len(names)))
            return row, [matches[0][0], matches[1][0], *(matches[2] or rest)]
        if task.open_ended and matches[1] and matches[2]:
            first = next(iter(task.columns))
            raise InputError(f"{file}, line {row.line}: the header has no '{first}'. Add it.")
        if all(matches):
            return row, [indexes[0] for indexes in matches]
        two_of_three = len(names) == len(matches) == 3 and sum(map(bool, matches)) == 2
        if two_of_three and not NUMBER.fullmatch(row.cells[2]):
            other = ({0, 1, 2} - {indexes[0] for indexes in matches if indexes}).pop()
            return row, [indexes[0] if indexes else other for indexes in matches]
    return None, []


def _pick(cells: list[str], task: Task, header: Row | None, columns: list[int]) -> list[str]:
    width = len(header.cells) if header else len(task.columns)
    picked = [cells[c] if c < len(cells) else "" for c in columns or range(width)]
    if task.open_ended:
        return picked + cells[width:]
    if len(cells) > width:
        raise InputError(
            f"there are {len(cells)} cells instead of {width}. "
            "With decimal commas, separate the cells by tabs or semicolons. "
            "Further columns need a header."
        )
    return picked


def _item(cells: list[str], task: Task) -> Item:
    names = list(task.columns)
    if task.open_ended:
        cells = cells[:2] + [cell for cell in cells[2:] if cell]
    for name, cell in zip(names, [*cells, "", ""], strict=False):
        if not cell:
            raise InputError(f"the {name} is missing. Each row needs: {' '.join(names)}.")
    return task.item(cells)


def read_word_list(file: InputFile) -> list[str]:
    """One word or phrase a line, or in a sheet's first column."""
    if file.suffix in SHEETS:
        entries = [row.cells[0] for row in read_rows(file)]
    else:
        entries = [line.strip().rstrip(";,\t").strip('"') for line in read_lines(file)]
    return [entry for entry in entries if entry]
