"""A word's vector in a single cell."""

import numpy as np

from typetoken.core.cells import Cell, Grid
from typetoken.embeddings.distil.distiller import Distiller
from typetoken.embeddings.states.store import Store


class CellDistiller:
    def __init__(self, store: Store, cell: str) -> None:
        self._cell = Cell.parse(cell)
        grid = Grid.covering([self._cell])
        self._distiller = Distiller(grid, store.planes, store.depth, store.width)
        self.size = int(self._distiller.edges[-1])

    def __call__(self, states: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        return self._distiller.vector(self._distiller(states, bounds), self._cell)
