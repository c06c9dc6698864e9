"""A form's lemma in simplemma's lexicon, and a German form's part of speech, out of context."""

from collections.abc import Mapping
from functools import cache

from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

from typetoken.corpus.terms.languages import CODES
from typetoken.corpus.terms.tagger import tagger_of


@cache
def lemmas_of(language: str) -> Mapping[str, str]:
    """The lemma of each form that the lexicon has."""
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(CODES[language])


@cache
def german_tag(form: str) -> str:
    """Its likeliest part of speech, such as NE for a name."""
    ranking = tagger_of("german").hanta.tag_word(form[:60])
    return str(ranking[0][0]) if ranking else ""


def seen_german_tag(form: str) -> str:
    """Like `german_tag`, but empty for a word that the tagger would have to guess at."""
    return german_tag(form) if tagger_of("german").seen(form) else ""
