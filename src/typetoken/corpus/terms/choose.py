"""The steps that give every form its term, and list the merged forms for users to check."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from typetoken.config.text import TAGGED, TextSettings
from typetoken.core.errors import InputError
from typetoken.core.progress import Progress
from typetoken.corpus.normalise import lower_case
from typetoken.corpus.shards import Shards, read_sentences, read_types
from typetoken.corpus.terms.clear_lemmas import ClearLemmas, FrenchLemmas
from typetoken.corpus.terms.forms import merges
from typetoken.corpus.terms.readings import Reading, Readings
from typetoken.corpus.terms.sentence_tags import SLOTS, as_costs, stored_model
from typetoken.corpus.terms.spelling import Moderniser
from typetoken.corpus.terms.survey import Survey
from typetoken.corpus.terms.table import KIND, ShardWords
from typetoken.files.arrow import write_table
from typetoken.files.spreadsheets import write_tsv

_BY = ("", "lemmas"), ("spelling", "spelling, lemmas")


class Choice(NamedTuple):
    form: str
    given: str  # the corpus's own lemma
    spelling: str  # as an encoder reads it
    term: str
    by: str  # which settings made the term differ from the form


class Chooser:
    def __init__(self, survey: Survey, text: TextSettings, merged: Mapping[str, str]) -> None:
        self._text, self._merged = text, merged
        is_modern = text.spelling == "modern"
        self._modern = cache(Moderniser(survey, text.lowercase)) if is_modern else str
        self._lemma: Callable[[str], str] = str
        self.readings = None
        if text.lemmas is True and text.language in TAGGED:
            self.readings = Readings(survey, text.language, text.lowercase)
        elif text.lemmas is True:
            kind = FrenchLemmas if text.language == "french" else ClearLemmas
            self._lemma = kind(survey, text.language)

    def __call__(self, form: str, given: str) -> tuple[list[Choice], list[Reading]]:
        """One choice for each of the form's readings, or else one for all its tokens."""
        spelling = self._modern(form)
        readings = self.readings(form, spelling) if self.readings else []
        lemmas = [reading.lemma for reading in readings] or [self._lemma(given or spelling)]
        return [self._choice(form, given, spelling, lemma) for lemma in lemmas], readings

    def _choice(self, form: str, given: str, spelling: str, lemma: str) -> Choice:
        if lemma != spelling and (given or "ß" in lemma):  # HanTa's German is from before 1996
            lemma = self._modern(lemma)
        if self._text.lowercase:
            lemma = lower_case(lemma, self._text.language)
        merged = self._merged.get
        if (term := merged(form) or merged(spelling) or merged(lemma) or lemma) == lemma:
            return Choice(form, given, spelling, lemma, _BY[spelling != form][lemma != spelling])
        # Where the user overrules a spelling, the encoder does not read it either.
        return Choice(form, given, form if form in self._merged else spelling, term, "merge")


def _forms(survey: Survey) -> Iterator[tuple[str, str, int]]:
    without_lemma = dict(survey.counts)
    for (form, given), count in survey.given.items():
        without_lemma[form] -= count
        yield form, given, count
    yield from ((form, "", count) for form, count in without_lemma.items() if count)


