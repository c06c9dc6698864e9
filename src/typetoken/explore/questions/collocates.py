"""The words that stand round a word in each group, and which of them a group gains or loses."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from typetoken.config.questions import Collocates
from typetoken.core.errors import InputError
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.questions.reply import (
    NO_TEST,
    Reply,
    design_caveats,
    extent,
    how_tested,
    not_found,
    spaced,
    titled,
)
from typetoken.explore.shares import against_the_rest
from typetoken.explore.significance import CHANCE
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Search

MIN_COUNT, MIN_DOCUMENTS = 3, 2  # of one that is shown, so that no refrain makes it
TESTED, MIN_TESTED = 200, 8  # the strongest in all groups together, with at least that count
SHUFFLES = 199
NAMED = 8
_MARKS = {"gained": "more than in the others", "lost": "less", "": "no difference beyond chance"}


class Company(NamedTuple):
    """The first three have an entry for each stretch and term that meet."""

    stretch: np.ndarray
    term: np.ndarray
    times: np.ndarray
    hits: np.ndarray  # of each stretch
    places: np.ndarray  # in the windows of those


def _company(search: Search, query: Query, window: int, forms: FoundForms) -> Company:
    size, found = len(search.lexicon.counts), [np.empty((2, 0), np.int64)]
    hits = np.zeros(len(search.index.stretches.words), np.int64)
    for block in search.blocks(query):
        forms.add(block)
        spans = block.spans(query)
        stretches, terms = (
            block.stretch[block.sentence_of(spans[:, 0])],
            block.company(spans, window),
        )
        hits += np.bincount(stretches, minlength=len(hits))
        pairs = (stretches[:, None] * size + terms)[terms >= 0]
        found.append(np.array(np.unique(pairs, return_counts=True)))
    pairs, counts = np.hstack(found)
    stretches, terms = divmod(pairs, size)
    return Company(stretches, terms, counts, hits, np.bincount(stretches, counts, len(hits)))


def _summed(labels: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """By label. Those below 0 do not count."""
    return np.bincount(np.maximum(labels, -1) + 1, values, count + 1)[1:]


def log_dice(together: Any, first: Any, second: Any) -> Any:
    """Rychlý (2008). It is 14 if two words only occur together, and 1 less for half as often."""
    return 14 + np.log2(2 * together / (first + second))


class _Counted:
    """Arrays are (groups, terms), for the terms that stand near the word anywhere."""

    def __init__(self, search: Search, company: Company) -> None:
        self._search, self._company = search, company
        groups, document = len(search.names), search.index.stretches.document
        of_stretch = search.groups.of_stretch
        self.terms, self._column = np.unique(company.term, return_inverse=True)
        cells, shape = of_stretch[company.stretch] * len(self.terms) + self._column, (groups, -1)
        self.together = _summed(cells, company.times, groups * len(self.terms)).reshape(shape)
        firsts = np.unique(document[company.stretch] * len(self.terms) + self._column, True)[1]
        self.documents = _summed(cells[firsts], np.ones(len(firsts)), self.together.size).reshape(
            shape
        )
        self.alone, self.words = search.counts(self.terms, of_stretch)
        self.hits = _summed(of_stretch, company.hits, groups)
        self._places = _summed(of_stretch, company.places, groups)
        self.texts = np.bincount(
            search.group_of[np.unique(document[company.hits > 0])] + 1, None, groups + 1
        )[1:]

    def table(self) -> pd.DataFrame:
        group, column = np.nonzero(self.together)
        count, alone = self.together[group, column], self.alone[group, column]
        rows = {"number": group, "column": column, "count": count.astype(int)}
        rows["expected"] = self._places[group] * alone / self.words[group]
        rows["log_dice"] = log_dice(count, self.hits[group], alone)
        rows["documents"] = self.documents[group, column].astype(int)
        return pd.DataFrame(rows).iloc[np.lexsort((-count, -rows["log_dice"], group))]

    def strongest(self, is_wanted: np.ndarray) -> np.ndarray:
        """The columns to test. The groups have no say in that."""
        together = self.together.sum(axis=0)
        columns = np.flatnonzero(is_wanted & (together >= MIN_TESTED))
        scores = log_dice(together[columns], self.hits.sum(), self.alone.sum(axis=0)[columns])
        return columns[np.argsort(-scores, kind="stable")[:TESTED]]

    def differences(self, columns: np.ndarray) -> pd.DataFrame:
        """A word that is only commoner in a group is no gain, so each unit's rate counts."""
        design, company = self._search.design, self._company
        units, tested = len(design.of_unit), np.full(len(self.terms), -1)
        tested[columns] = range(len(columns))
        cells = design.units[company.stretch] * len(columns) + tested[self._column]
        cells[tested[self._column] < 0] = -1
        together = _summed(cells, company.times, units * len(columns)).reshape(units, -1)
        alone, words = self._search.counts(self.terms[columns], design.units)
        rates = _summed(design.units, company.places, units) / np.maximum(words, 1)
        hits = _summed(design.units, company.hits, units)
        divisions = Divisions.of(design, self._search.seed, SHUFFLES)
        is_higher, _, q = against_the_rest(together - alone * rates[:, None], hits, divisions)
        differs = np.where(q <= CHANCE, np.where(is_higher, "gained", "lost"), "")
        index = pd.MultiIndex.from_product([range(len(q)), columns], names=["number", "column"])
        return pd.DataFrame({"q": q.ravel(), "differs": differs.ravel()}, index)


