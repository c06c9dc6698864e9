"""Which rows of the input matrix make up a word's vector, also for a word never seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from typetoken.core.kernels import kernel
from typetoken.core.vectors import Vectors
from typetoken.files.arrays import read_arrays, write_arrays

HASHES = 2**32

KIND = "subwords"


class Composition(NamedTuple):
    """Word w is the sum of `rows` times `shares`, from `bounds[w]` up to `bounds[w + 1]`."""

    bounds: np.ndarray
    rows: np.ndarray
    shares: np.ndarray


@kernel
def _hash_ngrams(
    text: np.ndarray, shortest: int, longest: int, bounds: np.ndarray, hashes: np.ndarray
) -> None:
    """fastText's hash, over words that each end in a zero byte. Empty `hashes` only counts."""
    count, word, opening = 0, 0, 0
    for start in range(len(text)):
        if text[start] == 0:
            word, opening = word + 1, start + 1
            bounds[word] = count
        elif text[start] & 0xC0 != 0x80:  # a character starts here
            value, length, end = 2166136261, 0, start
            while text[end] != 0 and length < longest:
                value = ((value ^ int(np.int8(text[end]))) * 16777619) & (HASHES - 1)
                end += 1
                if text[end] & 0xC0 != 0x80:
                    length += 1
                    lone_bracket = length == 1 and (start == opening or text[end] == 0)
                    if length >= shortest and not lone_bracket:
                        if len(hashes):
                            hashes[count] = value
                        count += 1


def ngram_hashes(
    words: Sequence[str], shortest: int, longest: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where each word's hashes start, and all of them."""
    text = "".join(f"<{word.replace(chr(0), ' ')}>\0" for word in words).encode()
    arguments = np.frombuffer(text, np.uint8), shortest, longest
    bounds = np.zeros(len(words) + 1, np.int64)
    _hash_ngrams(*arguments, bounds, np.empty(0, np.uint32))
    _hash_ngrams(*arguments, bounds, hashes := np.empty(bounds[-1], np.uint32))
    return bounds, hashes


@dataclass(frozen=True)
class Ngrams:
    """The row of each n-gram that occurs in the vocabulary."""

    shortest: int
    longest: int
    buckets: int
    keys: np.ndarray  # hashes modulo `buckets`, sorted
    rows: np.ndarray

    def rows_of(self, word: str) -> tuple[np.ndarray, int]:
        """The rows of the word's known n-grams, and how many n-grams it has in all."""
        keys = ngram_hashes([word], self.shortest, self.longest)[1].astype(np.int64) % self.buckets
        positions = np.searchsorted(self.keys, keys.astype(self.keys.dtype))
        inside = positions < len(self.keys)
        positions = positions[inside]
        return self.rows[positions[self.keys[positions] == keys[inside]]], len(keys)


def _word_signatures(count: int) -> np.ndarray:
    """A number for each word, so that the sum over a set of words names that set."""
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)


def compose(
    words: Sequence[str], shortest: int, longest: int, buckets: int
) -> tuple[Composition, Ngrams]:
    """A word is the mean of its own row and its n-grams', as in fastText.

    N-grams that occur in just the same words get the same updates, so one row stands for them
    all. Row w is word w's own, and also that of the n-grams which only w has.
    """
    count = len(words)
    bounds, hashes = ngram_hashes(words, shortest, longest)
    keys = np.unique(hashes)
    if len(keys) <= buckets:
        buckets = HASHES  # all fit, so none need collide
    else:
        hashes %= buckets
        keys = np.unique(hashes)
    ngrams, lengths = np.searchsorted(keys, hashes).astype(np.int32), np.diff(bounds)
    owners = np.repeat(np.arange(count, dtype=np.int32), lengths)
    signatures = np.concatenate([_word_signatures(count), np.zeros(len(keys), np.uint64)])
    np.add.at(signatures[count:], ngrams, signatures[owners])
    _, firsts, classes = np.unique(signatures, return_index=True, return_inverse=True)
    leaders = firsts[classes]  # of each word and n-gram, the first that occurs in the same words
    leads = leaders == np.arange(len(signatures))
    rows = (np.cumsum(leads) - 1)[leaders].astype(np.int32)
    kept = leads[count:][ngrams]
    sizes = np.bincount(owners[kept], minlength=count)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    members = np.insert(rows[count:][ngrams[kept]], starts[:-1], np.arange(count))
    shares = np.bincount(rows).astype(np.float32)[members]
    shares /= np.repeat((lengths + 1).astype(np.float32), sizes + 1)
    parts = Composition(starts + np.arange(count + 1), members, shares)
    return parts, Ngrams(shortest, longest, buckets, keys, rows[count:])


def write_subwords(
    path: Path, words: Sequence[str], ngrams: Ngrams, inputs: np.ndarray, size: int
) -> None:
    arrays: dict[str, np.ndarray] = {
        "sizes": np.array([size, ngrams.shortest, ngrams.longest, ngrams.buckets], np.int64),
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "keys": ngrams.keys,
        "rows": ngrams.rows,
        "inputs": inputs,
    }
    write_arrays(path, KIND, arrays)


def vectors_from_subwords(path: Path, words: list[str]) -> Vectors:
    """Each word as the mean of its row and its n-grams'. An untrained n-gram counts as zero."""
    stored = read_arrays(path, KIND)
    size, shortest, longest, buckets = stored["sizes"].tolist()
    ngrams, wanted = Ngrams(shortest, longest, buckets, stored["keys"], stored["rows"]), set(words)
    trained = stored["words"].tobytes().decode().split("\n")
    word_row = {word: [row] for row, word in enumerate(trained) if word in wanted}
    matrix = np.empty((len(words), size), np.float32)
    for vector, word in zip(matrix, words, strict=True):
        rows, count = ngrams.rows_of(word)
        summed = stored["inputs"][[*word_row.get(word, ()), *rows], :size].sum(axis=0)
        vector[:] = summed / max(count + (word in word_row), 1)
    return Vectors(words, matrix)
