"""The steps that give every form its term, and list the merged forms for users to check."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.progress import Progress
from typetoken.corpus.normalise import lower_case
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.lemmas import lemma_of
from typetoken.corpus.terms.spelling import Moderniser
from typetoken.corpus.terms.survey import Survey
from typetoken.corpus.terms.table import KIND, columns_of, forms_by_term
from typetoken.files.arrow import write_table
from typetoken.files.spreadsheets import write_tsv


class Choice(NamedTuple):
    form: str
    given: str  # the corpus's own lemma
    spelling: str  # as an encoder reads it
    term: str
    by: str  # which settings made the term differ from the form


class Chooser:
    def __init__(self, survey: Survey, text: TextSettings, merged: Mapping[str, str]) -> None:
        self._survey, self._text, self._merged = survey, text, merged
        self._modern = Moderniser(survey, text.lowercase) if text.spelling == "modern" else str

    def __call__(self, form: str, given: str = "") -> Choice:
        spelling = self._modern(form)
        lemma = self._modern(given) if given else spelling
        if not given and self._text.lemmas is True:
            lemma = self._lemma_of(self._uncapitalised(form, spelling))
        merged = self._merged.get
        if (term := merged(form) or merged(spelling) or merged(lemma) or lemma) == lemma:
            changes = {"spelling": spelling != form, "lemmas": lemma != spelling}
            return Choice(form, given, spelling, lemma, ", ".join(filter(changes.get, changes)))
        # Where the user overrules a spelling, the encoder does not read it either.
        return Choice(form, given, form if form in self._merged else spelling, term, "merge")

    def _uncapitalised(self, form: str, spelling: str) -> str:
        if form.islower():
            return spelling
        counts, lower = self._survey.counts, lower_case(spelling, self._text.language)
        rivals = max(counts.get(form.lower(), 0), counts.get(form, 0))
        if form.isupper() and counts.get(form.capitalize(), 0) > rivals:
            return lower.capitalize()
        return lower if self._survey.is_capitalised_by_position(form) else spelling

    def _lemma_of(self, word: str) -> str:
        lemma = lemma_of(word, self._text.language, self._survey.counts)
        is_german = self._text.language == "german"
        if is_german and word in self._survey.cast and self._survey.acts_as_german_name(word):
            return word
        if is_german and word[0].islower() and lemma[0].isupper() and not self._text.lowercase:
            return word
        # The lexicon has some lemmas in an old spelling.
        lemma = self._modern(lemma) if lemma != word else lemma
        return lower_case(lemma, self._text.language) if self._text.lowercase else lemma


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
    choose, progress, rows = Chooser(survey, text, merged), Progress("forms", len(forms)), []
    for form, given, _ in forms:
        rows.append(choose(form, given))
        progress.advance()
    columns = columns_of(rows, dict.fromkeys(Choice._fields, pa.large_string()))
    counts = pa.array([count for *_, count in forms], pa.int64())
    write_table(terms, KIND, columns | {"count": counts}, merged=merged, phrases=phrases)


def write_terms(terms: Path, shards: Shards, table: Path) -> None:
    """The commonest terms come first. One that has only itself as a form is left out."""
    forms = forms_by_term(terms, shards)
    merged = [term for term, counts in forms.items() if list(counts) != [(term, "")]]
    rows = (
        (term, form, count, by)
        for term in sorted(merged, key=lambda term: (-forms[term].total(), term))
        for (form, by), count in forms[term].most_common()
    )
    write_tsv(table, ("term", "form", "count", "by"), rows)
