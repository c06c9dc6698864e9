"""Relation pairs from open tables: MorphyNet, Wiktionary's nouns, and analogy questions."""

import csv
from collections.abc import Iterator

from typetoken.core.errors import InputError
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.morphology import INFLECTIONS, derivation, inflections
from typetoken.evaluation.testsets.recipe import Ingredients
from typetoken.files.inputs import InputFile
from typetoken.files.tables import read_rows
from typetoken.files.text import read_lines


def morphynet(given: Ingredients) -> list[Item]:
    items = []
    for line, cells in read_rows(given.source):
        if len(cells) != 6:
            raise InputError(
                f"{given.source}, line {line}: expected MorphyNet's 6 columns (base, word, two "
                f"parts of speech, affix, kind), but found {len(cells)}."
            )
        base, word, _, tag, affix, position = cells
        kind = {"N": "noun", "J": "adjective"}.get(tag, "")
        if position == "suffix" and (item := derivation(base, word, kind, affix)):
            items.append(item)
    return items


def nouns(given: Ingredients) -> list[Item]:
    table = csv.DictReader(read_lines(given.source), restval="")
    if not {"lemma", "pos", "dativ plural"} <= set(table.fieldnames or ()):
        raise InputError(f"{given.source}, line 1: not the header of german-nouns' nouns.csv.")
    items: list[Item] = []
    for row in table:
        if row["pos"] == "Substantiv":  # not names, nor suffixes
            forms = {
                name: row.get(name.lower()) or row.get(f"{name.lower()} 1") or ""
                for name in INFLECTIONS["noun"]
            }
            items += inflections(row["lemma"], "noun", forms)
    return items


def analogy_pairs(file: InputFile) -> Iterator[Item]:
    """Pairs that share a question form one relation, which is named after its first pair."""
    group: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for line, cells in read_rows(file)[1:]:
        if len(cells) != 4:
            raise InputError(f"{file}, line {line}: an analogy has 4 words, not {len(cells)}.")
        first, second = (cells[0], cells[1]), (cells[2], cells[3])
        joined, other = group.setdefault(first, [first]), group.setdefault(second, [second])
        if joined is not other:
            joined += other
            group.update(dict.fromkeys(other, joined))
    for pair, relation in group.items():
        yield Item(pair, "like {} → {}".format(*relation[0]))


def nouns_and_analogies(given: Ingredients) -> list[Item]:
    analogies = [file for role, file in given.files.items() if role.startswith("analogies")]
    return nouns(given) + [item for file in analogies for item in analogy_pairs(file)]
