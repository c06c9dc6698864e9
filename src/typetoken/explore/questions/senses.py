"""A word's senses, found as clusters or taught by labels, and their shares in each group."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from typetoken.config.questions import MAX_COUNT, Senses
from typetoken.core.errors import InputError, amount
from typetoken.core.vectors import unit
from typetoken.embeddings.states.on_demand import StoredEncoder
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.senses import SenseShares, extremes
from typetoken.explore.meaning.teaching import Taught, taught
from typetoken.explore.questions.labels import Label, label_files, labelled, read_labels, usage_ids
from typetoken.explore.questions.neighbours import unknown
from typetoken.explore.questions.occurrences import Found, how_read
from typetoken.explore.questions.reply import Reply, design_caveats, how_tested, not_found, titled
from typetoken.explore.significance import CHANCE
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.contexts import Context, Sense
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.search import Search
from typetoken.report.tables import stated

Members = dict[Hashable, np.ndarray]  # by a sense's number or label, the most typical first


class NoUsage(InputError):
    """The corpus lacks the word, or the encoder cannot read it."""


@dataclass(kw_only=True)
class Divided(Reply):
    word: str  # as its folder of labels has it
    senses: list[Sense]
    labels: pd.DataFrame  # those that taught them
    contexts: dict[str, Context]  # of the sample, by the usages' ids


class _Usages:
    """The sample that an encoder can read, divided into senses.

    An example teaches wherever it stands, but counts only if it is in the sample.
    """

    def __init__(
        self, found: Found, rows: pd.DataFrame, examples: pd.DataFrame, encoder: StoredEncoder
    ) -> None:
        given, ids = dict(zip(usage_ids(examples), examples["label"], strict=True)), usage_ids(rows)
        outside = examples[~np.isin(list(given), ids)]
        vectors = found.vectors(pd.concat([rows, outside]), encoder)[:, 0]
        marks = np.array([given.get(usage, "") for usage in (*ids, *usage_ids(outside))], object)
        known = np.count_nonzero(vectors, axis=1) > 0
        vectors, marks, rows = vectors[known], marks[known], rows[known[: len(rows)]]
        if rows.empty:
            raise NoUsage(f"The word has signs that {encoder.card.model} does not know.")
        self.rows = rows.assign(label=marks[: len(rows)], context=found.contexts(rows))
        self.rows = self.rows.assign(company=found.company(rows)).reset_index(drop=True)
        self.vectors, self._names = unit(vectors[: len(rows)]), sorted(set(marks) - {""})
        self.teaching, self.silhouette = None, 0.0
        if len(self._names) > 1:
            numbered = {place: self._names.index(mark) for place, mark in enumerate(marks) if mark}
            self.teaching = Taught(*(column[: len(rows)] for column in taught(vectors, numbered)))
            self.members = self._as_taught(self.teaching)
        else:
            self.members = self._as_clusters(encoder.card.is_tuned)

    def _as_taught(self, teaching: Taught) -> Members:
        surest = np.argsort(-np.nan_to_num(teaching.margin, posinf=0), kind="stable")
        return {name: surest[teaching.sense[surest] == n] for n, name in enumerate(self._names)}

    def _as_clusters(self, is_tuned: bool) -> Members:
        """A single label names the cluster with most of its usages, and any with nearly as many."""
        members, self.silhouette = clusters(self.vectors, is_tuned)
        marked = [np.count_nonzero(self.rows["label"][cluster] != "") for cluster in members]
        parts = defaultdict[Hashable, list[np.ndarray]](list)
        for number, (cluster, marks) in enumerate(zip(members, marked, strict=True), 1):
            is_named = 2 * marks > max(marked) or str(number) in self._names
            parts[self._names[0] if is_named else number].append(cluster)
        self.silhouette *= len(parts) > 1
        return {name: np.concatenate(joined) for name, joined in parts.items()}

    def bounds(self) -> Iterator[tuple[Hashable, np.ndarray, np.ndarray]]:
        """Each taught sense, with the usages that surely have it and those that may."""
        if teaching := self.teaching:
            doubtful = np.flatnonzero(teaching.is_doubtful)
            for number, (name, places) in enumerate(self.members.items()):
                nearly = doubtful[teaching.second[doubtful] == number]
                yield name, np.setdiff1d(places, doubtful), np.union1d(places, nearly)

    def table(self, groups: list[str]) -> pd.DataFrame:
        """The most doubtful come first, or else each cluster's most typical."""
        rows, senses = self.rows, np.empty(len(self.rows), object)
        for name, places in self.members.items():
            senses[places] = name
        table = pd.DataFrame(
            {"usage": usage_ids(rows), "label": rows["label"], "sense": senses}
            | {"doubtful": self.teaching.is_doubtful if self.teaching else False}
            | {"group": np.array(groups, object)[rows["group"]]}
            | {"sentence": rows["context"].map(str), "source": [c.source for c in rows["context"]]}
        )
        typical = np.concatenate(list(self.members.values()))
        order = np.argsort(self.teaching.margin, kind="stable") if self.teaching else typical
        return table.iloc[order].reset_index(drop=True)

    def senses(self) -> list[Sense]:
        contexts, count = self.rows["context"], len(self.rows)
        return [
            Sense(len(places) / count, self.silhouette, list(contexts[places]), str(name))
            for name, places in sorted(self.members.items(), key=lambda entry: -len(entry[1]))
        ]


