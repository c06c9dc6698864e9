"""The words that a group has more often than the others do, by a test over authors."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from typetoken.config.questions import Keywords
from typetoken.core.errors import InputError, amount
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.questions.reply import (
    NO_TEST,
    Reply,
    compared_groups,
    design_caveats,
    extent,
    how_tested,
    spaced,
    titled,
)
from typetoken.explore.shares import against_the_rest, equal_mix
from typetoken.explore.significance import CHANCE
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.search import Search

MAX_WORDS, MAX_TESTS = 10_000, 20_000  # the commonest, and those times the groups
MIN_COUNT = 10
SHUFFLES = 199
NAMED = 5
_HALF = 0.5  # is added to both counts of a ratio, since one may be 0


def _commonest(search: Search, study: StudyFiles, content_only: bool) -> np.ndarray:
    """In all groups together, so that those have no say in which words are tested."""
    every = np.flatnonzero(search.lexicon.counts >= MIN_COUNT)
    (counts,), _ = search.counts(every, np.minimum(search.groups.of_stretch, 0))
    terms = every[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= MIN_COUNT)]]
    most = min(MAX_WORDS, MAX_TESTS // len(search.names))
    terms = terms[: 10 * most]
    return terms[study.classes.are_wanted(search.lexicon.named(terms), content_only)][:most]


def _rates(hits: np.ndarray, totals: np.ndarray, divisions: Divisions) -> Iterator[pd.DataFrame]:
    """For each group. `hits` are (units, words)."""
    for inside in (divisions.labels[0] == group for group in range(divisions.groups)):
        factors = equal_mix(totals, Divisions(inside[None] * 1, divisions.strata))
        own, words = (
            hits[inside] * factors[inside, None].astype(np.float32),
            (totals * factors)[inside],
        )
        count, size, top = own.sum(axis=0), max(words.sum(), 1), own.argmax(axis=0)
        others = (factors * ~inside).astype(np.float32)
        rest = (others @ hits.astype(np.float32) + _HALF) / max(others @ totals, 1)
        without_top = (count - own.max(axis=0) + _HALF) / np.maximum(size - words[top], 1)
        yield pd.DataFrame(
            {"per_million": 1e6 * count / size, "ratio": (count + _HALF) / size / rest}
            | {"ratio_without_top": without_top / rest if len(own) > 1 else np.nan}
            | {"units_with": np.count_nonzero(hits[inside], axis=0), "units": len(own)}
        )


def _said(rows: pd.DataFrame, names: list[str]) -> Iterator[str]:
    for name in names:
        words = list(map(spaced, rows["word"][rows["flagged"] & (rows["group"] == name)]))
        count = amount(len(words), "keyword") if words else "no keyword"
        named = f"{', above all' if words[NAMED:] else ':'} {', '.join(words[:NAMED])}"
        yield f"{name} has {count} beyond chance{named * bool(words)}."


def keywords(question: Keywords, study: StudyFiles) -> Reply:
    search = Search(study.index, question)
    design, names = compared_groups(search), search.names
    if not len(terms := _commonest(search, study, question.content)):
        raise InputError(f"No word occurs {MIN_COUNT} times in these groups. Add texts.")
    # Text that no stratum compares still counts for its group, under a label after the units'.
    units, group = len(design.of_unit), design.of_stretch
    labels = np.where((design.units < 0) & (group >= 0), units + group, design.units)
    hits, totals = search.counts(terms, labels)
    of_label = np.append(design.of_unit, range(len(names)))[: len(hits)]
    divisions = Divisions.of(design, search.seed, SHUFFLES)
    is_higher, p, q = against_the_rest(hits[:units], totals[:units], divisions)
    if not (can_flag := is_testable(design, CHANCE)):
        p, q = np.nan * p, np.nan * q
    words, tables = search.lexicon.named(terms), []
    for n, rates in enumerate(_rates(hits[:units], totals[:units], divisions)):
        counts = {"group": names[n], "word": words, "count": hits[of_label == n].sum(axis=0)}
        rows = pd.DataFrame(counts).join(rates).assign(p=p[n], q=q[n], flagged=q[n] <= CHANCE)
        rows = rows[is_higher[n] & (rows["ratio"] > 1)]
        tables.append(rows.sort_values(["flagged", "ratio_without_top", "ratio"], ascending=False))
    rows = pd.concat(tables, ignore_index=True)
    shown = rows[rows["flagged"]].groupby("group").head(question.count)

    def draw() -> Any:
        from typetoken.explore.questions.figures import ranked_words

        dots = {"panel": shown["group"], "label": shown["word"], "value": np.log2(shown["ratio"])}
        axis = "log₂ of the rate over that in the other groups, with each word's count in brackets"
        return ranked_words(pd.DataFrame(dots | {"mark": "", "note": shown["count"]}), axis, {})

    order = (
        "The ratio sets a word's rate against that in the other groups. Words are ranked by it "
        f"without the one of the group's {design.unit} that has the word most."
    )
    return Reply(
        title=titled("Keywords", question, search),
        size=f"The {len(terms):,} commonest words were counted, in {extent(search, totals.sum())}.",
        table=shown,
        said=list(_said(rows, names)) if can_flag else [NO_TEST],
        notes=[order, *how_tested(design)],
        caveats=design_caveats(design),
        whole=rows,
        draw=draw if len(shown) else None,
    )
