"""One spelling for what is the same character, in the corpus and in test sets alike."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence

from typetoken.config.text import TextSettings

# Soft hyphens and other signs without width vanish; control characters separate words.
_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), 127), " ")
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
_WITHOUT_WIDTH = dict.fromkeys((0xAD, 0xFEFF, 0x2060, 0x200B, 0x200E, 0x200F), "")
_INVISIBLE = _WITHOUT_WIDTH | _CONTROLS | _SURROGATES
# In Latin, Greek and Cyrillic these only steer ligatures. In other scripts they belong to words.
_JOINERS = re.compile("(?<=[\x00-\u058f\u1e00-\u1fff])[\u200c\u200d]+")
_STRESS_MARKS = re.compile("(?<=[аеёиоуыэюя])\u0301", re.IGNORECASE)
_LIGATURES = {ord(sign): unicodedata.normalize("NFKC", sign) for sign in "ﬀﬁﬂﬃﬄﬅﬆĲĳ"}
_HISTORICAL = _LIGATURES | {ord("ſ"): "s", ord("ꝛ"): "r", 0x364: "\u0308"}
APOSTROPHES, HYPHENS = "’ʼ‘´`", "‐‑⸗"
_ONE_SIGN_EACH = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-"))
_TURKISH = {ord("I"): "ı", ord("İ"): "i"}
_MAY_CHANGE_LENGTH = re.compile("(?s).[\u0300-\u036f]+|[\ufb00-\ufb06Ĳĳİ]")


def _any_of(table: dict[int, str]) -> re.Pattern[str]:
    return re.compile("[" + "".join(map(chr, sorted(table))) + "]")


_HAS_INVISIBLE, _HAS_HISTORICAL = _any_of(_INVISIBLE).search, _any_of(_HISTORICAL).search


def as_printed(text: str) -> str:
    """The text in NFC, without invisible characters."""
    if _HAS_INVISIBLE(text):  # rare, and much quicker than translating everything
        text = text.translate(_INVISIBLE)
    if "\u200c" in text or "\u200d" in text:
        text = _JOINERS.sub("", text)
    return unicodedata.normalize("NFC", text)


def with_plain_signs(word: str) -> str:
    return word.translate(_ONE_SIGN_EACH)


def lower_case(text: str, language: str) -> str:
    return (text.translate(_TURKISH) if language == "turkish" else text).lower()


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """With how many letters two words begin alike, or with how many steps two paths."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


class Normaliser:
    def __init__(self, options: TextSettings) -> None:
        self._options = options

    def __call__(self, word: str) -> str:
        """A word from outside the corpus, as the corpus's tokens would have it."""
        word = self.plain(as_printed(word))
        return with_plain_signs(word) if self._options.tokens == "words" else word

    def plain(self, printed: str) -> str:
        """The text that is tokenised, and that encoders read."""
        text = _STRESS_MARKS.sub("", printed) if "\u0301" in printed else printed
        if self._options.historical and _HAS_HISTORICAL(text):
            text = text.translate(_HISTORICAL)
        if self._options.lowercase:
            text = lower_case(text, self._options.language)
        return text if text is printed else unicodedata.normalize("NFC", text)

    def printed_offsets(self, printed: str, offsets: list[int]) -> list[int]:
        """Where some offsets into the plain text lie in the printed one."""
        plain_ends, shifts = [0], [0]
        for match in _MAY_CHANGE_LENGTH.finditer(printed):
            shifts.append(shifts[-1] + len(match[0]) - len(self.plain(match[0])))
            plain_ends.append(match.end() - shifts[-1])
        return [offset + shifts[bisect_right(plain_ends, offset) - 1] for offset in offsets]
