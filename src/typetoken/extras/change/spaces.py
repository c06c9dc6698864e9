"""A static model of each group in one common space, for the true groups and for shuffled ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.linalg import orthogonal_procrustes

from typetoken.core.centring import anchors_of, centred
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.variants import COUNTS, read_variant, selection_folders
from typetoken.extras.change.control import at_true_rarity
from typetoken.extras.change.measured import Measurement
from typetoken.files.stored import read_stored


@dataclass(frozen=True)
class Spaces:
    groups: list[Vectors]  # of length 1
    counts: list[dict[str, int]]  # the occurrences behind each vector

    def distances(self, words: Sequence[str]) -> np.ndarray:
        """(groups, groups, words): cosine distances, NaN where a group lacks the word."""
        rows = np.full(
            (len(self.groups), len(words), self.groups[0].matrix.shape[1]), np.nan, np.float32
        )
        for group_rows, vectors in zip(rows, self.groups, strict=True):
            group_rows[[word in vectors.row for word in words]] = vectors.only(words).matrix
        apart = np.maximum(1 - np.einsum("awd,bwd->abw", rows, rows, dtype=np.float64), 0)
        return apart * (1 - np.eye(len(rows)))[..., None]  # from itself exactly 0, not 1e-7

    def rarity(self, words: Sequence[str]) -> np.ndarray:
        """The mean of 1/n over the groups, which a distance's noise grows with."""
        return np.mean(
            [[1 / counts.get(word, 1) for word in words] for counts in self.counts], axis=0
        )


def aligned(groups: Sequence[Vectors]) -> list[Vectors]:
    """Centred, and rotated onto the first by orthogonal Procrustes."""
    groups = centred(groups)
    if not (anchors := anchors_of(groups)):
        return groups
    target = groups[0].of(anchors)
    return [
        Vectors(g.words, g.matrix @ orthogonal_procrustes(g.of(anchors), target)[0]) for g in groups
    ]


def _spaces(folder: Path) -> Spaces:
    counts = [read_stored(group / COUNTS)["frequent"] for group in selection_folders(folder)]
    return Spaces(aligned(read_variant(folder)), counts)


def measure_static(
    folders: Sequence[Path], words: Sequence[str], groups: Groups, min_count: int
) -> Measurement:
    """The first folder has the true groups."""
    true, pairs = _spaces(folders[0]), np.triu_indices(len(groups.names), 1)

    def measured(run: Spaces) -> tuple[np.ndarray, ...]:
        distances = run.distances(words)
        return distances[pairs].mean(axis=0), distances[0], run.rarity(words)

    runs = [measured(true), *(measured(_spaces(folder)) for folder in folders[1:])]
    distances, from_first, rarity = map(np.array, zip(*runs, strict=True))
    factors = at_true_rarity(distances, rarity)
    frequent = [[word for word, n in counts.items() if n >= min_count] for counts in true.counts]
    distances, from_first = distances * factors, from_first * factors[:, None]
    return Measurement(distances, from_first, distances, np.ones(len(words)), true.groups, frequent)
