"""A comparison's answer and its methods, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from typetoken.config.extras import COLLOCATES
from typetoken.core.errors import listing
from typetoken.core.outline import ModelInfo
from typetoken.explore.design import caveats, held_constant
from typetoken.explore.meaning.ranking import too_rare
from typetoken.explore.meaning.senses import extremes
from typetoken.extras.change.measures import MeasuredComparison
from typetoken.report.tables import stated

WORDS_LISTED, WORDS_IN_QUESTION, MARKERS_NAMED = 10, 3, 3
TYPICAL_SHARE = 0.3  # the planted change that the answer quotes


def in_prose(model: str) -> str:
    """A model's name in a sentence, where that of `collocates` would pass for the list of them."""
    return "the company model" if model == COLLOCATES else model


@dataclass
class Answer:
    measured: MeasuredComparison
    frequencies: pd.DataFrame  # these three are the tables of their names
    senses: pd.DataFrame
    planted: pd.DataFrame

    def __post_init__(self) -> None:
        self.options, self.groups = self.measured.options, self.measured.groups
        self.chosen, self.rankings = self.measured.chosen, self.measured.rankings
        self._name, self._leading = next(iter(self.rankings.items()))
        self._model = in_prose(self._name)
        self._ranking = self._leading.table.set_index("word")
        self._all_differ = self._leading.all_words_differ

    def question(self, named: Sequence[str]) -> str:
        names = self.groups.names
        if not 0 < len(named) <= WORDS_IN_QUESTION:
            return f"Which words differ between {listing(names)}?"
        words = listing([word.replace("_", " ") for word in named])
        if self.groups.are_periods:
            return f"What became of {words} between {names[0]} and {names[-1]}?"
        return f"Does the use of {words} differ between {listing(names)}?"

    def about(self, word: str) -> str:
        """The rest of a sentence that starts with a named word."""
        if counts := self.chosen.too_rare.get(word):
            return too_rare(counts, self.groups.names, self.options.min_count)
        if not self.measured.is_testable:
            return "cannot be tested with these groups."
        return f"{'; '.join([self._use(word), *self._sense(word), *self._frequency(word)])}."

    def _use(self, word: str) -> str:
        if word not in self._ranking.index or pd.isna((row := self._ranking.loc[word])["q"]):
            return f"cannot be compared by {self._model}, which does not have it in every group"
        basis = f"q {stated(row['q'], 'q')} by {self._model}"
        if others := [name for name, flags in self._others.items() if word in flags]:
            basis += f"{', and' if row['flagged'] else ', though'} {listing(others)} "
            basis += f"flag{'s' if len(others) == 1 else ''} it{' too' if row['flagged'] else ''}"
        rank = f"; rank {row['rank']:,} of {len(self._ranking):,} by size"
        return self._leading.verdict(word, self.groups.are_periods, basis, rank)

    def _sense(self, word: str) -> Iterator[str]:
        """On the flagged sense that gains most."""
        rows = self.senses[(self.senses["word"] == word) & self.senses["flagged"]]
        if len(rows):
            sense = rows[rows["sense"] == rows.loc[rows["change"].idxmax(), "sense"]]
            markers = ", ".join(sense["markers"].iloc[0].split()[:MARKERS_NAMED])
            typical = f" (typical words: {markers})" if markers else ""
            which = f"sense {sense['sense'].iloc[0]}{typical}"
            shares = sense.set_index("group")["share"] + 1e-9  # 0.5 % is 1 %
            shares = extremes(shares, "{:.0%}", self.groups.are_periods)
            yield f"the share of its {which} {shares} (q {stated(sense['q'].iloc[0], 'q')})"

    def _frequency(self, word: str) -> Iterator[str]:
        rows = self.frequencies[self.frequencies["word"] == word].set_index("group")
        rates, q = rows["per_million"], rows["q"].iloc[0]
        if rows["flagged"].any():
            form = "{:,.0f}" if rates.max() >= 10 else "{:.1f}"
            shown = extremes(rates, form, self.groups.are_periods)
            yield f"its frequency per million words {shown} (q {stated(q, 'q')})"
        elif pd.notna(q):
            yield f"its frequency differs no more than chance allows (q {stated(q, 'q')})"

    @property
    def _others(self) -> dict[str, list[str]]:
        """The words that the other models flag."""
        tables = {in_prose(n): r.table for n, r in self.rankings.items() if n != self._name}
        return {name: list(table["word"][table["flagged"]]) for name, table in tables.items()}

    def overall(self) -> tuple[str, list[str]]:
        """The text, and the flagged words that end it."""
        if not self.measured.is_testable:
            return "These groups allow no test, so no word is said to differ.", []
        if not (self.options.max_words or self.options.ratings):
            return "No other words were compared.", []
        flagged, count = list(self._ranking.index[self._ranking["flagged"]]), len(self._ranking)
        others = [f"{name} flags {len(words):,}" for name, words in self._others.items() if words]
        beside = f" ({listing(others)})" if others else ""
        some = f"{len(flagged):,}" if flagged else "none"
        verb = "differ" if flagged[1:] else "differs"
        general = "Words in general are used differently in these groups. "
        if self._all_differ:
            verb = "stand out" if flagged[1:] else "stands out"
        said = f"{general if self._all_differ else ''}By {self._model}, {some} of the {count:,} "
        said += f"compared words {verb} beyond chance{beside}"
        ending = ", and these most:" if flagged[WORDS_LISTED:] else ":" if flagged else "."
        return said + ending, flagged[:WORDS_LISTED]

    def caveats(self) -> Iterator[str]:
        rate = self.options.error_rate
        yield from caveats(self.groups, rate)
        if not self.measured.is_testable:
            return
        if not self._leading.has_baseline and self._ranking["flagged"].any():
            yield (
                "Too few words were compared to tell what all words share here, such as a "
                "period's style, so a flag may show only that. 'max_words: 20' tells them apart."
            )
        if few := [name for name, r in self.rankings.items() if r.shuffles < 1 / rate]:
            yield (
                f"With {self.rankings[few[0]].shuffles} shuffles, "
                f"{listing(list(map(in_prose, few)))} cannot flag a word that is the only one to "
                "differ. Remove 'shuffles' from the config."
            )
        for row in self.planted.to_dict("records"):
            is_typical = (row["model"], row["share"]) == (self._name, TYPICAL_SHARE)
            if is_typical and row["found"] < row["planted"]:
                yield (
                    f"A word without a flag may still differ. Of {row['planted']} words that were "
                    f"given another sense in {TYPICAL_SHARE:.0%} of a group's sentences as a "
                    f"trial, {self._model} flags {row['found'] or 'none'}."
                )

    def introduction(self) -> str:
        inside = f" within {held}" if (held := held_constant(self.groups)) else ""
        differs = "stands out from the other words" if self._leading.has_baseline else "differs"
        return (
            f"The corpus is divided by {self.groups.field}. Any two samples of text differ, so "
            f"each word is set against a control, in which the {self.groups.unit} are shuffled "
            f"between the groups{inside}. A word is flagged if it {differs} "
            "further than chance explains. Its q is the share of false flags that one would have "
            "to accept to flag it, "
            f"and up to {self.options.error_rate:g} is accepted. A flag can mean "
            "another topic, genre or spelling as well as another sense, so read the sentences."
        )

    def methods(self) -> str:
        options, groups = self.options, self.groups
        parts = []
        for name, documents, authors in zip(
            groups.names, groups.sizes(groups.documents), groups.known_authors, strict=True
        ):
            by = f" by {authors:,} known author{'' if authors == 1 else 's'}" if authors else ""
            parts.append(f"{name} ({documents:,} document{'' if documents == 1 else 's'}{by})")
        used = "; ".join(
            f"{in_prose(m.name)}, by {self._measure(m)} "
            f"({self.rankings[m.name].shuffles:,} shuffles)"
            for m in self.measured.models
        )
        inside = f", measured and shuffled within {held}" if (held := held_constant(groups)) else ""
        text = [
            (f"For the comparison '{options.name}', we" if options.name else "We")
            + f" divided the corpus by {groups.field} into {listing(parts)}.",
            f"We compared {self._compared()}. The models were {used}.",
            f"A word's move is the distance of its means beyond that in groups of shuffled "
            f"{groups.unit}{inside}. Words were ranked by that or, with an encoder, by that "
            "plus the mean cosine distance between the groups' occurrences.",
        ]
        if self.measured.is_testable:
            is_weighted = 0 < 2 * len(self.chosen.named) < len(self.chosen.words)
            weighted = ", with half of it for the named words" if is_weighted else ""
            text.append(
                f"They were flagged at a false discovery rate of {options.error_rate:g} (Benjamini "
                f"and Hochberg{weighted})."
            )
            tables = {"the senses' shares": self.senses, "the frequencies": self.frequencies}
            if also := [name for name, rows in tables.items() if len(rows)]:
                text.append(f"The same shuffles tested {listing(also)}.")
        return " ".join(text)

    def _compared(self) -> str:
        options, has_authors = self.options, any(self.groups.known_authors)
        if not options.max_words:
            return "only the named words"
        spread = f" and from {options.min_authors} authors" if has_authors else ""
        return (
            f"{len(self.chosen.words):,} words: "
            f"{'those named and ' if self.chosen.named else ''}the commonest "
            f"{'content words' if options.content_only else 'words'} that each group has at least "
            f"{options.min_count} times, in {options.min_documents} documents{spread} (or in half "
            "of a smaller group's)"
        )

    def _measure(self, model: ModelInfo) -> str:
        usual, named = self.options.usual_contexts, self.options.named_contexts
        if model.distilled:
            more = f", or {named} for a named word" if self.chosen.named and named != usual else ""
            reach = self.measured.reaches[str(model.encoder)]
            read = f"with up to {reach} words on each side" if reach else "in their whole sentences"
            if not self.options.max_words:
                return f"the means of up to {named} occurrences a group, read {read}"
            return f"the means of up to {usual} occurrences a group{more}, read {read}"
        if model.algorithm == COLLOCATES:
            return "the mean PPMI-SVD vectors of the words round all occurrences"
        return "a model for each group, aligned by orthogonal Procrustes"
