"""NLTK's word tokens, without those that are punctuation alone."""

import re
from collections.abc import Iterator

from nltk.tokenize import NLTKWordTokenizer

_HAS_WORD = re.compile(r"[^\W_]").search
_CONTRACTION = re.compile(r"(?i)cannot|gimme|gonna|gotta|lemme|wanna").search
_PLAIN = r"([(\[„“«»]*)([^\W_]+(?:[-/.][^\W_]+)*{inner})[)\]“”«»]*+(?:[,;:!?]{final})?[)\]“”«»]*"
_PLAIN_INSIDE = re.compile(_PLAIN.format(inner=r"[-.]?", final=""))
_PLAIN_AT_END = re.compile(_PLAIN.format(inner="-?", final=r"|\.(?=[)\]”»]*$)"))


class NltkTokens:
    def __init__(self) -> None:
        self._tokenize = NLTKWordTokenizer().tokenize

    def __call__(self, chunk: str, first: bool, last: bool) -> Iterator[tuple[int, str]]:
        plain = (_PLAIN_AT_END if last else _PLAIN_INSIDE).fullmatch(chunk)
        if plain and not _CONTRACTION(chunk):
            words = [plain[2]]
        else:
            tokens = self._tokenize(("" if first else "; ") + chunk + ("" if last else " ;"))
            words = [token for token in tokens if _HAS_WORD(token)]
        end = 0
        for word in words:
            start = chunk.index(word, end)
            yield start, word
            end = start + len(word)
