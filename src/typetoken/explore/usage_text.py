"""A usage from outside a study, written as a study with lemmas would give it to an encoder."""

from functools import cache

import regex

from typetoken.config.schema import TextSettings
from typetoken.corpus.normalise import Normaliser, as_printed

REACH = 25  # words on each side, since a usage may come with its whole paragraph
_WORD = regex.compile(r"\p{L}+(?:['-]\p{L}+)*")


class UsageReader:
    def __init__(self, language: str) -> None:
        self._normalise = Normaliser(TextSettings.model_validate({"language": language}))
        self._modern = None
        if language == "german":
            from typetoken.corpus.terms.spelling import Moderniser  # its lexicon is slow to load
            from typetoken.corpus.terms.survey import Survey

            self._modern = cache(Moderniser(Survey([]), lowercase=False))

    def __call__(self, word: str, text: str, start: int, end: int) -> tuple[str, int, int]:
        """The text round the target in modern spelling, with `word` in its place, and that span."""
        before = self._plain(_first_words(text[:start][::-1])[::-1])
        after, word = self._plain(_first_words(text[end:])), self._normalise(word)
        return before + word + after, len(before), len(before) + len(word)

    def _plain(self, text: str) -> str:
        text, modern = self._normalise.plain(as_printed(text)), self._modern
        return _WORD.sub(lambda match: modern(match[0]), text) if modern else text


def _first_words(text: str) -> str:
    rest = text.split(maxsplit=REACH)[REACH:]
    return text.removesuffix(rest[0]).rstrip() if rest else text
