"""A German word in today's spelling: by rules, checked against a lexicon and the corpus."""

from collections.abc import Iterable
from heapq import nlargest

from typetoken.corpus.terms import spelling_rules as rules
from typetoken.corpus.terms.languages import FUNCTION_WORDS
from typetoken.corpus.terms.survey import Survey
from typetoken.corpus.terms.tagger import german_tag, lemmas_of, seen_german_tag, tagger_of

MIN_LETTERS = 4  # of a shorter word, almost any variant is a word too
LONG_WORD = 9
MAX_MARKS = 3000  # the commonest words, among which are those that show an old text


class Moderniser:
    def __init__(self, survey: Survey, lowercase: bool) -> None:
        self._survey, self._lexicon, self._lowercase = survey, lemmas_of("german"), lowercase
        self._tagger = tagger_of("german")
        common = nlargest(MAX_MARKS, filter(str.islower, survey.counts), survey.counts.__getitem__)
        self._marks = {word for word in common if self._by_firm_rules(word, word) != word}
        self._in_old_text = survey.counts_near(self._marks)

    def __call__(self, form: str) -> str:
        if not form.replace("'", "").replace("-", "").isalpha():
            return form
        # Among words in today's spelling, Music and Thurn are foreign words and names.
        if 4 * self._in_old_text[form] < self._survey.counts.get(form, 0):
            is_old = "ß" in form or form.lower() in self._marks
            if not is_old or self._by_firm_rules(form.lower(), form) == form.lower():
                return form
        if "-" in form:
            return "-".join(part and self(part) for part in form.split("-"))
        modern = self._modern(form.lower(), form)
        if modern == form.lower() or self._is_name(form, modern):
            return form
        return rules.cased_like(modern, form)

    def _by_firm_rules(self, word: str, form: str) -> str:
        """The word itself if they give none, as for Aerosol, or if it is today's: aussehen."""
        firm = rules.by_firm_rules(word, form[0].isupper())
        restored = rules.with_sharp_s_restored(firm)
        if restored != firm and self._is_known(restored, form):
            lemma = self._tagger.native_lemma(firm)
            return restored if rules.with_sharp_s_restored(lemma) == lemma else firm
        if firm == word or self._is_known(firm, form) or self._count(firm, form):
            return firm
        is_todays = "ß" not in word and self._tagger.native_lemma(word)
        return firm if self._tagger.analyses(firm) and not is_todays else word

    def _modern(self, word: str, form: str) -> str:
        firm, closed = self._by_firm_rules(word, form), FUNCTION_WORDS["german"]
        if form[-1] == "ß" and firm not in closed and (plain := f"{form[:-1]}s") in closed:
            is_verb = firm in self._lexicon or self._tagger.analyses(firm)
            return word if is_verb else plain  # biß is bis or biss
        if self._is_known(firm, form):
            # The lexicon also has Latin spellings with c, so here the corpus decides.
            others = rules.usual_variants(firm)[1:] if rules.LATIN_C(firm) else []
            return self._best((v for v in others if self._count(v, form)), form) or firm
        if self._is_known(word, form) and "ß" not in word:
            return word
        usual = rules.usual_variants(firm) if len(word) >= MIN_LETTERS or word[0] in "vj" else []
        # The lexicon also has Swiss spellings, such as blosse.
        usual = [v for v in usual if v == firm or rules.with_sharp_s_restored(v) != firm]
        if best := self._best(usual, form):
            return best
        # The corpus vouches for compounds that the lexicon lacks.
        form_count = self._survey.counts.get(form, 0)
        for variant in usual[1:]:
            if len(variant) >= LONG_WORD and self._count(variant, form) > form_count:
                return variant
        if self._is_known(f"{firm}e", form):  # as in verse and speech
            return firm
        doubtful = (
            variant
            for start in usual[:1] + usual[1:][-1:]
            for variant in rules.doubtful_variants(start)
            if len(word) >= LONG_WORD or "'" in word or self._count(variant, form) > 2 * form_count
        )
        return self._best(doubtful, form) or firm

    def _best(self, variants: Iterable[str], form: str) -> str | None:
        """Of those in the lexicon, the commonest in the corpus."""
        known = [variant for variant in variants if self._is_known(variant, form)]
        best = max(known, key=lambda variant: self._count(variant, form), default=None)
        return best and rules.with_sharp_s_reformed(best, form[0].isupper())

    def _is_known(self, word: str, form: str) -> bool:
        """Whether the lexicon has the word, or the noun if the form may be one."""
        maybe_noun = self._lowercase or form[0].isupper()
        return word in self._lexicon or (maybe_noun and word.capitalize() in self._lexicon)

    def _count(self, word: str, form: str) -> int:
        return self._survey.counts.get(rules.cased_like(word, form), 0)

    def _is_name(self, form: str, modern: str) -> bool:
        if not form[0].isupper() or self._survey.is_capitalised_by_position(form):
            return False
        noun = modern.capitalize()
        if form in self._lexicon and seen_german_tag(form) == "NE":
            return True
        seldom_determined = self._survey[form].determined_share < 0.25
        if noun in self._lexicon and seldom_determined and german_tag(noun) == "NE":
            return True
        return self._survey.acts_as_german_name(form) and (
            form in self._lexicon or form in self._survey.cast or noun not in self._lexicon
        )
