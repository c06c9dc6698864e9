"""Published pair ratings and TOEFL's questions, each in its own format."""

import re

from typetoken.core.errors import InputError, located_at
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.recipe import Ingredients
from typetoken.evaluation.testsets.tables import read_items
from typetoken.files.spreadsheets import parse_number
from typetoken.files.tables import read_rows
from typetoken.files.text import read_lines

# Schm280 is published in lower case. All its words are nouns or names but these (model-labelled).
_SCHM_SPELLINGS = {"fbi": "FBI", "opec": "OPEC", "spring": "Sprung"} | {
    word: word
    for word in (
        "amerikanisch", "dumm", "ficken", "flüssig", "fünf", "heilig", "japanisch", "schlau",
        "trinken", "vorhergehend", "vorhergend",
    )
}  # fmt: skip


def table(given: Ingredients) -> list[Item]:
    return read_items(given.source, given.task)


def men(given: Ingredients) -> list[Item]:
    rows = read_rows(given.source)
    if not rows or not {"g1", "g2", "score"} <= set(rows[0].cells):
        return table(given)
    columns = [rows[0].cells.index(name) for name in ("g1", "g2", "score")]
    items = []
    for line, cells in rows[1:]:
        first, second, score = (cells[c] if c < len(cells) else "" for c in columns)
        with located_at(f"{given.source}, line {line}"):
            items.append(Item((first, second), parse_number(score)))
    return items


def schm280(given: Ingredients) -> list[Item]:
    lines = _entries(given)
    if lines and re.fullmatch(r"\w+-\w+\t\S+", lines[0][1]):
        items = []
        for number, line in lines:
            with located_at(f"{given.source}, line {number}"):
                if not (match := re.fullmatch(r"(\w+)-(\S+)\s+(\S+)", line)):
                    raise InputError("expected word-word, tab, score.")
                items.append(Item((match[1], match[2]), parse_number(match[3])))
    else:
        items = table(given)
    return [item.mapped(_recased) for item in items]


def toefl(given: Ingredients) -> list[Item]:
    items = []
    for number, line in _entries(given):
        if len(words := line.split()) != 5:
            raise InputError(
                f"{given.source}, line {number}: expected a cue, its answer and 3 distractors, "
                f"but found {len(words)} words."
            )
        items.append(Item(tuple(words)))
    return items


def _entries(given: Ingredients) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(given.source)), 1)
    return [(number, line) for number, line in lines if line and not line.startswith(":")]


def _recased(word: str) -> str:
    return _SCHM_SPELLINGS.get(word, word.capitalize()) if word.islower() else word