def _said(table: pd.DataFrame, are_periods: bool, can_flag: bool) -> Iterator[str]:
    senses = table.groupby("sense", sort=False)
    if len(senses) == 1:
        yield "No clusters lie clearly apart."
    elif senses.size().max() > 1 and not can_flag:
        yield "These groups allow no test of the shares."
    elif senses.size().max() > 1:
        for sense, rows in table[table["flagged"]].groupby("sense", sort=False):
            shares = extremes(rows.set_index("group")["share"] + 1e-9, "{:.0%}", are_periods)
            name = f"sense {sense}" if str(sense).isdecimal() else f"'{sense}'"
            yield f"The share of {name} {shares} (q {stated(rows['q'].iloc[0], 'q')})."
        if not table["flagged"].any():
            yield "No sense's share differs between the groups beyond chance."


def _on_labels(teaching: Taught | None, lacking: list[Label]) -> Iterator[str]:
    if teaching:
        yield (
            "The shares rest on the model's labels. It is in doubt about "
            f"{np.count_nonzero(teaching.is_doubtful):,} usages, and the 95 % intervals allow for "
            "those to go either way. A sense without a label is taken for the nearest with one."
        )
    else:
        yield "A cluster is a kind of use: a sense, an idiom or a construction. Read its sentences."
    if lacking:
        marked = amount(len(lacking), "marked usage")
        yield f"The corpus lacks {marked}, such as {lacking[0].usage}."


def senses(question: Senses, study: StudyFiles) -> Divided:
    search = Search(study.index, question)
    query, design = search.query(question.word), search.design
    found, word = Found(search, [query], forms := FoundForms(query)), query.name
    if found.rows.empty:
        raise NoUsage(not_found(word, question) if question.where else unknown(word, study))
    if question.all and len(found.rows) > MAX_COUNT:
        raise InputError(
            f"'{word}' has {len(found.rows):,} usages, and --all takes up to {MAX_COUNT:,}. "
            "Choose some with --where, or a sample with -n."
        )
    labels = [label for file in label_files(word, question.labels) for label in read_labels(file)]
    everywhere = Found(Search(study.index), [query]) if labels and not found.is_whole else found
    examples, lacking = labelled(labels, everywhere)
    if lacking and examples.empty:
        raise InputError(f"{lacking[0].location}: that is no usage of '{word}' in this corpus.")
    sample = found.rows if question.all else found.sample([question.count])
    usages = _Usages(found, sample, examples, encoder := study.encoder(question.encoder))

    near = {term for company in usages.rows["company"] for term in company}
    content = set(study.classes.wanted(near, content_only=True))
    shares = SenseShares(usages.rows, usages.vectors, search.names, content)
    divisions, can_flag = Divisions.of(design, search.seed), is_testable(design, CHANCE)
    table, sentences = shares.tables(
        {word: usages.members}, divisions, CHANCE if can_flag else None
    )
    for name, sure, possible in usages.bounds():
        ends = shares.interval(sure, possible, divisions)
        table.loc[table["sense"] == name, ["low", "high"]] = ends

    def draw() -> Any:
        from typetoken.explore.meaning.figures import senses_figure

        return senses_figure(table, [word])[0]

    notes = [*_on_labels(usages.teaching, lacking), how_read(encoder), *forms.sentences()]
    documents = len(np.unique(design.stretches.document[usages.rows["stretch"]]))
    size = f"{len(usages.rows):,} of {len(found.rows):,} usages, from {documents:,} documents"
    how = f"model-labelled after {len(examples):,} marked ones"
    return Divided(
        title=titled(f"The senses of {query.heading}", question, search),
        size=f"{size}, {how if usages.teaching else 'as an encoder clusters them'}.",
        table=table.drop(columns=["change", "change_low", "change_high"]),
        said=list(_said(table, design.are_periods, can_flag)),
        notes=[*notes, *how_tested(design)],
        caveats=design_caveats(design) if len(table) > len(search.names) else [],
        further={"sentences": sentences, "usages": usages.table(search.names)},
        draw=draw,
        word=word,
        senses=usages.senses(),
        contexts=dict(zip(usage_ids(usages.rows), usages.rows["context"], strict=True)),
        labels=pd.DataFrame(
            {"usage": usage_ids(examples), "label": list(examples["label"])}
            | {"sentence": list(map(str, everywhere.contexts(examples)))}
        ),
    )
