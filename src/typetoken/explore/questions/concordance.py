"""A word in the middle of its contexts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from typetoken.config.questions import Concordance
from typetoken.core.errors import InputError, amount, suggestion
from typetoken.corpus.terms.forms import NAMED, Forms
from typetoken.explore.questions.reply import Reply, not_found, titled
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.concordance import (
    GroupLines,
    Only,
    concordance_lines,
    concordance_table,
)
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.search import Search

LINES, LINES_PER_GROUP = 25, 5


@dataclass(kw_only=True)
class Lines(Reply):
    heading: str
    by: str
    forms: Forms
    searched: int  # groups
    groups: list[GroupLines]
    every_row: Callable[[], tuple[list[str], Iterator[list[Any]]]]  # too many to hold at once


def concordance(question: Concordance, study: StudyFiles) -> Lines:
    search, near = Search(study.index, question), None
    query = search.query(question.word, question.as_written)
    if question.group:
        search.keep_only(question.group)
    if question.near and (near := search.lexicon.number(search.lexicon(question.near))) is None:
        raise InputError(f"'{question.near}' is no word of the corpus. --near takes one word.")
    only = Only(question.form, near, question.window)
    usual = LINES_PER_GROUP if search.by and not question.group else LINES
    count = None if question.all else question.count or usual
    if not (groups := concordance_lines(search, query, count, forms := FoundForms(query), only)):
        if (counted := dict(forms.forms.counted)) and question.form not in (None, *counted):
            advice = suggestion(question.form or "", list(counted)[:NAMED])
            raise InputError(f"'{question.word}' does not occur as '{question.form}'. {advice}")
        if counted:
            raise InputError(f"'{question.near}' does not stand so near to '{question.word}'.")
        raise InputError(not_found(question.word, question))
    rows = [
        (group.name or "", str(line.context), line.context.source)
        for group in groups
        for line in group.sorted_by(question.sort)
    ]
    hits, documents = sum(g.hits for g in groups), sum(g.documents for g in groups)
    heading = query.heading + f" in the form {question.form}" * bool(question.form)
    heading += f" near {question.near}" * bool(question.near)
    heading += f" in {question.group}" * bool(question.group)
    return Lines(
        title=titled(f"Sentences with {heading}", question, search),
        size=f"{len(rows):,} of {amount(hits, 'occurrence')} in {amount(documents, 'document')}.",
        table=pd.DataFrame(rows, columns=["group", "sentence", "source"]),
        notes=[] if question.near or question.form else forms.sentences(),
        heading=heading,
        by=search.by,
        forms=forms.forms,
        searched=1 if question.group else len(search.names),
        groups=groups,
        every_row=partial(concordance_table, search, query, only),
    )
