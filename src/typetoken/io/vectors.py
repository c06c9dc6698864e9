"""The word2vec binary format, streamed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np

from typetoken.errors import DamagedFileError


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
    """Without a count, room is left for it in the first line."""
    with path.open("wb") as file:
        file.write(f"{' ' * 10 if count is None else count} {size}\n".encode())
        written = 0
        for word, vector in rows:
            file.write(word.encode() + b" " + vector.astype("<f4", copy=False).tobytes() + b"\n")
            written += 1
        if count is None:
            file.seek(0)
            file.write(f"{written} {size}".ljust(11 + len(str(size))).encode())


def binary_rows(file: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    """Keys and raw numbers, for as long as whole rows follow. A row may end in a line feed."""
    buffer, start = b"", 0
    while True:
        space = buffer.find(b" ", start)
        if space >= 0 and (end := space + 1 + 4 * size) <= len(buffer):
            yield buffer[start:space].lstrip(b"\n"), buffer[space + 1 : end]
            start = end
        elif more := file.read(1 << 20):
            buffer, start = buffer[start:] + more, 0
        else:
            return


def _entries(path: Path) -> Iterator[tuple[str, bytes]]:
    with path.open("rb") as file:
        try:
            count, size = map(int, file.readline().split())
        except ValueError:
            raise DamagedFileError(path, "its first line is not a count and a size") from None
        for key, data in binary_rows(file, size):
            count -= 1
            yield key.decode(), data
    if count:
        raise DamagedFileError(path, "it has fewer words than its first line says")


def all_words(path: Path) -> Iterator[str]:
    return (word for word, _ in _entries(path))


def known_words(path: Path, wanted: Collection[str]) -> set[str]:
    return {word for word, _ in _entries(path) if word in wanted}


def read_vectors(path: Path, wanted: Collection[str] | None = None) -> Vectors:
    """The vectors of those wanted words that the file has, or all."""
    found = {word: data for word, data in _entries(path) if wanted is None or word in wanted}
    matrix = np.frombuffer(bytearray().join(found.values()), dtype="<f4")
    return Vectors(list(found), matrix.reshape(len(found), -1 if found else 0))
