"""How the corpus uses each of its word forms, beyond how often."""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from typetoken.corpus.normalise import APOSTROPHES
from typetoken.corpus.shards import (
    GIVEN,
    TAG_COLUMNS,
    Shards,
    Vocabulary,
    read_sentences,
    read_types,
)
from typetoken.corpus.terms.languages import GERMAN_DETERMINERS, TITLES
from typetoken.files.arrow import read_facts, read_table

MIN_EVIDENCE = 10  # occurrences from which a share says something
NAMES_TAKE_ARTICLES = 0.04  # at most this often
CLEARLY = 5  # times as often as another word, for the corpus to speak for one
STRETCH, MARKS = 2000, 2  # words, and the marks among them that show a kind of text
_ELIDED = re.compile(rf"(?<![\w'‚{APOSTROPHES}])(\w+)['’ʼ](?![\w'’])").findall


class Use(NamedTuple):
    count: int = 0  # type: ignore[assignment]
    opening: int = 0  # as a sentence's first word
    determined: int = 0  # after an article or the like, perhaps with a word between
    tagged: int = 0  # by the corpus itself; the next two are of these
    as_name: int = 0
    as_function: int = 0

    @property
    def determined_share(self) -> float:
        return self.determined / max(self.count, 1)


class Survey:
    def __init__(self, shards: Shards, articles: Container[str] = GERMAN_DETERMINERS) -> None:
        self.shards, self._rows = shards, Vocabulary()
        self._uses = np.zeros((0, len(Use._fields)), np.int64)
        self.given: Counter[tuple[str, str]] = Counter()  # forms with the corpus's own lemmas
        self.cast: set[str] = set()
        for shard in shards:
            table = read_table(shard.types, "counts")
            types = [word.partition(GIVEN) for word in table["word"].to_pylist()]
            forms, counts = [form for form, _, _ in types], table["count"].to_numpy()
            untagged = np.zeros_like(counts)
            tags = [table[name] if name in table.column_names else untagged for name in TAG_COLUMNS]
            positions = _positions(shard.sentences, forms, articles)
            shard_uses = np.column_stack([counts, *positions, *tags])
            rows = [self._rows[form] for form in forms]
            self._uses = np.pad(self._uses, ((0, len(self._rows) - len(self._uses)), (0, 0)))
            np.add.at(self._uses, rows, shard_uses)
            for (form, _, lemma), count in zip(types, counts.tolist(), strict=True):
                if lemma and count:
                    self.given[form, lemma] += count
            names = read_facts(shard.types, "counts").get("names", ())
            self.cast.update(name for name in names if name.lower() not in TITLES)
        totals = zip(self._rows, self._uses[:, 0].tolist(), strict=True)
        self.counts = {form: count for form, count in totals if count}

    def __getitem__(self, form: str) -> Use:
        return Use(*self._uses[self._rows[form]].tolist()) if form in self._rows else Use()

    @cached_property
    def elided(self) -> Counter[str]:
        """How often each form ends in an apostrophe that closes no quotation of it."""
        counts = Counter[str]()
        for shard in self.shards:
            for batch in read_sentences(shard.sentences, ["text"]):
                has_apostrophe = pc.match_substring_regex(batch["text"], "['’ʼ]")
                for text in batch["text"].filter(has_apostrophe).to_pylist():
                    counts.update(_ELIDED(text))
        return counts

    def counts_near(self, marks: Container[str]) -> Counter[str]:
        """How often each form stands in a stretch that has some of the marks, or is too short."""
        totals = Counter[str]()
        for shard in self.shards:
            forms = [word.partition(GIVEN)[0] for word in read_types(shard.types).to_pylist()]
            is_mark, counts = np.array([form in marks for form in forms]), np.zeros(len(forms), int)
            for batch in read_sentences(shard.sentences, ["words"]):
                words = batch["words"].values.to_numpy()
                for stretch in np.array_split(words, max(len(words) // STRETCH, 1)):
                    if len(stretch) < STRETCH or is_mark[stretch].sum() >= MARKS:
                        np.add.at(counts, stretch, 1)
            for number in np.flatnonzero(counts):  # a form has a number for each of its lemmas
                totals[forms[number]] += int(counts[number])
        return totals

    def counts_between(
        self, before: Container[str], after: Container[str] | None = None
    ) -> Counter[str]:
        """How often each form follows one of some words, before a sign or one of some others."""
        totals = Counter[str]()
        for shard in self.shards:
            forms = read_types(shard.types).to_pylist()
            opens = np.array([form.lower() in before for form in forms], bool)
            closes = np.array([after is None or form.lower() in after for form in forms], bool)
            lengths = np.array([len(form) for form in forms], int)
            counts = np.zeros(len(forms), int)
            for batch in read_sentences(shard.sentences, ["words", "starts"]):
                words, starts = (batch[name].values.to_numpy() for name in ("words", "starts"))
                gaps = np.roll(starts, -1) - starts - lengths[words]
                goes_on = (gaps == 0) | (gaps == 1)
                follows = np.roll(opens[words] & goes_on, 1)
                is_between = follows & (np.roll(closes[words], -1) | ~goes_on)
                counts += np.bincount(words[is_between], minlength=len(forms))
            totals.update({forms[number]: int(counts[number]) for number in np.flatnonzero(counts)})
        return totals

    def is_capitalised_by_position(self, form: str) -> bool:
        """Whether it has its capital only because it opens sentences or verses."""
        if not form[0].isupper() or form.lower() not in self.counts:
            return False
        use = self[form]
        is_no_noun = form.isupper() or use.determined_share < NAMES_TAKE_ARTICLES
        is_rarer = self.counts[form.lower()] > use.count
        return use.opening >= 0.6 * use.count or (is_no_noun and is_rarer)

    def acts_as_german_name(self, form: str) -> bool:
        if not form[0].isupper() or self.is_capitalised_by_position(form):
            return False
        use = self[form]
        if form in self.cast:  # which also has roles, such as the king
            return use.determined_share < 0.25
        return use.count >= MIN_EVIDENCE and use.determined_share < NAMES_TAKE_ARTICLES


def _positions(
    sentences: Path, forms: list[str], articles: Container[str]
) -> tuple[np.ndarray, np.ndarray]:
    determiner = np.array([form.lower() in articles for form in forms], bool)
    endings = ("e", "en", "er", "es", "em") if articles is GERMAN_DETERMINERS else ()
    adjective = np.array([form.islower() and form.endswith(endings) for form in forms], bool)
    opening, determined = np.zeros((2, len(forms)), np.int64)
    for batch in read_sentences(sentences, ["words"]):
        words, bounds = batch["words"].values.to_numpy(), batch["words"].offsets.to_numpy()
        first = np.zeros(len(words), bool)
        first[bounds[:-1][np.diff(bounds) > 0]] = True
        after = np.roll(determiner[words], 1) & ~first
        after |= np.roll(after & adjective[words], 1) & ~first
        opening += np.bincount(words[first], minlength=len(forms))
        determined += np.bincount(words[after], minlength=len(forms))
    return opening, determined
