"""Words without any punctuation at their ends, in any script."""

from collections.abc import Iterator

import regex

from typetoken.config.schema import TextSettings
from typetoken.corpus.abbreviations import Abbreviations
from typetoken.corpus.normalise import APOSTROPHES, HYPHENS, with_plain_signs

_LETTER = r"[\p{L}\p{N}--ʼ]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d--ʼ]*"
_JOINT = rf"[-{HYPHENS}]|(?<!\d)['{APOSTROPHES}]|(?<=\d)[.,:](?=\d)"
_WORDS = regex.compile(
    rf"(?:\p{{L}}\.)+\p{{L}}(?=\.)|{_RUN}(?:(?:{_JOINT}){_RUN})*", regex.VERSION1
).finditer
# Where a word falls into two. Elsewhere an apostrophe is part of the word, as in Dutch auto's.
_CUTS = {
    "german": r"(?='s$)",
    "english": r"(?=n't$|'(?:s|d|m|re|ve|ll)$)",
    "french": r"(?<=(?:^|-)(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)')",
    "italian": r"(?<=')",
}


class CleanTokens:
    def __init__(self, language: str, abbreviations: Abbreviations) -> None:
        self._abbreviations = abbreviations
        self._cut = regex.compile(_CUTS.get(language, "(?!)"), regex.IGNORECASE).split

    def __call__(self, chunk: str, first: bool, last: bool) -> Iterator[tuple[int, str]]:
        """The words in a run of text between spaces, with their offsets."""
        for match in _WORDS(chunk):
            word, start, end = with_plain_signs(match[0]), match.start(), match.end()
            if chunk[end : end + 1] == "." and chunk[end + 1 : end + 2] != ".":
                word += "." if self._abbreviations.keeps_stop(word, last) else ""
            for piece in filter(None, self._cut(word)) if "'" in word else [word]:
                yield start, piece
                start += len(piece)


def words_in(phrase: str, text: TextSettings) -> list[str]:
    tokens = CleanTokens(text.language, Abbreviations(text.language, text.abbreviations))
    return [word for _, word in tokens(phrase, False, False)]
