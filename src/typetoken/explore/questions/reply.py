"""What every question gives: a table, its answer in words, and perhaps a figure."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from typetoken.config.questions import Question, alternatives_in
from typetoken.core.errors import InputError, amount, listing
from typetoken.corpus.selections.groups import TEXT, Groups
from typetoken.explore.design import caveats, held_constant, is_testable, scope
from typetoken.explore.significance import CHANCE
from typetoken.explore.text.search import Search

if TYPE_CHECKING:
    from collections.abc import Callable

    from matplotlib.figure import Figure

NO_TEST = "These groups allow no test."


@dataclass(kw_only=True)
class Reply:
    title: str
    size: str  # of the sample, in a sentence
    table: pd.DataFrame  # as it is shown and drawn
    said: list[str] = field(default_factory=list)  # the answer
    notes: list[str] = field(default_factory=list)  # how it was made, and how to read it
    caveats: list[str] = field(default_factory=list)  # which belong wherever the answer stands
    further: dict[str, pd.DataFrame] = field(default_factory=dict)
    whole: pd.DataFrame | None = None  # if the table has only its first rows
    draw: "Callable[[], Figure] | None" = None  # it imports matplotlib, which is slow


def spaced(term: str) -> str:
    return term.replace("_", " ")


def not_found(text: str, question: Question) -> str:
    is_part = question.where or getattr(question, "group", None)
    searched = "the chosen documents" if is_part else "the corpus"
    advice = "" if "*" in text else f" To find it in any case and with any ending, try '{text}*'."
    return f"'{text}' does not occur in {searched}.{advice}"


def titled(subject: str, question: Question, search: Search | None = None) -> str:
    """The user's title, or else one that names the groups' field and the conditions."""
    each = question.where.items()
    conditions = [f"{name}: {' or '.join(alternatives_in(value))}" for name, value in each]
    by = f", by {search.by}" if search and search.by else ""
    return question.title or subject + by + f" ({'; '.join(conditions)})" * bool(conditions)


def extent(search: Search, words: int) -> str:
    """Such as '1,200 words of 3 documents'."""
    documents = int(np.count_nonzero(search.group_of >= 0))
    return f"{words:,} words of {amount(documents, 'document')}"


def compared_groups(search: Search) -> Groups:
    if len(search.names) < 2:
        cause = f"'{search.by}' gives only one group" if search.by else "No groups are named"
        raise InputError(f"{cause}, so there is nothing to compare. Name a field with --by.")
    return search.design


def how_tested(design: Groups) -> list[str]:
    """What the test shuffles, if there is one."""
    if len(design.names) < 2 or not is_testable(design, CHANCE):
        return []
    inside = f" within {held}" if (held := held_constant(design)) else ""
    if held and TEXT in design.within:
        return [f"Chance is what exchanging the groups{inside} gives."]
    sizes = listing([f"{count:,}" for count in design.sizes(design.units)])
    return [
        f"Chance is what shuffling the {design.unit} ({sizes}) between the groups{inside} gives."
    ]


def design_caveats(design: Groups) -> list[str]:
    """Those of `change`, with options in place of the config's keys."""
    each = caveats(design, CHANCE) if len(design.names) > 1 else scope(design)
    as_advice = (re.sub(r"(?:write|set) '(within|unit):", r"add '\1:", text) for text in each)
    return [re.sub(r"'(within|unit): ([^']+)'", r"--\1 \2", text) for text in as_advice]
