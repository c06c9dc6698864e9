"""The words that a German, English or Dutch form can be, each with its tag and its likelihood.

HanTa and simplemma each propose a lemma, and each is sometimes wrong. One is taken only if the
other, or the corpus, knows it as a word. Otherwise the form stays as it is.
"""

import math
import re
from functools import cache, lru_cache
from heapq import nlargest
from statistics import median
from typing import NamedTuple

from typetoken.corpus.normalise import shared_start
from typetoken.corpus.terms.languages import FUNCTION_WORDS
from typetoken.corpus.terms.sentence_tags import SLOTS
from typetoken.corpus.terms.survey import CLEARLY, Survey
from typetoken.corpus.terms.tagger import Analyses, lemmas_of, tagger_of

UNSEEN = -14.5  # at most, the log probability of a word with a tag that HanTa has not seen it with
STAYING = {"german": 1}  # the head start of a reading that merges nothing, in log probability
SHORT = 9  # letters; of shorter nouns, the lexicon often has a wrong lemma
RARE = 5  # occurrences
NEGLIGIBLE = 0.002  # a reading's share
# A verse seldom starts between zu and its infinitive, so zu Ehren and zu Herzen have nouns.
AFTER_ZU = 0.01
TRUST = 3  # the occurrences in the corpus that weigh as much as HanTa's share of nouns

NOUN, NAME, VERB, ADJECTIVE, OTHER = "noun", "name", "verb", "adjective", "other"

# Endings after a suffix that only German adjectives and participles have.
_ADJECTIVE = re.compile(
    r"(.{3,}(?:end|ig|isch|lich|bar|haft|los|sam|voll|iert))(?:er|e?st)?e[mnrs]?"
)
_LOST_E = re.compile(r"(?<=\w\w[^aeiouäöü])[lnr]e[mnrs]?$").search


class Reading(NamedTuple):
    lemma: str
    tag: str
    inside: float = 0  # the form's log likelihood under that tag, inside a sentence
    opening: float = 0  # and at its start, where a capital says nothing


