"""Lemmas for languages without a tagger: a form that can be two words merges only on evidence.

simplemma's lexicon gives a form one lemma, and does not say if it could have another. Those others
are found by analogy with the endings of the lexicon's own entries.
"""

import re
from collections import Counter, defaultdict
from itertools import islice

from simplemma import Lemmatizer

from typetoken.corpus.normalise import lower_case, shared_start
from typetoken.corpus.terms.languages import CODES, FUNCTION_WORDS
from typetoken.corpus.terms.survey import CLEARLY, Survey
from typetoken.corpus.terms.tagger import lemmas_of

SAMPLE = 30_000  # entries from which the endings are learnt
USUAL_ENDING = 0.001  # the least share of them
MIN_STEM = 3
VERB_FORMS = 8  # no French noun has so many, and few pronouns anywhere
RARE = 3


def _parts_are_alike(form: str, lemma: str) -> bool:
    return [part[:2] for part in form.split("-")] == [part[:2] for part in lemma.split("-")]


class ClearLemmas:
    def __init__(self, survey: Survey, language: str) -> None:
        self._survey, self._language, self._lexicon = survey, language, lemmas_of(language)
        self._closed = FUNCTION_WORDS[language]
        self._guess = Lemmatizer(cache_max_size=0).lemmatize
        self._forms = Counter(lemma for form, lemma in self._lexicon.items() if form != lemma)
        self._tokens = Counter[str]()  # of each lemma
        for form, count in survey.counts.items():
            self._tokens[self._lexicon.get(form, form)] += count
        step, changes = len(self._lexicon) // SAMPLE + 1, Counter[tuple[str, str]]()
        for form in islice(self._lexicon, 0, None, step):
            stem = shared_start(form, lemma := self._lexicon[form])
            changes[form[stem:], lemma[stem:]] += 1
        self._endings = defaultdict(list)  # of lemmas, by those of forms
        for (of_form, of_lemma), count in changes.items():
            if count > USUAL_ENDING * changes.total():
                self._endings[of_form].append(of_lemma)

    def __call__(self, form: str) -> str:
        lemma = self._lemma(word := self._uncapitalised(form))
        # The lexicon has dis-moi for dis-je.
        return lemma if "-" not in word or _parts_are_alike(word, lemma) else word

    def _lemma(self, word: str) -> str:
        listed, counts = self._lexicon.get(word), self._survey.counts
        if not any(map(str.isalpha, word)) or word.endswith(".") or len(word) < 2 - bool(listed):
            return word
        if listed is None or word[0].isupper():
            guessed = listed or self._guess(word, CODES[self._language])
            return guessed if guessed in counts and guessed.islower() == word.islower() else word
        is_word = listed.replace("-", "").replace("'", "").isalpha()
        if not is_word or listed.islower() != word.islower():
            return word
        is_closed = word in self._closed or listed in self._closed
        if is_closed and self._forms[listed] < 2 * VERB_FORMS:
            # The French lexicon has lui for elles, son for ma, and moi for mois.
            is_alike = listed[0] == word[0] and len(listed) <= len(word)
            return listed if is_alike and {word, listed} <= self._closed else word
        return listed if word in self._closed else self._chosen(word, listed)

    def _uncapitalised(self, form: str) -> str:
        """Without a capital that comes from the start of a sentence or verse, or from a heading."""
        counts, lower = self._survey.counts, lower_case(form, self._language)
        if form == lower or len(form) == 1:  # A may stand for À
            return form
        if form.isupper() and counts.get(form.capitalize(), 0) > counts.get(lower, 0):
            form = form.capitalize()
        use = self._survey[form]
        is_common = lower in self._closed or (lower in self._lexicon and form not in self._lexicon)
        only_opens = is_common and use.opening == use.count
        return lower if only_opens or self._survey.is_capitalised_by_position(form) else form

    def _candidates(self, word: str, listed: str) -> set[str]:
        """The lemmas that the word may be a form of, and perhaps the word itself."""
        cuts = range(max(MIN_STEM, len(word) - 8), len(word) + 1)
        analogous = {word[:cut] + end for cut in cuts for end in self._endings.get(word[cut:], ())}
        return {listed, *(lemma for lemma in (word, *analogous) if self._forms[lemma])}

    def _evidence(self, lemma: str, word: str) -> int:
        """The tokens of the lemma's other forms."""
        is_its = self._lexicon.get(word) == lemma
        return self._tokens[lemma] - is_its * self._survey.counts.get(word, 0)

    def _chosen(self, word: str, listed: str) -> str:
        """The lexicon's lemma, if the corpus has it clearly more often than any rival."""
        others = self._candidates(word, listed) - {listed}
        rivals = [other for other in others if self._lexicon.get(other) != listed or other == word]
        doubt = max((self._evidence(rival, word) for rival in rivals), default=0)
        is_clear = not rivals or self._evidence(listed, word) > CLEARLY * doubt
        return listed if is_clear else word


