"""Words' vectors in a single cell, and the step that writes them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from typetoken.core.cells import Cell, Grid
from typetoken.core.progress import Progress
from typetoken.core.vectors import write_vectors
from typetoken.corpus.counts import read_counts
from typetoken.embeddings.distil.distiller import Distiller
from typetoken.embeddings.states.store import Store, WordStates


class CellDistiller:
    def __init__(self, store: Store, cell: str) -> None:
        self._cell = Cell.parse(cell)
        grid = Grid.covering([self._cell])
        self._distiller = Distiller(grid, store.planes, store.depth, store.width)
        self.size = int(self._distiller.edges[-1])

    def __call__(self, states: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        return self._distiller.vector(self._distiller(states, bounds), self._cell)


def export_cell(
    index_file: Path,
    vectors: Path,
    cell: str,
    vocabulary: Path | None = None,
    counts: Path | None = None,
) -> None:
    """`vocabulary` is the index of all further words. With `counts`, the commonest come first."""
    indexes = [WordStates(path) for path in (index_file, vocabulary) if path]
    cells = [CellDistiller(states.store, cell) for states in indexes]
    index_of = {word: number for number, states in enumerate(indexes) for word in states.words}
    words = list(index_of)
    if counts:
        frequency = read_counts(counts, words)
        words.sort(key=lambda word: (-frequency.get(word, 0), word))
    progress = Progress("words", len(words))

    def rows() -> Iterator[tuple[str, np.ndarray]]:
        for word in words:
            yield word, cells[index_of[word]](*indexes[index_of[word]](word))
            progress.advance()

    write_vectors(vectors, len(words), cells[0].size, rows())