class Readings:
    def __init__(self, survey: Survey, language: str, lowercase: bool) -> None:
        self._survey, self._lexicon = survey, lemmas_of(language)
        self._closed = FUNCTION_WORDS[language] if language == "german" else frozenset()
        self.tagger, self._is_german = tagger_of(language), language == "german"
        self._has_case, tags = not lowercase, self.tagger.tags
        kinds = {NOUN: tags.nouns, NAME: tags.names, VERB: tags.verbs, ADJECTIVE: tags.adjectives}
        self.kind = {
            tag: next((kind for kind, starts in kinds.items() if tag.startswith(starts)), OTHER)
            for tag in self.tagger.number
        }
        self._noun, self._staying = tags.unknown[0], STAYING.get(language, 0)
        self._it = {"english": "it", "dutch": "het"}.get(language)  # as in 'tis and 't huis
        self._is_lemma = cache(self._has_as_lemma)
        self._listed_noun = lru_cache(1 << 10)(self._noun_in_lexicon)
        self._in_verse = self._share_of_idle_capitals()

    def _share_of_idle_capitals(self) -> float:
        """How often a typical common word has a capital inside a sentence, as in verse."""
        counts, shares = self._survey.counts, [0.0]
        for word in filter(str.islower, nlargest(100, counts, key=counts.__getitem__)):
            use = self._survey[word.capitalize()]
            shares.append((use.count - use.opening) / (use.count + counts[word]))
        return median(shares)

    def __call__(self, form: str, spelling: str) -> list[Reading]:
        """The likeliest few. `spelling` is the form as it is written today."""
        word = self._without_elision(spelling)
        if self._is_german and (plain := self._plain_german(form, word)):
            return [plain]
        lower, is_capital = word.lower(), word[0].isupper()
        analyses = self.tagger.analyses(lower)
        if not analyses and "ß" in form:  # HanTa's German is from before 1996
            analyses = self.tagger.analyses(form.lower())
        shares = self._shares(form, word, analyses)
        scores = {}
        for tag, share in shares.items():
            capital = max(self.tagger.capitalised[tag], self._in_verse)
            if tag == "VV(INF)" and self._listed_noun(word):
                capital *= AFTER_ZU
            case = (capital if is_capital else 1 - capital) if self._has_case else 1
            scores[tag] = share * case, share if is_capital else share * case
        inside, opening = map(sum, zip(*scores.values(), strict=True))
        likeliness = {tag: a / inside + b / opening for tag, (a, b) in scores.items()}
        readings = []
        likely = (tag for tag in scores if likeliness[tag] > NEGLIGIBLE)
        for tag in sorted(likely, key=likeliness.__getitem__, reverse=True)[:SLOTS]:
            lemma = self._lemma(form, word, tag, analyses)
            shift = self._staying * (lemma.lower() == lower) - self.tagger.prior[tag]
            readings.append(Reading(lemma, tag, *(math.log(s) + shift for s in scores[tag])))
        return readings

    def _count(self, word: str) -> int:
        """With or without a capital."""
        counts = self._survey.counts
        return counts.get(word.lower(), 0) + counts.get(word.capitalize(), 0)

    def _without_elision(self, word: str) -> str:
        """With the letter that it has lost, as lov'd, wou'd and German eigne have."""
        if word.lower() == "'t" and self._it:
            return self._it
        if "'" in word:
            whole = [word.replace("'", letter) for letter in ("e", "i", "l", "v", "")]
            whole = [w for w in (*whole, word.replace("y'", "ie")) if w.lower() in self._lexicon]
        elif self._is_german and word.islower() and (gap := _LOST_E(word)):
            whole = list(filter(self.tagger.seen, [f"{word[: gap.start()]}e{gap[0]}"]))
        elif self._is_german and {word.lower(), f"{word.lower()}e"} <= self._closed:
            whole = [f"{word}e"]
        else:
            return word
        seen = {w: max(self.tagger.seen(w.lower()).values(), default=-math.inf) for w in whole}
        likeliest = max(seen, key=seen.__getitem__, default=word)
        return word if self.tagger.seen(word.lower()) else likeliest

    def _plain_german(self, form: str, word: str) -> Reading | None:
        """An analysis takes time, and most German forms can be only one word."""
        lower, counts = word.lower(), self._survey.counts
        seen = self.tagger.seen(lower)
        if not word[-1].isalpha():
            return Reading(word, "CARD" if word[0].isdigit() else "NE")
        if word == lower:
            is_open = any(self.kind[tag] != ADJECTIVE for tag in seen) or len(seen) > 1
            return None if is_open or not self._has_case else self._plain_small_word(word)
        if lower in counts or any(self.kind[tag] not in (NOUN, NAME) for tag in seen):
            return None
        listed = self._listed_noun(word)
        if not listed and (lower in self._lexicon or _ADJECTIVE.fullmatch(lower) or word.isupper()):
            return None
        if listed and self._lexicon.get(lower, word)[0].islower() and self._survey[form].opening:
            return None
        is_inflected = listed not in ("", word)
        if is_inflected and len(word) <= SHORT and counts.get(listed, 0) <= counts.get(form, 0):
            return None
        tag = max(seen, key=seen.__getitem__, default="NN" if listed else "NE")
        return Reading(self._german_noun(form, word, NOUN, {}), tag)

    def _plain_small_word(self, word: str) -> Reading | None:
        listed, counts = self._lexicon.get(word, ""), self._survey.counts
        adjective = _ADJECTIVE.fullmatch(word)
        if adjective and adjective[1] == (listed or adjective[1]):
            is_word = listed or adjective[1] in counts or adjective[1] in self._lexicon
            return Reading(adjective[1] if is_word else word, "ADJ(A)")
        if counts.get(word, 0) > RARE or word in self._closed:
            return None
        if listed.islower() and word.startswith(listed) and listed[-1] not in "nt":
            return Reading(listed, "ADJ(D)" if word == listed else "ADJ(A)")
        if listed == word and word.endswith("n") and "ge" not in word:
            return Reading(word, "VV(INF)")
        return Reading(word, "ADJ(A)") if not listed and not word.isalpha() else None

    def _shares(self, form: str, word: str, analyses: Analyses) -> dict[str, float]:
        """How likely each tag is for the word, whatever its case and its neighbours."""
        likelihoods = self.tagger.seen(word.lower())
        if self._is_german or not likelihoods:  # its German is newspapers', without "ich ehre"
            highest = UNSEEN if likelihoods else 0
            analysed = {tag: min(value, highest) for tag, (value, _) in analyses.items()}
            likelihoods = analysed | likelihoods
        if not likelihoods:
            likelihoods = {tag: self.tagger.prior[tag] for tag in self.tagger.tags.unknown}
        shares = {tag: math.exp(value) for tag, value in likelihoods.items()}
        if self._is_german and self._has_case:
            return self._with_german_nouns(form, word, shares)
        return shares

    def _with_german_nouns(
        self, form: str, word: str, shares: dict[str, float]
    ) -> dict[str, float]:
        """German nouns have a capital, so the corpus shows how often the word is one."""
        nouns = {tag: share for tag, share in shares.items() if self.kind[tag] in (NOUN, NAME)}
        others = {tag: share for tag, share in shares.items() if tag not in nouns}
        if not word[0].isupper() or not others:
            return others or shares
        if self.kind[max(shares, key=shares.__getitem__)] == OTHER and not word.isupper():
            return shares  # in "die Sie kennen", an article shows no noun
        use, small = self._survey[form], self._survey.counts.get(form.lower(), 0)
        inside = use.count - use.opening
        as_noun = min(inside, max(2 * use.determined, inside - small / 2))
        expected = sum(nouns.values()) / sum(shares.values())
        if not nouns and self._listed_noun(word):
            expected = 0.2
        share = (as_noun + TRUST * expected) / (as_noun + small + TRUST)
        parts = (nouns or {self._noun: 1}, share), (others, 1 - share)
        return {
            tag: total * value / sum(part.values())
            for part, total in parts
            for tag, value in part.items()
            if total > 0
        }

    def _lemma(self, form: str, word: str, tag: str, analyses: Analyses) -> str:
        kind, lower = self.kind[tag], word.lower()
        if word.isupper() and self._survey.counts.get(word.capitalize(), 0) > 0:
            word = word.capitalize()
        if self._is_german and kind in (NOUN, NAME) and (word[0].isupper() or not self._has_case):
            return self._german_noun(form, word[0].upper() + word[1:], kind, analyses)
        if kind == NAME or (kind == NOUN and self._is_german):
            return word
        if tag.startswith(self.tagger.tags.uninflected):
            return self._cased(lower, word, kind)
        analysed = self.tagger.lemma(analyses[tag][1], tag) if tag in analyses else ""
        listed = self._lexicon.get(lower, "")
        if self._has_two_lemmas(lower, analysed, listed, tag):
            fewer, more = sorted((analysed, listed), key=self._count)
            is_clear = tag != "NN2" and self._count(more) > CLEARLY * self._count(fewer)
            return self._cased(more if is_clear else lower, word, kind)
        if kind == OTHER:
            do_agree = listed and listed.lower() == analysed
            return self._cased(listed if do_agree else lower, word, kind)
        return self._cased(self._inflected(lower, analysed, listed, tag), word, kind)

    def _has_two_lemmas(self, lower: str, analysed: str, listed: str, tag: str) -> bool:
        """Under one tag, as the participle gehört and the plural leaves have."""
        if tag == "NN2" and lower.endswith("ves") and analysed == lower[:-1]:
            return "NN1" in self.tagger.seen(f"{lower[:-3]}f")
        return tag == "VV(PP)" and (analysed == f"ge{listed}" or listed == f"ge{analysed}")

    def _inflected(self, lower: str, analysed: str, listed: str, tag: str) -> str:
        """HanTa is the better judge of verbs and of words that it has seen."""
        kind, seen = self.kind[tag], self.tagger.seen(lower)
        if lower in self._closed:
            if listed in self._closed and (tag not in seen or kind == ADJECTIVE):
                return listed
            # The lexicon has heuen for heut, and HanTa essen for is.
            if tag not in seen or not (analysed == listed or analysed in self._closed):
                return lower
        elif re.sub("ß$", "s", lower) in self._closed:  # in old prints, biß is mostly bis
            return lower
        if self._is_german and not listed and not analysed:
            adjective = _ADJECTIVE.fullmatch(lower)
            listed = adjective[1] if adjective else self._lexicon.get(f"{lower}e", "")
        if self._is_german and kind == ADJECTIVE and analysed:
            analysed = self._whole_adjective(analysed)
        known = [analysed] if analysed in self._lexicon or self._count(analysed) else []
        if known and (analysed == listed or kind == VERB or tag in seen):
            return analysed
        if listed.islower() and listed[0] in (lower[0], lower.removeprefix("ge")[:1]):
            is_word = self._count(listed) or lower.removesuffix("s") == listed
            if (is_word and not analysed) or self._is_lemma(listed, kind):
                known.append(listed)
            elif listed == lower:
                return lower
        return min(known, key=lambda w: (len(w) - shared_start(w, lower), -len(w)), default=lower)

    def _whole_adjective(self, stem: str) -> str:
        """HanTa gives a German stem, which may be no word or another one: besonder, erst."""
        if seen := self.tagger.seen(stem):
            is_word = any(self.kind[tag] == ADJECTIVE or tag == "VV(PP)" for tag in seen)
        else:
            is_word = self._lexicon.get(stem) == stem or stem.endswith(("t", "en", "nd"))
        return stem if is_word and stem in self._lexicon else f"{stem}e"

    def _has_as_lemma(self, word: str, kind: str) -> bool:
        """Whether HanTa has it as the lemma of such a word."""
        analyses = self.tagger.analyses(word).items()
        of_kind = ((pieces, tag) for tag, (_, pieces) in analyses if self.kind[tag] == kind)
        return any(self.tagger.lemma(*analysis) == word for analysis in of_kind)

    def _cased(self, lemma: str, word: str, kind: str) -> str:
        if not word[0].isupper():
            return lemma
        if not self._is_german and kind != OTHER and self._keeps_capital(word):
            return capital if self._keeps_capital(capital := lemma[0].upper() + lemma[1:]) else word
        is_word = lemma in self._lexicon or lemma in self._survey.counts
        return lemma if is_word else word

    def _keeps_capital(self, word: str) -> bool:
        """Whether it has one nearly everywhere, as God or Indian has."""
        use = self._survey[word]
        return use.count - use.opening > 10 * self._survey.counts.get(word.lower(), 0) + 2

    def _german_noun(self, form: str, word: str, kind: str, analyses: Analyses) -> str:
        counts, listed = self._survey.counts, self._listed_noun(word)
        if form in self._survey.cast and self._survey.acts_as_german_name(form):
            return word
        # Tokens do not keep the apostrophe of Ehr', and many prints lack it.
        count, whole = counts.get(form, 0), self._listed_noun(f"{word}e")
        if whole and 4 * self._survey.elided[form] > count:
            return whole
        # HanTa offers a name for any word that it does not know, also one that takes articles.
        if kind == NAME and (analyses or self._survey[form].determined_share < 0.25):
            return listed if f"{listed}s" == word and listed in counts else word
        analysed = self._analysed_noun(word, analyses) if analyses else ""
        has_lost_e = whole == f"{word}e" and counts.get(whole, 0) > 2 * count
        if has_lost_e and self._analysed_noun(word, self.tagger.analyses(word.lower())) != word:
            return whole
        if word in (listed, analysed):
            return word
        known = filter(None, (analysed, listed or self._compound(word)))
        lemma = max(known, key=lambda lemma: counts.get(lemma, 0), default=word)
        further = self._listed_noun(lemma)  # the lexicon gives Herzen for Herzens, and then Herz
        return further if counts.get(further, 0) > counts.get(lemma, 0) else lemma

    def _noun_in_lexicon(self, word: str) -> str:
        listed = self._lexicon.get(word, "")
        return listed if listed[:1].isupper() else ""

    def _analysed_noun(self, word: str, analyses: Analyses) -> str:
        seen = self.tagger.seen(word.lower())
        tags = [tag for tag in analyses if self.kind[tag] == NOUN]
        if not (tag := max(tags, key=lambda tag: seen.get(tag, analyses[tag][0] - 5), default="")):
            return ""
        lemma = self.tagger.lemma(analyses[tag][1], tag).capitalize()
        as_noun = {tag for tag in self.tagger.seen(lemma.lower()) if self.kind[tag] == NOUN}
        if tag == "NNA" and "NN" in as_noun and lemma != f"{word}e":  # ein Lieber, die Liebe
            return word
        if tag == "NNA" and (self._listed_noun(word) or lemma == f"{word}e"):
            return ""
        takes_articles = self._survey[lemma].determined_share >= 0.25
        return lemma if as_noun or self._listed_noun(lemma) or takes_articles else ""

    def _compound(self, word: str) -> str:
        """The lemma of a German compound noun, which inflects like its last member."""
        lexicon, counts = self._lexicon, self._survey.counts
        for cut in range(3, len(word) - 3) if word.endswith(("e", "n", "r", "s")) else ():
            if (head := lexicon.get(word[cut:].capitalize())) and head[0].isupper():
                lemma = word[:cut] + (head if word[cut - 1] == "-" else head.lower())
                if lemma in counts:
                    return lemma
        return ""