_BEFORE_NOUNS = """un une des du au aux cet cette ces mon ma mes ton ta tes son sa ses notre nos
votre vos leurs quelques plusieurs chaque"""
_BEFORE_VERBS = "je j' tu il elle on ils elles qui ne n' me m' te t' se s' y lui"
_BEFORE_EITHER = "le la les l' ce leur"
_PARTICIPLE = re.compile(r"(.+(?:é|i|u|is|it|ert|int))e?s?").fullmatch
_WOMAN = re.compile(r"(?:trice|euse|ère|ente|ante)s?$").search
_FEMININE = re.compile(r".{3,}(?:al|ell|ain|ienn|iv|eus|ant|ent|ois|ais)e").fullmatch


class FrenchLemmas(ClearLemmas):
    """A great many French forms are a noun or a verb, and the words round them show which."""

    def __init__(self, survey: Survey, language: str) -> None:
        super().__init__(survey, language)
        auxiliaries = {w for w in survey.counts if self._lexicon.get(w) in ("avoir", "être")}
        articles = set(_BEFORE_NOUNS.split())
        or_pronouns = articles.union(_BEFORE_EITHER.split())
        self._after_article = survey.counts_between(articles)
        self._determined = survey.counts_between(or_pronouns)
        # Unlike the adjective in "une belle maison".
        self._as_noun = survey.counts_between(or_pronouns, self._closed)
        self._as_finite = survey.counts_between(set(_BEFORE_VERBS.split()))
        self._as_participle = survey.counts_between(auxiliaries)

    def _is_often(self, counts: Counter[str], word: str) -> bool:
        return CLEARLY * counts[word] > self._survey.counts.get(word, 0)

    def _chosen(self, word: str, listed: str) -> str:
        candidates = self._candidates(word, listed)
        participle = (match := _PARTICIPLE(word)) and match[1]
        if participle and participle in self._lexicon and listed in (participle, f"{participle}e"):
            candidates |= self._candidates(participle, self._lexicon[participle])
        verbs = {lemma for lemma in candidates if self._forms[lemma] >= VERB_FORMS}
        verb = self._commonest(verbs, word, listed)
        is_finite = self._is_often(self._as_finite, word)
        singular, count = self._singular(word), self._survey.counts.get(word, 0)
        if verbs == candidates and not singular:
            return verb
        is_ever_noun = CLEARLY**2 * self._after_article[word] > count
        if verbs and not is_ever_noun and not self._is_often(self._determined, word):
            has_plural = self._forms[word] and word.endswith("e")
            is_in_use = self._evidence(verb, word) > CLEARLY * bool(has_plural)
            is_in_use = is_in_use and CLEARLY * self._evidence(verb, word) > count  # ensuite
            if participle and (is_in_use or self._is_often(self._as_participle, word)):
                return verb
            if is_finite and (self._as_finite[word] > 1 or not has_plural):
                return verb
            if is_in_use and word.endswith("ant") and not self._forms[word]:
                return verb
        if verbs and (is_finite or (participle and not self._determined[word])):
            return word
        if self._is_often(self._as_noun, word) or self._is_often(self._as_noun, singular):
            return singular or word
        masculine = self._masculine(singular or word)
        may_be_noun = self._determined[word] or _WOMAN(word)
        return word if count < RARE and may_be_noun and masculine != singular else masculine

    def _commonest(self, verbs: set[str], word: str, listed: str) -> str:
        """The word itself, unless one of the verbs is clearly the commonest."""
        ranked = sorted(verbs, key=lambda verb: (-self._evidence(verb, word), verb != listed, verb))
        evidence = [self._evidence(verb, word) for verb in ranked]
        return ranked[0] if ranked and evidence[0] >= CLEARLY * sum(evidence[1:]) else word

    def _singular(self, word: str) -> str:
        listed = self._lexicon[word]
        if listed == word or word[-1] not in "sx" or word[:-1] in self._closed:
            return ""
        lemma = self._lexicon.get(cut := word[:-1])
        is_word = lemma and (lemma == cut or self._forms[cut] or cut in self._survey.counts)
        if word[-1] == "s" and is_word:
            return cut
        return listed if self._forms[listed] < VERB_FORMS else ""

    def _masculine(self, word: str) -> str:
        listed = self._lexicon.get(word, word)
        if listed == word and _FEMININE(word) and not self._is_often(self._determined, word):
            endings = (word[:-1], word[:-2], f"{word[:-2]}f", f"{word[:-2]}x")
            return next((lemma for lemma in endings if self._lexicon.get(lemma) == lemma), word)
        return listed if self._forms[listed] < VERB_FORMS else word
