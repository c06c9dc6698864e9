"""What the libraries know about a word, out of context."""

from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any

from simplemma import Lemmatizer
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

from typetoken.corpus.languages import CODES

_LEMMATIZER = Lemmatizer(cache_max_size=0)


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


def tagged_lemma(form: str) -> str:
    return str(_tagger().analyze(form)[0])
