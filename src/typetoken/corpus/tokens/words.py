"""A sentence's words as numbers with offsets; each distinct chunk is tokenised only once.

No rule for tokens looks further than the next space, except at a sentence's two ends. So each
distinct chunk between spaces is tokenised once, and a sentence is a series of look-ups.
"""

import re
import struct
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from nltk.tokenize import NLTKWordTokenizer

from typetoken.corpus.shards import Vocabulary

_HAS_WORD = re.compile(r"[^\W_]").search
# Chunks of letters alone that are not simply one word.
_TO_BE_SPLIT = {"cannot", "gimme", "gonna", "gotta", "lemme", "wanna"}
_CONTRACTION = re.compile("|".join(_TO_BE_SPLIT), re.IGNORECASE).search
_PLAIN = r"([(\[„“«»]*)([^\W_]+(?:[-/.][^\W_]+)*{inner})[)\]“”«»]*+(?:[,;:!?]{final})?[)\]“”«»]*"
_PLAIN_INSIDE = re.compile(_PLAIN.format(inner=r"[-.]?", final=""))
_PLAIN_AT_END = re.compile(_PLAIN.format(inner="-?", final=r"|\.(?=[)\]”»]*$)"))

MAX_CACHED_CHUNKS = 300_000

_NO_WORD = -1
_STEP = struct.Struct("=ii")  # a word's number, and the distance to the next step
_AFTER_FINAL_STOP = "])}>\"'»”’ "

# From a chunk, and whether it is its sentence's first and last, to its words with their offsets.
Tokens = Callable[[str, bool, bool], Iterator[tuple[int, str]]]


def nltk_tokens(chunk: str, first: bool, last: bool) -> Iterator[tuple[int, str]]:
    plain = (_PLAIN_AT_END if last else _PLAIN_INSIDE).fullmatch(chunk)
    if plain and not _CONTRACTION(chunk):
        words = [plain[2]]
    else:
        padded = ("" if first else "; ") + chunk + ("" if last else " ;")
        words = [token for token in NLTKWordTokenizer().tokenize(padded) if _HAS_WORD(token)]
    end = 0
    for word in words:
        start = chunk.index(word, end)
        yield start, word
        end = start + len(word)


class _Chunks(dict[str, bytes]):
    """The steps through a chunk and the space after it, for one kind of position in a sentence."""

    def __init__(self, vocabulary: Vocabulary, tokens: Tokens, first: bool, last: bool) -> None:
        self._vocabulary, self._tokens, self._first_last = vocabulary, tokens, (first, last)

    def __missing__(self, chunk: str) -> bytes:
        if chunk.isalnum() and "ʼ" not in chunk and chunk.lower() not in _TO_BE_SPLIT:
            steps = _STEP.pack(self._vocabulary[chunk], len(chunk) + 1)
        else:
            steps = self._steps(chunk)
        if len(self) >= MAX_CACHED_CHUNKS:
            self.clear()
        self[chunk] = steps
        return steps

    def _steps(self, chunk: str) -> bytes:
        steps, number, start = [], _NO_WORD, 0
        for offset, word in self._tokens(chunk, *self._first_last):
            if offset:
                steps.append(_STEP.pack(number, offset - start))
            number, start = self._vocabulary[word], offset
        steps.append(_STEP.pack(number, len(chunk) + 1 - start))
        return b"".join(steps)


class WordSplitter:
    def __init__(self, tokens: Tokens) -> None:
        self.vocabulary = Vocabulary()
        self._inside, self._first, self._last, self._alone = (
            _Chunks(self.vocabulary, tokens, first, last)
            for first, last in ((False, False), (True, False), (False, True), (True, True))
        )

    def _sentence_steps(self, sentence: str) -> bytes:
        cut = sentence.rfind(" ", 0, len(sentence.rstrip().rstrip(_AFTER_FINAL_STOP)))
        if cut < 0:
            return self._alone[sentence]
        chunks = sentence[:cut].split(" ")
        steps = list(map(self._inside.__getitem__, chunks))
        if sentence[0] in "\"'":
            steps[0] = self._first[chunks[0]]
        steps.append(self._last[sentence[cut + 1 :]])
        return b"".join(steps)

    def split(self, sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """All words' numbers, their character offsets, and where each sentence's words begin."""
        packed = list(map(self._sentence_steps, sentences))
        numbers, distances = np.frombuffer(b"".join(packed), np.int32).reshape(-1, 2).T
        counts = np.fromiter(map(len, packed), np.int64, len(packed)) // _STEP.size
        bounds = np.concatenate([[0], np.cumsum(counts)])
        offsets = np.cumsum(distances, dtype=np.int64) - distances
        starts = offsets - np.repeat(offsets[bounds[:-1]], counts)
        is_word = numbers != _NO_WORD
        word_bounds = np.concatenate([[0], np.cumsum(is_word)])[bounds]
        return numbers[is_word], starts[is_word].astype(np.int32), word_bounds.astype(np.int32)
