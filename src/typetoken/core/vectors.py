"""Words with their vectors: writing, scaling, centring and cosines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

ANCHORS = 5000  # the commonest shared words; rarer ones would add their noise


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    matrix: np.ndarray

    @cached_property
    def row(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def of(self, words: Iterable[str]) -> np.ndarray:
        return self.matrix[[self.row[word] for word in words]]

    def only(self, words: Iterable[str]) -> "Vectors":
        """Those of the words that have a vector, in the order given."""
        known = [word for word in words if word in self.row]
        return Vectors(known, self.of(known))

    def write(self, path: Path) -> None:
        rows = zip(self.words, self.matrix, strict=True)
        write_vectors(path, len(self.words), self.matrix.shape[1], rows)


def unit(rows: np.ndarray) -> np.ndarray:
    """Scaled to length 1; a zero vector stays one."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-30)


def write_vectors(
    path: Path, count: int | None, size: int, rows: Iterable[tuple[str, np.ndarray]]
) -> None:
    """Writes word2vec's binary format. Without a count, it is filled in at the end."""
    with path.open("wb") as file:
        file.write(f"{' ' * 10 if count is None else count} {size}\n".encode())
        written = 0
        for word, vector in rows:
            file.write(word.encode() + b" " + vector.astype("<f4", copy=False).tobytes() + b"\n")
            written += 1
        if count is None:
            file.seek(0)
            file.write(f"{written} {size}".ljust(11 + len(str(size))).encode())


def cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosine of each row of `a` with that of `b`; 0 for a zero vector."""

    def dot(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.asarray(np.einsum("...i,...i->...", x, y, dtype=np.float64))

    lengths = np.sqrt(dot(a, a) * dot(b, b))
    return np.asarray(dot(a, b) / np.where(lengths > 0, lengths, 1))


def shared_words(groups: Sequence[Vectors]) -> list[str]:
    return [word for word in groups[0].words if all(word in g.row for g in groups)]


def anchors_of(groups: Sequence[Vectors]) -> list[str]:
    return shared_words(groups)[:ANCHORS]


def centred(groups: Sequence[Vectors]) -> list[Vectors]:
    """Unit vectors after subtracting each group's mean. Empty if the groups share no word."""
    if not (anchors := anchors_of(groups)):
        return [Vectors([], np.empty((0, 0), np.float32)) for _ in groups]
    return [
        Vectors(g.words, unit(unit(g.matrix) - unit(g.of(anchors)).mean(axis=0))) for g in groups
    ]
