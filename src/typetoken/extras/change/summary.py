"""The step that reports each comparison in tables, figures and words, and exports its groups."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.config.extras import COLLOCATES
from typetoken.core.outline import ModelInfo
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.embeddings.distil.variants import PassFiles
from typetoken.explore import shares
from typetoken.explore.design import other_fields
from typetoken.explore.meaning.agreement import change_agreement
from typetoken.explore.meaning.figures import senses_figure
from typetoken.explore.meaning.ranking import Measurement, Ranking
from typetoken.extras.change import figures
from typetoken.extras.change.answer import Answer, in_prose
from typetoken.extras.change.comparison import Asked
from typetoken.extras.change.measures import Files, MeasuredComparison
from typetoken.extras.change.neighbourhoods import Neighbourhoods
from typetoken.files.group_index import Group, write_groups
from typetoken.files.workspace import Workspace
from typetoken.report.section import Section
from typetoken.report.tables import stacked, write_frame

MAX_WORDS_DRAWN, TOP_WORDS_DRAWN = 24, 6
_TOP = (
    "The flagged words and then the highest others, on a scale of each model's own. Grey is where "
    "a word falls in 19 of 20 cases if it differs only by chance and by what all words share. "
    "Among many words some leave it by chance, so go by the flags."
)
_SENSES = (
    "Each sense's share of a word's sampled sentences, with 95 % intervals, and the words that "
    "mark it. The test is that of the shares, not of the word's mean."
)
_PATHS = "How far each group lies from the first. A point on grey does not stand out."
_PLANTED = "How many planted changes are found, by the share of a group's occurrences they take"
_CONTROL = "What is flagged in the true groups, and in shuffled ones taken for true"
_WORDS = [
    "word", "model", "group", "distance", "control", "control_low", "control_high", "count",
    "per_million", "neighbours", "gained", "lost", "kept", "documents", "authors",
    "score", "chance",
]  # fmt: skip
Row = dict[str, object]


def summarise(
    compared: dict[str, Files],
    encoded: dict[str, dict[str, PassFiles]],
    corpus: Corpus,
    classes: Path,
    folder: Path,
    section: Path,
    models: list[ModelInfo],
    comparisons: dict[str, Asked],
    seed: int,
    terms: Terms,
) -> None:
    out = Section("change", "The groups compared", folder)
    kinds = WordClasses(classes)
    # The kind that agrees best with people comes first.
    distilled, static = [m for m in models if m.distilled], [m for m in models if not m.distilled]
    models = [*distilled, ModelInfo(name=COLLOCATES, algorithm=COLLOCATES), *static]
    index: list[Group] = []
    for key, asked in comparisons.items():
        used = [model for model in models if model.name in asked.models]
        used.sort(key=lambda model: model.name not in asked.leading)
        measured = MeasuredComparison(key, asked, compared[key], encoded[key], corpus, used, seed)
        ratings = {terms(word): rating for word, rating in asked.ratings.items()}
        report = ChangeSection(out.part(asked.options.name), measured, terms.each(asked.shown))
        report.write(kinds, ratings)
        index += _export(measured, corpus, folder)
    write_groups(folder, index)
    out.write(section)


def _export(measured: MeasuredComparison, corpus: Corpus, folder: Path) -> list[Group]:
    """Writes each group's vectors and the table of its texts. Returns their index."""
    title, groups = measured.options.name or "", measured.groups
    texts, index, rows = Path(title, Workspace.GROUP_TEXTS).as_posix(), [], []
    words = corpus.words_by_document(groups)
    for number, name in enumerate(groups.names):
        files = {}
        for model, ranking in measured.rankings.items():
            file = Path(title, Workspace.GROUP_VECTORS.format(model=model, number=number + 1))
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            ranking.measured.vectors[number].write(folder / file)
            files[model] = file
        index.append(Group(comparison=title, name=name, texts=texts, vectors=files))
        for document in groups.members(number):
            row = {"group": name, "words": int(words[document])}
            fields = groups.stretches.metadata[document].items()
            rows.append(row | {f"its_{k}" if k in row else k: value for k, value in fields})
    write_frame(folder / texts, pd.DataFrame(rows, dtype=object))
    return index


