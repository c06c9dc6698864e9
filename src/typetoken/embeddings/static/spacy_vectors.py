"""The word vectors in the folder of a spaCy model, read without spaCy."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path

import msgpack
import numpy as np

from typetoken.core.errors import InputError

_FACTOR, _MASK = 0xC6A4A7935BD1E995, 2**64 - 1


def spacy_hash(word: str) -> int:
    """spaCy's number for a string: MurmurHash64A with seed 1, which no hash library offers."""
    data = word.encode(errors="surrogatepass")
    whole, key = len(data) // 8, 1 ^ len(data) * _FACTOR & _MASK
    for block in struct.unpack_from(f"<{whole}Q", data):
        mixed = block * _FACTOR & _MASK
        key = (key ^ (mixed ^ mixed >> 47) * _FACTOR) * _FACTOR & _MASK
    if rest := data[8 * whole :]:
        key = (key ^ int.from_bytes(rest, "little")) * _FACTOR & _MASK
    key = (key ^ key >> 47) * _FACTOR & _MASK
    return key ^ key >> 47


def spacy_rows(vectors: Path) -> Iterator[tuple[str, np.ndarray]]:
    """In the order of the rows, which is by frequency. Several words may share one."""
    folder = vectors.parent
    try:
        matrix = np.load(vectors, mmap_mode="r")
        rows = msgpack.unpackb((folder / "key2row").read_bytes(), strict_map_key=False)
        words = json.loads((folder / "strings.json").read_text(encoding="utf-8"))
        numbered = sorted((rows[key], word) for word in words if (key := spacy_hash(word)) in rows)
    except (ValueError, TypeError, EOFError, FileNotFoundError) as error:
        raise InputError(
            f"{folder} is no whole spaCy vocabulary ({error}). Get it again."
        ) from None
    if not numbered or matrix.ndim != 2 or numbered[-1][0] >= len(matrix):
        raise InputError(
            f"{folder} lists no word vectors. Take a model whose name ends in _md or _lg, and "
            "whose vectors are not of the kind floret."
        )
    for row, word in numbered:
        yield word, matrix[row]
