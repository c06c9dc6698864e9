"""Distilled vectors from some of the stored occurrences."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from typetoken.core.cells import Cell
from typetoken.core.vectors import Vectors
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.embeddings.distil.one_cell import CellDistiller
from typetoken.embeddings.states.index import WordStates
from typetoken.files.arrow import read_table


class PassFiles(BaseModel):
    """Of one pass of an encoder. `members` is there if it has sampled several selections."""

    index: Path
    sample: Path
    members: Path | None = None


class StoredSample:
    def __init__(self, files: PassFiles) -> None:
        self.sample, self._states = Sample.read(files.sample), WordStates(files.index)
        self.members: Any = files.members and read_table(files.members, "members")
        self.store = self._states.store
        contents = self.store.contents()
        # The index leaves out occurrences with an unknown piece.
        self.known = contents.entries["pieces"][contents.find(self.sample.ids)] > 0
        self._entry = np.cumsum(self.known) - 1

    def distil(
        self, cell: str, chosen: np.ndarray, wanted: Collection[str] | None = None
    ) -> Vectors:
        """`chosen` has a truth value for each of the sample's occurrences."""
        one, bounds, usable = (
            CellDistiller(self._states.store, cell),
            self.sample.bounds,
            chosen & self.known,
        )
        found = {}
        for word, first, last in zip(self.sample.words, bounds, bounds[1:], strict=False):
            entries = self._entry[first:last][usable[first:last]]
            if len(entries) and (wanted is None or word in wanted):
                found[word] = one(*self._states.read(entries))
        return Vectors(
            list(found), np.array(list(found.values()), np.float32).reshape(-1, one.size)
        )

    def pooled(self, cell: str) -> np.ndarray:
        """One vector for each occurrence, by the cell's vectorization and pooling; 0 if unknown."""
        one = CellDistiller(self._states.store, str(Cell.parse(cell)._replace(aggregation="mean")))
        rows = np.zeros((len(self.known), one.size), np.float32)
        for occurrence in np.flatnonzero(self.known):
            rows[occurrence] = one(*self._states.read(self._entry[occurrence : occurrence + 1]))
        return rows