def choose_terms(
    shards: Shards, terms: Path, text: TextSettings, merged: dict[str, str], phrases: dict[str, str]
) -> None:
    """`merged` has the user's term for some forms, and `phrases` for some runs of words."""
    survey = Survey(shards)
    if text.lemmas == "given" and not survey.given:
        raise InputError(
            "config, text: 'lemmas: given' is set, but no file of the corpus has lemmas. "
            "Set 'lemmas: true' to have them found."
        )
    forms = sorted(_forms(survey), key=lambda entry: (-entry[2], entry))
    # The user may name a form that the corpus has only otherwise inflected.
    named = {word for words in phrases for word in words.split("_")} - survey.counts.keys()
    forms += [(word, "", 0) for word in sorted(named)]
    choose, progress = Chooser(survey, text, merged), Progress("forms", len(forms))
    # Flat lists, since millions of small ones would keep the garbage collector busy.
    cells, counts, slot_rows, slots = list[str](), list[int](), list[int](), list[Any]()
    for form, given, count in forms:
        choices, readings = choose(form, given)
        row_of: dict[str, int] = {}
        for choice in choices:
            if choice.term not in row_of:
                row_of[choice.term] = len(counts)
                cells += choice
                counts.append(count)
        # A form with fewer readings repeats them.
        slot_rows += ([row_of[choice.term] for choice in choices] * SLOTS)[:SLOTS]
        slots += ([value for reading in readings for value in reading[1:]] * SLOTS)[: 3 * SLOTS]
        progress.advance()
    names, model = Choice._fields, None
    columns = [pa.array(cells[n :: len(names)], pa.large_string()) for n in range(len(names))]
    table = pa.table([*columns, pa.array(counts, pa.int64())], names=[*names, "count"])
    if choose.readings and counts:
        tagger = choose.readings.tagger
        model = stored_model(tagger.transitions(), [tagger.number[s] for s in tagger.tags.signs])
        tags = np.array([tagger.number[tag] for tag in slots[::3]], np.uint8).reshape(-1, SLOTS)
        values = (np.reshape(slots[n::3], (-1, SLOTS)) for n in (1, 2))
        costs = [as_costs(each - each.max(1, keepdims=True)) for each in values]
        rows = np.reshape(slot_rows, (-1, SLOTS))
        table = _as_tagged(table, rows, np.hstack([tags, *costs]), model, shards)
    write_table(terms, KIND, table, merged=merged, phrases=phrases, tagger=model)


def _as_tagged(
    table: pa.Table, slot_rows: np.ndarray, slots: np.ndarray, model: dict[str, Any], shards: Shards
) -> pa.Table:
    """Counts each row's tokens, drops the readings that none takes, and sorts by the counts."""
    form_of = np.zeros(len(table), np.int64)
    form_of[slot_rows] = np.arange(len(slot_rows))[:, None]

    def with_slots(table: pa.Table, rows: np.ndarray, forms: np.ndarray) -> pa.Table:
        for name, values in (("slot_rows", rows.astype(np.int32)), ("slots", slots)):
            column = pa.FixedSizeListArray.from_arrays(values[forms].ravel(), values.shape[1])
            table = table.append_column(name, column)
        return table

    counts, unsorted = np.zeros(len(table), np.int64), with_slots(table, slot_rows, form_of)
    for shard in shards:
        words = ShardWords(read_types(shard.types), unsorted, model)
        for batch in read_sentences(shard.sentences, ["words", "starts"]):
            counts += np.bincount(words.numbers[words.of_tokens(batch)], minlength=len(table))
    commonest = slot_rows[np.arange(len(slot_rows)), counts[slot_rows].argmax(1)]
    slot_rows = np.where(counts[slot_rows] > 0, slot_rows, commonest[:, None])
    kept = np.unique(slot_rows)
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    moved_to = np.zeros(len(table), np.int64)
    moved_to[kept] = np.arange(len(kept))
    table = table.drop_columns("count").append_column("count", pa.array(counts)).take(kept)
    return with_slots(table, moved_to[slot_rows], form_of[kept])


def write_terms(terms: Path, shards: Shards, table: Path) -> None:
    """The commonest terms come first. One that has only itself as a form is left out."""
    forms = defaultdict[str, Counter[tuple[str, str]]](Counter)
    for term, form, by, count in merges(terms, shards):
        forms[term][form, by] += count
    merged = [term for term, counts in forms.items() if list(counts) != [(term, "")]]
    rows = (
        (term, form, count, by)
        for term in sorted(merged, key=lambda term: (-forms[term].total(), term))
        for (form, by), count in forms[term].most_common()
    )
    write_tsv(table, ("term", "form", "count", "by"), rows)
