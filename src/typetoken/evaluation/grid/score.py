"""The step that scores every cell of the grid on one test set, without storing any cell."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from typetoken.core.cells import Cell, Grid, available
from typetoken.embeddings.distil.distiller import Distiller
from typetoken.embeddings.states.store import WordStates
from typetoken.evaluation.grid.outcomes import CellsOf, cosine_outcomes, relation_outcomes
from typetoken.evaluation.testsets.items import Items
from typetoken.files.arrow import write_table


def grid_outcomes(
    items: Items, distiller: Distiller, cells_of: CellsOf, scratch: Path | None = None
) -> dict[str, np.ndarray]:
    """The outcomes by metric, as (cells, items) with the cells in the grid's order."""
    if not items.kind.has_classes:
        return {items.kind.metric: cosine_outcomes(items, cells_of, distiller.edges)}
    grid = distiller.grid
    sizes = np.tile(np.diff(distiller.edges), len(grid.poolings) * len(grid.aggregations))
    predicted = relation_outcomes(items, cells_of, np.cumsum([0, *sizes]), scratch)
    return dict(zip(items.kind.metrics, predicted, strict=True))


class AllCells:
    def __init__(self, index_file: Path, extent: str) -> None:
        self._states = WordStates(index_file)
        store = self._states.store
        grid = Grid.named(extent, available(store.planes, store.depth))
        self._distiller = Distiller(grid, store.planes, store.depth, store.width)
        self.cells = self._distiller.grid.cells

    def outcomes(self, items: Items, scratch: Path) -> dict[str, np.ndarray]:
        distiller, states = self._distiller, self._states
        return grid_outcomes(items, distiller, lambda word: distiller(*states(word)), scratch)


def cell_scores(items: Items, outcomes: np.ndarray) -> np.ndarray:
    blocks = np.array_split(outcomes, min(len(outcomes), 20))  # ranking needs several copies
    return np.concatenate([items.score(block) for block in blocks])


def _lists(rows: np.ndarray) -> pa.ListArray:
    bounds = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
    return pa.ListArray.from_arrays(bounds, rows.ravel())


def score_grid(index_file: Path, shared: Path, scores: Path, extent: str) -> None:
    """Write a row per cell. `score` is the paper's metric; the others are never in-sample."""
    grid, items = AllCells(index_file, extent), Items.read(shared)
    cells, outcomes, influence = [], *np.empty((2, 0, 0), np.float32)
    papers = fair = np.empty(0)
    if not items.why_unscored:
        cells, by_metric = grid.cells, grid.outcomes(items, scores.parent)
        outcomes = by_metric[items.kind.advised_by]
        papers = fair = cell_scores(items, outcomes)
        if items.kind.cross_validated:
            papers = cell_scores(items, by_metric[items.kind.metric])
        influence = np.empty(outcomes.shape, np.float32)
        for of_cell, row in zip(influence, outcomes, strict=True):
            of_cell[:] = items.kind.influence(row, items.gold)
    columns = {
        axis: pa.array([getattr(c, axis) for c in cells], pa.string()) for axis in Cell._fields
    }
    columns |= {"score": papers, "fair": fair, "outcomes": _lists(outcomes)}
    columns["influence"] = _lists(influence)  # for the paper's claims
    write_table(scores, "grid", columns, fitted=bool(items.kind.cross_validated))