def _gains(differences: pd.DataFrame, names: list[str], terms: np.ndarray) -> Iterator[str]:
    flagged = (
        differences[differences["differs"] != ""].sort_values("q", kind="stable").reset_index()
    )
    for number, rows in flagged.groupby("number"):
        parts = []
        for differs, verb in (("gained", "gains"), ("lost", "loses")):
            if words := list(map(spaced, terms[rows["column"][rows["differs"] == differs]])):
                more = f" and {len(words) - NAMED} more" if words[NAMED:] else ""
                parts.append(f"{verb} {', '.join(words[:NAMED])}{more}")
        yield f"Against the other groups, {names[number]} {', and '.join(parts)}."
    tested = f"the {len(differences) // len(names):,} strongest collocates"
    if len(flagged):
        yield f"No other of {tested} differs beyond chance (q up to {CHANCE})."
    else:
        yield f"None of {tested} differs between the groups beyond chance."
        yield "A small difference may be missed."


def collocates(question: Collocates, study: StudyFiles) -> Reply:
    search = Search(study.index, question)
    query, design = search.query(question.word, question.as_written), search.design
    company = _company(search, query, question.window, forms := FoundForms(query))
    if not (counted := _Counted(search, company)).hits.any():
        raise InputError(not_found(question.word, question))
    terms, rows = np.array(search.lexicon.named(counted.terms), object), counted.table()
    is_wanted = study.classes.are_wanted(terms, question.content)
    said = list[str]()
    if len(search.names) > 1:
        if not is_testable(design, CHANCE):
            said = [NO_TEST]
        elif len(columns := counted.strongest(is_wanted)):
            differences = counted.differences(columns)
            rows = rows.join(differences, ["number", "column"]).fillna({"differs": ""})
            said = list(_gains(differences, search.names, terms))
        else:
            said = ["There are too few occurrences to test whether the groups differ."]
    number, column = rows.pop("number").to_numpy(), rows.pop("column").to_numpy()
    rows.insert(0, "group", np.array(search.names, object)[number])
    rows.insert(1, "collocate", terms[column])
    rows = rows.assign(occurrences=counted.hits[number].astype(int)).reset_index(drop=True)
    is_spread = rows["documents"] >= np.minimum(counted.texts[number], MIN_DOCUMENTS)
    is_shown = is_wanted[column] & is_spread & (rows["count"] >= MIN_COUNT)
    shown = (
        rows[is_shown & (rows["count"] > rows["expected"])].groupby("group").head(question.count)
    )
    if shown.empty:
        said.insert(0, f"No word stands near it {MIN_COUNT} times in {MIN_DOCUMENTS} documents.")

    def draw() -> Any:
        from typetoken.explore.questions.figures import ranked_words

        panel = shown["group"] + shown["occurrences"].map(" (n = {:,})".format)
        dots = {"panel": panel, "label": shown["collocate"], "value": shown["log_dice"]}
        dots |= {"mark": shown.get("differs", ""), "note": shown["count"]}
        axis = "log-Dice, with each collocate's count in brackets"
        return ranked_words(pd.DataFrame(dots), axis, _MARKS if "differs" in shown else {})

    return Reply(
        title=titled(f"Collocates of {query.heading}", question, search),
        size=f"{counted.hits.sum():,.0f} occurrences in {extent(search, counted.words.sum())}, "
        f"with {question.window} words on each side within the sentence.",
        table=shown,
        said=said,
        notes=[*forms.sentences(), *how_tested(design)],
        caveats=design_caveats(design) if len(search.names) > 1 else [],
        whole=rows,
        draw=draw if len(shown) else None,
    )
