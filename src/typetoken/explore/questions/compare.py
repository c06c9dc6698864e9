"""Whether some words are used differently in the groups, by the test of `change`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from typetoken.config.questions import Compare
from typetoken.core.errors import InputError, listing
from typetoken.core.vectors import unit
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.change import MIN_WORDS, Differences, Occurrences
from typetoken.explore.meaning.ranking import Ranking, too_rare
from typetoken.explore.questions.occurrences import Found, how_read
from typetoken.explore.questions.reply import (
    Reply,
    compared_groups,
    design_caveats,
    how_tested,
    titled,
)
from typetoken.explore.significance import CHANCE
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.contexts import Context, varied
from typetoken.explore.text.search import Search
from typetoken.report.tables import stated

MIN_COUNT = 5  # in each group
USUAL_WORDS, USUAL_USAGES = MIN_WORDS + 1, 40  # which tell what all words share
TYPICAL = 2  # sentences of each group
SHUFFLES = 199
_MARKS = {"flagged": "differs beyond chance", "": "not flagged"}


@dataclass(kw_only=True)
class Compared(Reply):
    contexts: list[Context]  # of the table of sentences


def _typical(found: Found, rows: pd.DataFrame, vectors: np.ndarray) -> Iterator[tuple[int, Any]]:
    """Each group's usages that lie furthest on its side of the others'."""
    for group, places in rows.groupby("group").indices.items():
        side = vectors[places].mean(axis=0) - np.delete(vectors, places, axis=0).mean(axis=0)
        furthest = places[np.argsort(-vectors[places] @ side, kind="stable")[: 2 * TYPICAL]]
        yield from ((group, c) for c in varied(found.contexts(rows.iloc[furthest]), TYPICAL))


def compare(question: Compare, study: StudyFiles) -> Compared:
    search = Search(study.index, question)
    design, names = compared_groups(search), search.names
    asked = {query.name: query for query in map(search.query, question.words)}
    # They are the same for every question, and so are read once.
    common = map(search.query, study.common_words(USUAL_WORDS))
    queries = asked | {q.term: q for q in common if q.term not in asked}
    found, words = Found(search, list(queries.values())), list(queries)
    counts = np.zeros((len(words), len(names)), int)
    np.add.at(counts, (found.rows["word"], found.rows["group"]), 1)
    is_common, is_asked = counts.min(axis=1) >= MIN_COUNT, np.arange(len(words)) < len(asked)
    said = {
        query.text: too_rare(counts[n].tolist(), names, MIN_COUNT)
        for n, query in enumerate(asked.values())
    }
    if not is_common[is_asked].any():
        raise InputError(" ".join(f"'{word}' {verdict}" for word, verdict in said.items()))

    rows = found.sample(np.where(is_asked, question.count, USUAL_USAGES) * is_common)
    vectors = found.vectors(rows, encoder := study.encoder(question.encoder))[:, 1]
    word, group, units = rows[["word", "group", "unit"]].to_numpy().T
    divisions = Divisions.of(design, search.seed, SHUFFLES)
    usages = Occurrences(vectors, word, group, len(names), divisions.strata[units])
    measured = Differences.of([usages.pooled(n, units) for n in range(len(words))], divisions)
    ranking = Ranking(measured, words, CHANCE, is_testable(design, CHANCE), asked)
    table, sentences = ranking.table[ranking.table.index < len(asked)].sort_index(), []
    for n in np.flatnonzero(is_asked & is_common).tolist():
        text, places = asked[words[n]].text, usages.of_word(n)
        if n not in table.index:
            said[text] = "cannot be compared, since the encoder cannot read it in every group."
            continue
        said[text] = "cannot be tested with these groups."
        if pd.notna(q := table["q"][n]):
            said[text] = ranking.verdict(words[n], design.are_periods, f"q {stated(q, 'q')}") + "."
        for number, context in _typical(found, rows.iloc[places], unit(usages.rows[places])):
            sentences.append((text, names[number], context))
    table = table[["word", "score", "chance", "p", "q", "flagged"]].assign(
        word=[asked[word].text for word in table["word"]],
        sampled=np.bincount(word, usages.known, len(words)).astype(int)[table.index],
    )

    def draw() -> Any:
        from typetoken.explore.questions.figures import ranked_words

        dots = {"panel": "", "label": table["word"], "value": table["score"]}
        dots |= {"mark": np.where(table["flagged"], "flagged", ""), "chance": table["chance"]}
        axis = "size of the difference, with each word's usages in brackets"
        return ranked_words(pd.DataFrame(dots | {"note": table["sampled"]}), axis, _MARKS)

    usual = np.count_nonzero(is_common & ~is_asked)
    notes = [
        f"{how_read(encoder)} {usual} common words tell what all words share in a group.",
        "A word also scores high for having several senses, so go by q. A difference can lie in "
        "topic or genre as well as in sense, and a small one may be missed.",
    ]
    return Compared(
        title=titled(f"The use of {listing(list(said))}", question, search),
        size=f"{table['sampled'].sum():,} of {counts[table.index].sum():,} usages in "
        f"{listing(names)}.",
        table=table.reset_index(drop=True),
        said=[f"{word} {verdict}" for word, verdict in said.items()],
        notes=[*notes, *how_tested(design)],
        caveats=design_caveats(design),
        further={
            "sentences": pd.DataFrame(
                [(text, group, str(context), context.source) for text, group, context in sentences],
                columns=["word", "group", "sentence", "source"],
            )
        },
        contexts=[context for *_, context in sentences],
        draw=draw if len(table) else None,
    )
