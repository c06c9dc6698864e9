"""OpenThesaurus's text export: a synonym set a line."""

import re
import unicodedata

from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets import choice
from typetoken.evaluation.testsets.recipe import Ingredients
from typetoken.files.text import read_lines

_BRACKETS = re.compile(r"\([^()]*\)")


def openthesaurus_entries(given: Ingredients) -> list[set[str]]:
    """Single words only, without labels such as (ugs.)."""
    synsets = []
    for line in read_lines(given.source):
        if line.startswith("#"):
            continue
        line = _BRACKETS.sub("", _BRACKETS.sub("", unicodedata.normalize("NFC", line)))
        words = {term for term in map(str.strip, line.split(";")) if term.isalpha()}
        if len(words) > 1:
            synsets.append(words)
    return synsets


def openthesaurus_questions(given: Ingredients) -> list[Item]:
    return choice.from_entries(
        openthesaurus_entries(given), given.counts, choice.frequency_distance(given.counts)
    )
