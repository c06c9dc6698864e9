"""What the fast engine keeps of a model, to build vectors for words that it never saw."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from typetoken.core.vectors import Vectors
from typetoken.embeddings.static.fast.subwords import Ngrams
from typetoken.files.arrays import read_arrays, write_arrays

KIND = "subwords"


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
