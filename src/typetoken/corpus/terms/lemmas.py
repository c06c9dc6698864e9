"""A word form's lemma and part of speech out of context, from simplemma, HanTa and rules."""

import re
from collections.abc import Container, Mapping
from functools import cache
from importlib import resources
from typing import Any

from simplemma import Lemmatizer
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

from typetoken.corpus.terms.languages import CODES, FUNCTION_WORDS

_LEMMATIZER = Lemmatizer(cache_max_size=0)

# Endings after a suffix that only adjectives and participles have.
_ADJECTIVE = re.compile(
    r"(.{3,}(?:end|ig|isch|lich|bar|haft|los|sam|voll|iert))(?:er|e?st)?e[mnrs]?"
)
_PARTICIPLE = re.compile(
    r"(?:[a-zäöü]*ge|be|er|ver|zer|ent|emp|miss|über|unter|durch|um).{2,}(?:t|en)|.+iert"
).fullmatch
_ENDING = re.compile(r"(?<=[tn])(?:e?st)?e[mnrs]?$")


@cache
def lemmas_of(language: str) -> Mapping[str, str]:
    """The lemma of each form that the lexicon has."""
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(CODES[language])


def guessed_lemma(form: str, language: str) -> str:
    return _LEMMATIZER.lemmatize(form, CODES[language])


@cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # By its whole path, or HanTa would first unpickle a file of that name in the study's folder.
    return HanoverTagger(str(resources.files("HanTa") / "morphmodel_ger.pgz"))


@cache
def german_tag(form: str) -> str:
    """Its likeliest part of speech, such as NE for a name."""
    ranking = _tagger().tag_word(form[:60])
    return str(ranking[0][0]) if ranking else ""


def seen_german_tag(form: str) -> str:
    """Like `german_tag`, but empty for a word that the tagger would have to guess at."""
    return german_tag(form) if form in _tagger().cache else ""


def lemma_of(form: str, language: str, corpus: Container[str]) -> str:
    """The lemma, or the form itself if in doubt. `corpus` has the forms that occur."""
    if not any(map(str.isalpha, form)) or form.endswith("."):
        return form
    lemma = _german_lemma(form, corpus) if language == "german" else guessed_lemma(form, language)
    closed = FUNCTION_WORDS.get(language, ())
    if "|" in lemma or (form in closed and lemma not in closed):
        return form
    return lemma.replace(" ", "_") or form


def _german_lemma(form: str, corpus: Container[str]) -> str:
    lexicon = lemmas_of("german")
    lemma = lexicon.get(form)
    if form[0].isupper():
        return lemma or lexicon.get(form.lower()) or _compound_lemma(form) or form
    if lemma is None:
        adjective = _ADJECTIVE.fullmatch(form)
        return adjective[1] if adjective else guessed_lemma(form, "german")
    if seen_german_tag(form) == "VV(FIN)":
        # Where it has the form for another word, as with *fällt*, the tagger knows the usual one.
        is_infinitive = seen_german_tag(lemma).startswith("V") and lemma != form
        return lemma if is_infinitive else str(_tagger().analyze(form)[0])
    for participle in (form, _ENDING.sub("", form)):
        if verb := _verb_of(participle):
            # Some have become words of their own, or outlived their verb.
            tag = seen_german_tag(participle)
            if tag.startswith("V") or (verb in corpus and not tag.startswith("ADJ")):
                return verb
            if participle == form or "ge" in participle:  # others may be a past tense
                return participle
    return lemma


def _verb_of(participle: str) -> str | None:
    """The infinitive of a past participle that also inflects as an adjective."""
    lexicon = lemmas_of("german")
    if not _PARTICIPLE(participle) or f"{participle}em" not in lexicon:
        return None
    if (verb := lexicon.get(participle, participle)) != participle:
        return verb if verb.endswith("n") else None
    if not participle.endswith("t"):
        return None
    stems = (participle[:-1], participle[:-1].replace("ge", "", 1))
    verbs = (stem + ending for stem in stems for ending in ("en", "n"))
    return next((v for v in verbs if v != f"{participle}en" and lexicon.get(v) == v), None)


def _compound_lemma(form: str) -> str | None:
    """The lemma of a compound noun, which inflects like its last member."""
    lexicon = lemmas_of("german")
    if not form.endswith(("e", "en", "rn", "ln", "er", "s")):
        return None
    start, hyphen, last = form.rpartition("-")
    if hyphen:
        return start + hyphen + lexicon.get(last, last)
    for cut in range(3, len(form) - 3):
        if (head := lexicon.get(form[cut:].capitalize())) and head[0].isupper():
            first = form[:cut]
            if any(first.removesuffix(joint) in lexicon for joint in ("", "s", "n")):
                return first + head.lower()
    return None
