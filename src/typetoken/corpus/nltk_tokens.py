"""NLTK's word tokens, without those that are punctuation alone."""

import re
from collections.abc import Iterator

from nltk.tokenize import NLTKWordTokenizer

_HAS_WORD = re.compile(r"[^\W_]").search
_CONTRACTION = re.compile(r"(?i)cannot|gimme|gonna|gotta|lemme|wanna").search
_PLAIN = r"([(\[„“«»]*)([^\W_]+(?:[-/.][^\W_]+)*{inner})[)\]“”«»]*+(?:[,;:!?]{final})?[)\]“”«»]*"
_PLAIN_INSIDE = re.compile(_PLAIN.format(inner=r"[-.]?", final=""))
_PLAIN_AT_END = re.compile(_PLAIN.format(inner="-?", final=r"|\.(?=[)\]”»]*$)"))


# NLTK guards each of its patterns with a clock, which takes most of its time. Short runs of Latin
# letters and punctuation need no guard, and mean the same to Python's own regular expressions.
_HARMLESS = re.compile("[ -~\u00a0-\u00b1\u00bb\u00c0-\u024f\u2010-\u2027]{0,200}").fullmatch


def _unguarded() -> NLTKWordTokenizer:
    tokenizer = NLTKWordTokenizer()
    for name in ("STARTING_QUOTES", "PUNCTUATION", "ENDING_QUOTES"):
        setattr(
            tokenizer, name, [(re.compile(p.pattern), to) for p, to in getattr(tokenizer, name)]
        )
    for name in ("PARENS_BRACKETS", "DOUBLE_DASHES"):
        pattern, to = getattr(tokenizer, name)
        setattr(tokenizer, name, (re.compile(pattern.pattern), to))
    return tokenizer


class NltkTokens:
    def __init__(self) -> None:
        self._guarded, self._quick = NLTKWordTokenizer().tokenize, _unguarded().tokenize

    def __call__(self, chunk: str, first: bool, last: bool) -> Iterator[tuple[int, str]]:
        plain = (_PLAIN_AT_END if last else _PLAIN_INSIDE).fullmatch(chunk)
        if plain and not _CONTRACTION(chunk):
            words = [plain[2]]
        else:
            tokenize = self._quick if _HARMLESS(chunk) else self._guarded
            tokens = tokenize(("" if first else "; ") + chunk + ("" if last else " ;"))
            words = [token for token in tokens if _HAS_WORD(token)]
        end = 0
        for word in words:
            start = chunk.index(word, end)
            yield start, word
            end = start + len(word)
