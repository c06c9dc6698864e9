"""A word's nearest neighbours, and the words that compete for those places."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from typetoken.io.arrow import read_table
from typetoken.io.vectors import Vectors, known_words, read_vectors, unit

NEIGHBOURS = 10
MAX_RIVALS = 200_000  # the corpus's commonest words
OWN_WORDS = (
    "Each model's neighbours come from the words that it has. A distilled one has only the test "
    "words and those listed, unless 'vocabulary' is on."
)
_BLOCK_VALUES = 10_000_000


class Neighbour(NamedTuple):
    word: str
    cosine: float
    share: float | None = None  # of the runs on resampled text that have it too


def rivals(counts: Path, shared_by: Iterable[Path] = ()) -> list[str]:
    """The corpus's words that all the given vector files have, commonest first."""
    words: list[str] = read_table(counts, "counts", ["word"])["word"][:MAX_RIVALS].to_pylist()
    for path in shared_by:
        known = known_words(path, set(words))
        words = [word for word in words if word in known]
    return words


def nearest(
    vectors: Vectors, words: Iterable[str], among: Iterable[str], count: int = NEIGHBOURS
) -> dict[str, list[Neighbour]]:
    """For those of the words that have a vector. No word is its own neighbour."""
    asked, others = vectors.only(words), vectors.only(among)
    if not asked.words or not others.words:
        return {word: [] for word in asked.words}
    rows, taken = unit(others.matrix), min(count + 1, len(others.words))
    step, found = max(_BLOCK_VALUES // len(rows), 1), {}
    for start in range(0, len(asked.words), step):
        block = unit(asked.matrix[start : start + step]) @ rows.T
        tops = np.sort(np.argpartition(-block, taken - 1, axis=1)[:, :taken], axis=1)
        for word, cosines, top in zip(asked.words[start:], block, tops, strict=False):
            ranked = top[np.argsort(-cosines[top], kind="stable")]
            near = [Neighbour(others.words[n], float(cosines[n])) for n in ranked]
            found[word] = [other for other in near if other.word != word][:count]
    return found


def as_rows(model: str, found: Mapping[str, list[Neighbour]]) -> list[dict[str, Any]]:
    return [
        {"model": model, "word": word, "rank": rank, "neighbour": n.word, "cosine": n.cosine}
        for word, near in found.items()
        for rank, n in enumerate(near, 1)
    ]


def nearest_in_files(
    files: Mapping[str, Path],
    words: Collection[str],
    among: Collection[str],
    count: int = NEIGHBOURS,
) -> dict[str, dict[str, list[Neighbour]]]:
    """By model and word. One model is in memory at a time."""
    wanted = {*words, *among}
    return {
        name: nearest(read_vectors(path, wanted), words, among, count)
        for name, path in files.items()
    }