def _agreement(table: pd.DataFrame, ratings: Mapping[str, float]) -> Iterable[Row]:
    for measure in ("score", "distance"):
        words, *estimate = change_agreement(table.set_index("word")[measure].to_dict(), ratings)
        row = {"measure": measure, "words": words, "words_total": len(ratings)}
        yield row | dict(zip(("spearman", "low", "high"), estimate, strict=True))


class ChangeSection:
    def __init__(self, out: Section, measured: MeasuredComparison, named: Sequence[str]) -> None:
        """`named` are the terms of the config's `words`."""
        self.out, self.measured, self.named = out, measured, named
        self.groups, self.chosen = measured.groups, measured.chosen
        self.rankings = measured.rankings
        self._rate = measured.options.error_rate if measured.is_testable else None
        tables = [ranking.table for ranking in self.rankings.values()]
        tables.insert(0, tables[0][tables[0]["flagged"]])
        ranked = list(dict.fromkeys(word for table in tables for word in table["word"]))
        drawn = [word for word in self.named if word in ranked][:MAX_WORDS_DRAWN]
        self._drawn = drawn or ranked[:TOP_WORDS_DRAWN]
        self._order = list(dict.fromkeys([*self._drawn, *ranked]))

    def write(self, classes: WordClasses, ratings: Mapping[str, float]) -> None:
        out = self.out
        by_sense, sentences = self.measured.senses(self._order, self._rate)
        frequencies, planted = self._frequencies(), self._of_each(Ranking.power)
        answer = Answer(self.measured, frequencies, by_sense, planted)
        about = {word: answer.about(word) for word in self.named}
        question, caveats = answer.question(self.named), list(answer.caveats())
        out.asks(question, *answer.overall(), about=about, caveats=caveats)
        out.say(answer.introduction())
        out.data("methods", answer.methods())
        self._groups()
        self._ranking()
        rows = self._of_each(lambda ranking: _agreement(ranking.table, ratings) if ratings else [])
        out.table("agreement", "Rank correlation with the ratings, with 95 % intervals", rows)
        if unrated := [word for word in self.chosen.too_rare if word not in self.named]:
            out.say("These rated words are too rare in a group to be compared:", unrated)
        out.table("frequencies", "How often each group has the named words", frequencies)
        if not self.measured.models[0].distilled:
            out.say("Senses need an encoder among the models, so all sentences count as one sense.")
        elif set(self._drawn) & set(by_sense["word"]):  # or else the encoder can read none of them
            out.figure("senses", _SENSES, partial(senses_figure, by_sense, self._drawn))
        out.table("senses", "Each word's senses in each group", by_sense)
        out.table("sentences", "Typical sentences of each sense in each group", sentences, shown=40)
        self._words(classes)
        out.table("planted", _PLANTED, planted)
        rows = self._of_each(lambda ranking: [ranking.control() | {"unit": self.groups.unit}])
        out.table("control", _CONTROL, rows)

    def _of_each(self, rows_of: Callable[[Ranking[Measurement]], Iterable[Row]]) -> pd.DataFrame:
        """The rows of all rankings, each with its model."""
        each = self.rankings.items()
        return pd.DataFrame({"model": m} | row for m, ranking in each for row in rows_of(ranking))

    def _groups(self) -> None:
        groups = self.groups
        sizes = {"group": groups.names, "documents": groups.sizes(groups.documents)}
        sizes |= {"words": self.chosen.totals, "authors": [n or None for n in groups.known_authors]}
        if groups.strata is not None:
            sizes["compared_documents"] = groups.sizes(groups.compared.documents)
        self.out.table("groups", "The groups", pd.DataFrame(sizes, dtype=object))
        self.out.table("fields", "How else the groups differ", other_fields(groups))

    def _ranking(self) -> None:
        rows = stacked({name: ranking.table for name, ranking in self.rankings.items()})
        presences = [self.chosen.words[word] for word in rows["word"]]
        rows.insert(list(rows).index("chance"), "least_count", [min(p.count) for p in presences])
        rows["least_documents"] = [min(presence.documents) for presence in presences]
        known = all(self.groups.known_authors)
        rows["least_authors"] = [min(p.authors) if known else None for p in presences]
        rows = rows.sort_values("rank", kind="stable")
        self.out.figure("top", _TOP, partial(figures.ranking, rows, list(self.rankings)))
        self.out.table("ranking", "Words by change", rows)

    def _frequencies(self) -> pd.DataFrame:
        totals, divisions = np.array(self.chosen.unit_totals), self.measured.divisions
        counted = {
            word: shares.Counted(np.array(self.chosen.unit_counts[word]), totals)
            for word in self.named
            if word in self.chosen.unit_counts
        }
        if not counted:
            return pd.DataFrame()
        rates = {word: 1e6 * shares.by_group(each, divisions) for word, each in counted.items()}
        rows = stacked(rates, "word").rename(columns={"share": "per_million"})
        rows.insert(1, "group", self.groups.names * len(counted))
        p, q = shares.tested(list(counted.values()), divisions)
        repeats = len(self.groups.names)
        return shares.with_flags(rows, p.repeat(repeats), q.repeat(repeats), self._rate)

    def _words(self, classes: WordClasses) -> None:
        out, names, near = self.out, self.groups.names, {}
        verdicts = {model: figures.verdicts(r.table) for model, r in self.rankings.items()}
        for model, ranking in self.rankings.items():
            among = classes.wanted(ranking.measured.vocabulary, self.measured.options.content_only)
            near[model] = Neighbourhoods(ranking.measured.vectors, list(self.chosen.words), among)
        rows = pd.concat(
            self._in_group(model, near[model], n) for model in near for n in range(len(names))
        )
        order = {word: number for number, word in enumerate(self._order)}
        rows = rows.sort_values("word", kind="stable", key=lambda words: words.map(order))
        draw = partial(figures.paths, rows[_WORDS], self._drawn, verdicts, self.groups.are_periods)
        out.figure("paths", _PATHS, draw)
        for model in (model for model in near if self.rankings[model].measured.vocabulary):
            last = rows[(rows["model"] == model) & (rows["group"] == names[-1])].set_index("word")
            chance = last["chance_distance"] / last["distance"]
            if mapped := [word for word in self._drawn if word in verdicts[model]]:
                points = [near[model].points(w, names).assign(chance=chance[w]) for w in mapped]
                caption = (
                    f"By {in_prose(model)}: each word among its neighbours in {names[0]} and "
                    f"{names[-1]}. They come from the words that all groups have, and have no test."
                )
                draw = partial(figures.maps, pd.concat(points), names, verdicts[model])
                out.figure(f"map-{model}", caption, draw)
        out.table("words", "Each word in each group, with its neighbours", rows[_WORDS])

    def _in_group(self, model: str, near: Neighbourhoods, number: int) -> pd.DataFrame:
        facts = pd.DataFrame(
            {kind: counts[number] for kind, counts in presence}
            | {kind: " ".join(others) for kind, others in near(word, number).items()}
            for word, presence in self.chosen.words.items()
        )
        facts["authors"] = (
            facts["authors"].astype(object) if self.groups.known_authors[number] else None
        )
        facts["per_million"] = 1e6 * facts["count"] / self.chosen.totals[number]
        path = self.rankings[model].path(number)
        return path.join(facts).assign(model=model, group=self.groups.names[number])
