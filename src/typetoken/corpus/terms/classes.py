"""The step that tells content words, function words and names apart."""

from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from typetoken.config.text import LeaveOut
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.languages import DETERMINERS, DIVINE, FUNCTION_WORDS, TITLES
from typetoken.corpus.terms.survey import MIN_EVIDENCE, NAMES_TAKE_ARTICLES, Survey
from typetoken.corpus.terms.table import CONTENT, FUNCTION, KIND, NAME, Terms
from typetoken.corpus.terms.tagger import german_tag, lemmas_of, seen_german_tag
from typetoken.files.arrow import read_table, write_table
from typetoken.files.spreadsheets import write_tsv

MAX_FORMS = 200_000  # the commonest; the others count as content words
NOUNS_TAKE_ARTICLES = 0.12  # at least this often, where a name that is also a word seldom does


class Classifier:
    def __init__(self, survey: Survey, language: str) -> None:
        self._survey, self._language, self._german = survey, language, language == "german"
        by_count = sorted(survey.counts, key=lambda form: (-survey.counts[form], form))
        self.forms = by_count[:MAX_FORMS]

    def __call__(self, form: str, spelling: str) -> str:
        use, survey = self._survey[form], self._survey
        if spelling.lower() in DIVINE[self._language]:
            return CONTENT
        if 2 * use.tagged > use.count:
            if 2 * use.as_name > use.tagged:  # treebanks tag "Americans" so
                return CONTENT if not self._german and self._is_common_word(form) else NAME
            return FUNCTION if 2 * use.as_function > use.tagged else CONTENT
        by_position = survey.is_capitalised_by_position(form) or use.opening == use.count
        is_noun = self._german and use.determined_share > 0.2  # as in "das Sein"
        if not any(map(str.isalpha, form)) or len(form.rstrip(".")) == 1:
            return FUNCTION
        may_be_function_word = form.islower() or by_position or not is_noun
        if may_be_function_word and spelling.lower() in FUNCTION_WORDS[self._language]:
            return FUNCTION
        if form.islower():
            is_cast = form in survey.cast and form.title() not in survey.counts
            return NAME if is_cast and not self._german else CONTENT
        if survey.is_capitalised_by_position(form):
            return CONTENT
        return NAME if self._is_name(form, spelling) else CONTENT

    def _is_common_word(self, form: str) -> bool:
        """Whether a capitalised form is a people, a faith or an office, and so no name.

        The lexicon has such a word in lower case or inflects it. That holds for "Pierre" too, but
        only the common word takes articles, in one of its forms.
        """
        lexicon, survey = lemmas_of(self._language), self._survey
        head = form.rpartition("-")[2] or form  # as in "Austro-Hungarian"
        lemma = lexicon.get(head) or lexicon.get(head.lower(), head)
        if not DETERMINERS[self._language]:
            return lexicon.get(lemma.lower(), "").islower() and form not in survey.cast
        forms = (form, lemma.title()) if head == form else (form,)
        share = max(survey[each].determined_share for each in forms)
        is_word = head.lower() in lexicon or lemma in self._inflected
        return is_word and share >= NOUNS_TAKE_ARTICLES

    @cached_property
    def _inflected(self) -> set[str]:
        lexicon = lemmas_of(self._language)
        return {lemma for form in self.forms if (lemma := lexicon.get(form, form)) != form}

    def _is_name(self, form: str, spelling: str) -> bool:
        use, survey = self._survey[form], self._survey
        if not self._german:
            inside = use.count - use.opening
            keeps_capital = inside > 2 * survey.counts.get(form.lower(), 0)
            return (form in survey.cast or keeps_capital) and not self._is_common_word(form)
        known = spelling in lemmas_of("german")
        if use.count < MIN_EVIDENCE / 3:  # too many to ask the tagger about
            return form in survey.cast and not use.determined
        if spelling.lower() in TITLES:
            return False
        if seen_german_tag(spelling) == "NN":  # a common noun, such as Faust or Tod
            return form in survey.cast and use.determined_share < NAMES_TAKE_ARTICLES
        if german_tag(spelling) == "NE":
            seldom_determined = use.determined_share < (0.5 if known else 0.25)
            is_common_word = spelling.lower() in lemmas_of("german")
            return (seldom_determined and not is_common_word) or survey.acts_as_german_name(form)
        return survey.acts_as_german_name(form) and (form in survey.cast or not known)


def classify_words(shards: Shards, classes: Path, terms: Terms, leave_out: LeaveOut) -> None:
    """A term has the class of most of its occurrences. `shards` have the forms."""
    language = terms.text.language
    survey = Survey(shards, DETERMINERS[language])
    classify, votes = Classifier(survey, language), defaultdict[str, Counter[str]](Counter)
    if terms.table:
        for row in read_table(terms.table, KIND).slice(0, MAX_FORMS).to_pylist():
            votes[row["term"]][classify(row["form"], row["spelling"])] += row["count"]
    else:
        for form in classify.forms:
            votes[form][classify(form, form)] += survey.counts[form]
    kinds = {term: by_class.most_common(1)[0][0] for term, by_class in votes.items()}
    listed = dict.fromkeys(map(terms, leave_out.words), CONTENT)
    unwanted = {FUNCTION: leave_out.function_words, NAME: leave_out.names, CONTENT: False}
    rows = [
        (term, kind, votes[term].total(), unwanted[kind] or term in listed)
        for term, kind in (listed | kinds).items()
        if kind != CONTENT or term in listed
    ]
    rows.sort(key=lambda row: (-row[2], row[0]))
    types = {"term": pa.string(), "class": pa.string(), "count": pa.int64(), "left_out": pa.bool_()}
    columns = [[row[n] for row in rows] for n in range(len(types))]
    write_table(classes, "classes", pa.table(columns, schema=pa.schema(types)))


def write_classes(classes: Path, table: Path) -> None:
    """A step of its own, since `check` needs the classes and must leave the results alone."""
    stored = read_table(classes, "classes")
    write_tsv(table, stored.column_names, zip(*stored.to_pydict().values(), strict=True))
