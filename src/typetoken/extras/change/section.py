"""One comparison's part of the report: its sentences, tables and figures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from typetoken.config.extras import COLLOCATES, Comparison
from typetoken.core.errors import listing
from typetoken.core.outline import ModelInfo
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.terms.table import WordClasses
from typetoken.extras.change import figures
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.ranking import Ranking
from typetoken.extras.change.word_details import Neighbourhoods, Senses
from typetoken.report.section import Section
from typetoken.report.tables import stacked

MAX_WORDS_DRAWN, TOP_WORDS_DRAWN, WORDS_NAMED = 24, 6, 10
_SENSES = "Each word's senses with their sampled occurrences, and the words that mark them."
_WORDS = [
    "word", "model", "group", "distance", "control", "control_low", "control_high", "count",
    "per_million", "neighbours", "gained", "lost", "kept", "documents", "authors",
    "score", "chance",
]  # fmt: skip
Row = dict[str, object]


def introduction(groups: Groups, rate: float) -> str:
    return (
        f"The corpus is divided by {groups.field}, and words are ranked by the size of their "
        "change. Any two samples of text differ, so each word is set against a control, in which "
        f"the {groups.unit} are shuffled between the groups. A word is flagged if it stands out "
        f"from the other words further than chance explains; about {rate * 100:g} % of the flags "
        "may be false. A flag can mean another topic, genre or spelling as well as another sense, "
        "so read the sentences."
    )


def caveat(groups: Groups, rate: float, can_flag: bool) -> str | None:
    if not can_flag:
        count = groups.distinct_divisions
        return (
            f"No word can be flagged: so few {groups.unit} have only {count} division(s), "
            f"and an error rate of {rate:g} needs {1 / rate:.0f}. The ranking still describes "
            "these texts. Add texts, or set 'unit: stretches' to test how these very texts differ."
        )
    if groups.unit == "stretches":
        return (
            "Stretches of about 1,000 words are shuffled, not whole documents. The flags therefore "
            "tell how these very texts differ, not how their periods or authors do."
        )
    return None


def answer(model: str, flagged: int, words: int, power: Sequence[Row]) -> str:
    tried = [
        f"{row['found']} of {row['planted']} with a new sense in {row['share']:.0%} of a group"
        for row in power
        if row["model"] == model and row["planted"]
    ]
    planted = f" Of words with a planted change, it flags {listing(tried)}." if tried else ""
    return f"By {model}, {flagged:,} of {words:,} words are flagged.{planted} These changed most:"


def methods(
    options: Comparison, groups: Groups, shuffles: Sequence[tuple[ModelInfo, int]], words: int
) -> str:
    def measure(model: ModelInfo) -> str:
        if model.distilled:
            more = f", or {options.named_contexts} for a word that the study names"
            sampled = f"the means of up to {options.usual_contexts} occurrences a group"
            return sampled if options.named_contexts == options.usual_contexts else sampled + more
        if model.algorithm == COLLOCATES:
            return "the mean PPMI-SVD vectors of the words round all occurrences"
        return "a model for each group, aligned by orthogonal Procrustes"

    sizes = zip(groups.names, groups.sizes(groups.documents), strict=True)
    parts = listing([f"{name} ({n:,} document{'' if n == 1 else 's'})" for name, n in sizes])
    kind = "content words" if options.content_only else "words"
    used = "; ".join(f"{m.name}, by {measure(m)} ({n:,} shuffles)" for m, n in shuffles)
    return (
        (f"For the comparison '{options.name}', we" if options.name else "We")
        + f" divided the corpus by {groups.field} into {parts}. We compared {words:,} words: those "
        f"named and the commonest {kind} that each group has at "
        f"least {options.min_count} times, in {options.min_documents} documents and from "
        f"{options.min_authors} authors (or in half of a smaller group's). The models were {used}. "
        f"Words were ranked by their distance beyond that in groups of shuffled {groups.unit}, and "
        f"flagged at a false discovery rate of {options.error_rate:g} (Benjamini and Hochberg)."
    )


@dataclass
class ChangeSection:
    """Each public method adds a part to the report."""

    out: Section
    options: Comparison
    groups: Groups
    chosen: ComparedWords
    rankings: Mapping[str, Ranking]  # the first leads

    def _of_each(self, rows_of: Callable[[Ranking], Iterable[Row]]) -> list[Row]:
        """The rows of all rankings, each with its model."""
        return [{"model": m} | row for m in self.rankings for row in rows_of(self.rankings[m])]

    @cached_property
    def _power(self) -> list[Row]:
        return self._of_each(Ranking.power)

    def _ranked(self) -> pd.DataFrame:
        rows = stacked({name: ranking.table for name, ranking in self.rankings.items()})
        presences = [self.chosen.words[word] for word in rows["word"]]
        rows.insert(list(rows).index("chance"), "least_count", [min(p.count) for p in presences])
        rows["least_documents"] = [min(presence.documents) for presence in presences]
        rows["least_authors"] = [min(presence.authors) for presence in presences]
        return rows.sort_values("rank", kind="stable")

    def overview(self, models: Sequence[ModelInfo]) -> None:
        out, groups, rate = self.out, self.groups, self.options.error_rate
        first = self.rankings[models[0].name].table
        headline = answer(models[0].name, first["flagged"].sum(), len(first), self._power)
        question = f"Which words differ between {listing(groups.names)}?"
        out.asks(question, headline, first["word"][:WORDS_NAMED])
        out.say(introduction(groups, rate))
        if warning := caveat(groups, rate, self.rankings[models[0].name].can_flag):
            out.warn(warning)
        shuffles = [(model, self.rankings[model.name].shuffles) for model in models]
        out.data("methods", methods(self.options, groups, shuffles, len(self.chosen.words)))
        sizes = {"group": groups.names, "documents": groups.sizes(groups.documents)}
        sizes |= {"words": self.chosen.totals, "authors": groups.sizes(groups.authors)}
        out.table("groups", "The groups", pd.DataFrame(sizes))
        rows = self._ranked()
        caption = "The words that changed most. Each model has a scale of its own."
        out.figure("top", caption, partial(figures.ranking, rows, list(self.rankings)))
        out.table("ranking", "Words by change", rows)

    def agreement(self, ratings: Mapping[str, float]) -> None:
        rows = self._of_each(lambda ranking: ranking.agreement(ratings)) if ratings else []
        title = "Rank correlation with the ratings, with 95 % intervals"
        self.out.table("agreement", title, pd.DataFrame(rows))

    def missing(self, named: Sequence[str]) -> None:
        if missing := [word for word in named if word not in self.chosen.words]:
            self.out.say(
                f"These words have under {self.options.min_count} occurrences in a group, too few "
                "to compare. Their pages and 'typetoken concordance' show the sentences there are:",
                missing,
            )

    def controls(self) -> None:
        title = (
            "How many planted changes are found, by the share of a group's occurrences they take"
        )
        self.out.table("planted", title, pd.DataFrame(self._power))
        rows = self._of_each(lambda ranking: [ranking.control() | {"unit": self.groups.unit}])
        title = "What is flagged in the true groups, and in shuffled ones taken for true"
        self.out.table("control", title, pd.DataFrame(rows))

    def words(self, named: Sequence[str], senses: Senses, classes: WordClasses) -> None:
        out, names = self.out, self.groups.names
        tables = {model: ranking.table for model, ranking in self.rankings.items()}
        ranked = list(dict.fromkeys(word for table in tables.values() for word in table["word"]))
        drawn = [word for word in named if word in ranked][:MAX_WORDS_DRAWN]
        drawn = drawn or ranked[:TOP_WORDS_DRAWN]
        order = {word: number for number, word in enumerate(dict.fromkeys([*drawn, *ranked]))}
        verdicts = {model: figures.verdicts(table) for model, table in tables.items()}
        index = {word: number for number, word in enumerate(self.chosen.words)}
        shares, sentences = senses.tables((index[word], word) for word in order)
        if senses.divide:
            leading = next(iter(verdicts.values()))
            if set(drawn) & set(shares["word"]):  # or else the encoder can read none of them
                out.figure("senses", _SENSES, partial(figures.senses, shares, drawn, leading))
            out.table("senses", "Each word's senses in each group", shares)
        else:
            out.say("Senses need an encoder among the models, so all sentences count as one sense.")
        out.table("sentences", "Typical sentences of each sense in each group", sentences, shown=40)
        near, content_only = {}, self.options.content_only
        for model, ranking in self.rankings.items():
            among = [classes.wanted(words, content_only) for words in ranking.measured.frequent]
            near[model] = Neighbourhoods(ranking.measured.vectors, list(index), among)
        rows = pd.concat(
            self._in_group(model, near[model], n) for model in near for n in range(len(names))
        )
        rows = rows.sort_values("word", kind="stable", key=lambda words: words.map(order))
        caption = "Each word's path. A point inside a grey bar is within chance."
        out.figure("paths", caption, partial(figures.paths, rows[_WORDS], drawn, verdicts))
        for model, neighbourhoods in near.items():
            last = rows[(rows["model"] == model) & (rows["group"] == names[-1])].set_index("word")
            chance = last["chance_distance"] / last["distance"]
            if mapped := [word for word in drawn if word in verdicts[model]]:
                points = [neighbourhoods.points(w, names).assign(chance=chance[w]) for w in mapped]
                caption = f"By {model}: each word's way from the first group to the last."
                draw = partial(figures.maps, pd.concat(points), names, verdicts[model])
                out.figure(f"map-{model}", caption, draw)
        out.table("words", "Each word in each group, with its neighbours", rows[_WORDS])

    def _in_group(self, model: str, near: Neighbourhoods, number: int) -> pd.DataFrame:
        facts = pd.DataFrame(
            {kind: counts[number] for kind, counts in presence}
            | {kind: " ".join(others) for kind, others in near(word, number).items()}
            for word, presence in self.chosen.words.items()
        )
        facts["per_million"] = 1e6 * facts["count"] / self.chosen.totals[number]
        path = self.rankings[model].path(number)
        return path.join(facts).assign(model=model, group=self.groups.names[number])
