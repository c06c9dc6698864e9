"""A word's nearest neighbours."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from typetoken.core.vectors import Vectors, unit

NEIGHBOURS = 10
_BLOCK_VALUES = 10_000_000


class Neighbour(NamedTuple):
    word: str
    cosine: float
    share: float | None = None  # of the runs on resampled text that have it too


def nearest(
    vectors: Vectors, words: Iterable[str], among: Iterable[str], count: int = NEIGHBOURS
) -> dict[str, list[Neighbour]]:
    """The neighbours by cosine of each word that has a vector, without the word itself."""
    return nearest_in_blocks(vectors.only(words), [vectors.only(among)], count)


def nearest_in_blocks(
    asked: Vectors, blocks: Iterable[Vectors], count: int = NEIGHBOURS
) -> dict[str, list[Neighbour]]:
    """Like `nearest`, with the candidates in blocks. Equally near ones keep their order."""
    if not asked.words:
        return {}
    queries = unit(asked.matrix)
    candidates: list[str] = []
    best, indices = np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), np.int64)
    for block in (block for block in blocks if block.words):
        cosines, rows = _top_cosines(queries, block.matrix, count + 1)
        best, indices = np.hstack([best, cosines]), np.hstack([indices, rows + len(candidates)])
        kept = np.argsort(-best, axis=1, kind="stable")[:, : count + 1]
        best, indices = np.take_along_axis(best, kept, 1), np.take_along_axis(indices, kept, 1)
        candidates += block.words
    neighbours = {}
    for word, scores, top in zip(asked.words, best.tolist(), indices.tolist(), strict=True):
        near = (Neighbour(candidates[n], cosine) for n, cosine in zip(top, scores, strict=True))
        neighbours[word] = [other for other in near if other.word != word][:count]
    return neighbours


def _top_cosines(
    queries: np.ndarray, rows: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each unit query's largest cosines with the rows, and those rows' numbers, in their order."""
    taken, step = min(count, len(rows)), max(_BLOCK_VALUES // len(rows), 1)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-30)
    cosines, numbers = [], []
    for start in range(0, len(queries), step):
        block = queries[start : start + step] @ rows.T / lengths
        numbers.append(np.sort(np.argpartition(-block, taken - 1, axis=1)[:, :taken], axis=1))
        cosines.append(np.take_along_axis(block, numbers[-1], 1))
    return np.vstack(cosines), np.vstack(numbers)


def as_rows(model: str, neighbours: Mapping[str, list[Neighbour]]) -> list[dict[str, Any]]:
    return [
        {"model": model, "word": word, "rank": rank, "neighbour": n.word, "cosine": n.cosine}
        for word, near in neighbours.items()
        for rank, n in enumerate(near, 1)
    ]
