"""From one word's states to its vector in the cells of a grid, and the steps that export one."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from typetoken.core.cells import (
    AGGREGATIONS,
    CENTROIDS,
    MEDOIDS,
    POOLINGS,
    Cell,
    Grid,
    available,
    planes_of,
    state_names,
    vectorizations,
)
from typetoken.core.errors import InputError
from typetoken.core.progress import Progress
from typetoken.core.vectors import write_vectors
from typetoken.corpus.counts import read_counts
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.distil import kernels
from typetoken.embeddings.states.store import Store, WordStates
from typetoken.files.vectors import read_vectors


class WordCells(NamedTuple):
    """A word's cells. Poolings that coincide for it share a slot."""

    vectors: np.ndarray  # (slots, aggregations, all vectorizations side by side)
    slots: np.ndarray  # of each pooling


def _simplest_pooling(pooling: str, most_pieces: int) -> str:
    """The simplest pooling that gives the same vectors."""
    if most_pieces == 1 and pooling != "meannorm":
        return "nopooling"
    if most_pieces == 2:
        return "first" if pooling in MEDOIDS else "mean" if pooling == "median" else pooling
    return pooling


class Distiller:
    def __init__(self, grid: Grid, planes: Sequence[str], depth: int, width: int) -> None:
        """`planes` are those that the states hold."""
        for name in grid.vectorizations:
            if planes_of(name, depth) and name not in available(planes, depth):
                raise InputError(f"'{name}' needs layers that are not stored. Add it to 'keep'.")
        # In their usual order, planes come before the concatenations that reuse them.
        names = [name for name in vectorizations(depth) if name in grid.vectorizations]
        self.grid = Grid(grid.poolings, grid.aggregations, names)
        parts = [planes_of(name, depth) for name in names]
        used = [p for p in (*state_names(depth), "sum") if any(p in part for part in parts)]
        self._stored = [planes.index(plane) for plane in used if plane in planes]
        self._adds_sum = len(self._stored) < len(used)
        self.edges = np.cumsum([0, *(width * len(part) for part in parts)])
        layout = []
        for part, at in zip(parts, self.edges, strict=False):
            reused = len(part) > 1 and set(part) <= set(names)
            lines = (names.index(part[0]), names.index(part[-1]) + 1) if reused else (0, 0)
            layout.append((width * used.index(part[0]), at, width * len(part), *lines))
        self._layout = np.array(layout)
        self._side_by_side = np.array([(at, at, size, 0, 0) for _, at, size, _, _ in layout])
        self._aggregations = np.array([AGGREGATIONS.index(name) for name in grid.aggregations])

    def __call__(self, states: np.ndarray, bounds: np.ndarray) -> WordCells:
        """`states` is (all pieces, planes, width); context i has rows bounds[i]:bounds[i + 1]."""
        rows = self._rows(states)
        most_pieces = int(np.diff(bounds).max())
        simplest = [_simplest_pooling(pooling, most_pieces) for pooling in self.grid.poolings]
        picking = [name for name in dict.fromkeys(simplest) if name not in CENTROIDS]
        averaging = [name for name in dict.fromkeys(simplest) if name in CENTROIDS]
        shape = (len(picking) + len(averaging), len(self._aggregations), self.edges[-1])
        vectors = np.empty(shape, np.float32)
        if picking:
            self._sweep(rows, bounds, self._layout, picking, vectors)
        for slot, pooling in enumerate(averaging, len(picking)):
            apart = pooling == "meannorm"
            pooled = np.empty((len(bounds) - 1, shape[2] if apart else rows.shape[1]), np.float32)
            kernels.pool(rows, bounds, self._layout, POOLINGS.index(pooling), pooled)
            layout = self._side_by_side if apart else self._layout
            self._sweep(pooled, np.arange(len(bounds)), layout, ["nopooling"], vectors[slot:])
        return WordCells(vectors, np.array([(picking + averaging).index(p) for p in simplest]))

    def vector(self, cells: WordCells, cell: Cell) -> np.ndarray:
        index = self.grid.vectorizations.index(cell.vectorization)
        slot = cells.slots[self.grid.poolings.index(cell.pooling)]
        aggregation = self.grid.aggregations.index(cell.aggregation)
        return cells.vectors[slot, aggregation, self.edges[index] : self.edges[index + 1]]

    def _rows(self, states: np.ndarray) -> np.ndarray:
        count = len(self._stored)
        rows = np.empty((len(states), count + self._adds_sum, states.shape[2]), np.float32)
        rows[:, :count] = states if count == states.shape[1] else states[:, self._stored]
        if self._adds_sum:
            states.sum(axis=1, out=rows[:, count])
        return rows.reshape(len(rows), -1)

    def _sweep(
        self,
        rows: np.ndarray,
        bounds: np.ndarray,
        layout: np.ndarray,
        poolings: list[str],
        out: np.ndarray,
    ) -> None:
        codes = np.array([POOLINGS.index(name) for name in poolings])
        medoids = any(name in MEDOIDS for name in (*poolings, *self.grid.aggregations))
        kernels.sweep(rows, bounds, layout, codes, self._aggregations, medoids, out)


def distill(states: ArrayLike, cells: Iterable[str] | None = None) -> dict[str, np.ndarray]:
    """One word's vector in each of the named cells, or in all of them.

    `states` has the shape (contexts, pieces, layers, width); layer 0 is the input embedding.
    """
    array = np.asarray(states, np.float32)
    if array.ndim != 4 or not array.size or array.shape[2] < 2:
        raise InputError(
            "states must have the shape (contexts, pieces, layers, width), with the input "
            f"embedding and at least one layer, not {array.shape}."
        )
    if not np.isfinite(array).all():
        raise InputError("states must be finite, but hold NaN or infinity.")
    contexts, pieces, layers, width = array.shape
    if cells is None:
        wanted = Grid.named("all", vectorizations(layers - 1)).cells
    elif not (wanted := list(map(Cell.parse, [cells] if isinstance(cells, str) else cells))):
        return {}
    distiller = Distiller(Grid.covering(wanted), state_names(layers - 1), layers - 1, width)
    word_cells = distiller(array.reshape(-1, layers, width), np.arange(contexts + 1) * pieces)
    # Copies, since cells that coincide share their memory.
    return {str(cell): distiller.vector(word_cells, cell).copy() for cell in wanted}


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


def distil_disguised(
    index_file: Path, plain: Path, disguise: Path, vectors: Path, cell: str
) -> None:
    """The other words keep their `plain` vectors, so that post-processing is fitted alike."""
    states, spellings = WordStates(index_file), Disguise.read(disguise).spellings
    one, known, model = CellDistiller(states.store, cell), set(states.words), read_vectors(plain)

    def rows() -> Iterator[tuple[str, np.ndarray]]:
        for word, vector in zip(model.words, model.matrix, strict=True):
            if word not in spellings:
                yield word, vector
            elif spellings[word] in known:
                yield word, one(*states(spellings[word]))

    write_vectors(vectors, None, one.size, rows())
