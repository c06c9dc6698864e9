"""Which words differ between periods or authors: the comparisons that the config asks for."""

import math
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from typetoken.config.encoders import Encoder
from typetoken.config.extras import COLLOCATES, Comparison
from typetoken.core.errors import InputError, located_at
from typetoken.core.progress import log
from typetoken.corpus.selections.variants import true_and_shuffled
from typetoken.extras.base import Spec
from typetoken.extras.change.comparison import Asked
from typetoken.files.arrow import read_table
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import parse_number
from typetoken.files.tables import MAX_TITLE_ROWS, Row, read_rows
from typetoken.files.workspace import Workspace

_COLUMNS = ("word|wort|lexeme?|lemma|target", "change|wandel|score|rating|graded|lsc")
_TOTAL = re.compile(r"(total|sum|summe|gesamt\w*|mean|average|mittelwert|durchschnitt):?", re.I)


def _header(rows: list[Row]) -> tuple[int, list[int], int]:
    """Where the items begin, the columns of word and rating, and how many there are in all."""
    for number, row in enumerate(rows[:MAX_TITLE_ROWS], 1):
        matches = [
            [index for index, cell in enumerate(row.cells) if re.fullmatch(name, cell, re.I)]
            for name in _COLUMNS
        ]
        if all(matches):
            return number, [indices[0] for indices in matches], len(row.cells)
    return 0, [0, 1], 2


def _ends_in_a_total(ratings: dict[str, float]) -> bool:
    """Whether the last row is a sum or mean. Its value must fit, since *Summe* may be rated."""
    *values, last = ratings.values()
    if len(values) < 2 or not _TOTAL.fullmatch(next(reversed(ratings))):
        return False
    total = sum(values)
    return any(math.isclose(last, value, abs_tol=0.005) for value in (total, total / len(values)))


def read_ratings(file: InputFile) -> dict[str, float]:
    rows = read_rows(file, min_columns=2)
    start, columns, width = _header(rows)
    ratings: dict[str, float] = {}
    for line, cells in rows[start:]:
        with located_at(f"{file}, line {line}"):
            if not max(columns) < len(cells) <= width or len(cells[columns[0]].split()) != 1:
                raise InputError(
                    "expected one word and its rating. Name those columns 'word' and 'change'."
                )
            word, rating = cells[columns[0]], parse_number(cells[columns[1]])
            if ratings.setdefault(word, rating) != rating:
                raise InputError(f"'{word}' has another rating above. Keep one.")
    if not ratings:
        raise InputError(f"{file} has no ratings. Give it the columns 'word' and 'change'.")
    if _ends_in_a_total(ratings):
        log.warning(f"warning: {file}: the last row, '{ratings.popitem()[0]}', is no rated word.")
    return ratings


class ChangeSpec(Spec):
    has_pass = remakes_models = shows_words = quotes = True

    def wanted(self, usable: list[str]) -> list[str]:
        own = [e.name for e in self.config.all_encoders if e not in self.config.encoders]
        self._usual = [*(model for model in usable if model not in own), COLLOCATES]
        lists = map(self._models, self.config.change.each.values())
        return [model for models in lists for model in models if model != COLLOCATES]

    def _leading(self, options: Comparison) -> list[str]:
        encoder = self.config.leading_encoder(options) if self.on else None
        return encoder.models[:1] if encoder else []

    def _models(self, options: Comparison) -> list[str]:
        return list(dict.fromkeys([*self._leading(options), *(options.models or self._usual)]))

    def prepare(self) -> None:
        each = self.config.change.each
        self.comparisons = {name: self._asked(options) for name, options in each.items()}
        for name, asked in self.comparisons.items():
            for model in self.trained_in(name):
                variants = true_and_shuffled(name, asked.options.trained_shuffles)
                self.variants.setdefault(model, []).extend(variants)

    def trained_in(self, comparison: str) -> list[str]:
        return [model for model in self.trained if model in self.comparisons[comparison].models]

    def _asked(self, options: Comparison) -> Asked:
        inside = f"{options.name}, " if options.name else ""
        if self.on and not options.by:
            self.refuse(f"{options.name or 'it'} needs 'by', the metadata field to split by.")
        file = self.file(options.ratings, f"{inside}ratings") if options.ratings else None
        rated = read_ratings(file) if file else {}
        if self.on and not (options.max_words or options.words or rated):
            self.refuse(f"{inside}'max_words: 0' follows only your 'words'. Name some.")
        return Asked(
            options=options,
            models=self._models(options),
            leading=self._leading(options),
            shown=self.words(options.words, f"{inside}words"),
            ratings={self.normalise(word).strip(): rating for word, rating in rated.items()},
        )

    def by_reach(self, encoder: Encoder) -> dict[int | None, list[str]]:
        """The comparisons that use it. They share a pass if they share their reach."""
        using = defaultdict(list)
        for key, asked in self.comparisons.items():
            if set(encoder.models) & set(asked.models):
                using[asked.options.reach].append(key)
        return using

    def sampled(self, comparison: str) -> int:
        """The most occurrences that an encoder reads for it."""
        asked = self.comparisons[comparison]
        usual = asked.options.max_words * asked.options.usual_contexts
        named = len(asked.named) * asked.options.named_contexts
        return (usual + named) * len(self.group_shares(comparison))

    def group_shares(self, comparison: str) -> list[float]:
        """Of the corpus, in each group. Until it is divided, they are taken to be equal."""
        groups = Path(Workspace.GROUPS.format(comparison=comparison))
        stretches = Path(Workspace.STRETCHES)
        if groups.exists() and stretches.exists():
            numbers = read_table(groups, "groups")["group"].to_numpy()
            words = read_table(stretches, "stretches", ["words"])["words"].to_numpy()
            if len(numbers) == len(words):
                return list(np.bincount(numbers + 1, words)[1:] / words.sum())
        count = max(len(self.comparisons[comparison].options.groups), 2)
        return [1 / count] * count
