"""Measures change in the true and the shuffled groups, with a static model or with an encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes

from typetoken.core.vectors import Vectors, anchors_of, centred, unit
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.variants import COUNTS, read_variant, selection_folders
from typetoken.explore.meaning.change import Occurrences, Pooled
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.planting import SHARES, exchanged
from typetoken.extras.change.ranking import Measurement, Planted, at_true_rarity
from typetoken.files.arrow import read_table
from typetoken.files.versioned_json import read_stored


def cosine_distances(groups: Sequence[Vectors], words: Sequence[str]) -> np.ndarray:
    """As (groups, groups, words), of vectors of length 1. NaN is where a group lacks the word."""
    rows = np.full((len(groups), len(words), groups[0].matrix.shape[1]), np.nan, np.float32)
    for group_rows, vectors in zip(rows, groups, strict=True):
        group_rows[[word in vectors.row for word in words]] = vectors.only(words).matrix
    apart = np.maximum(1 - np.einsum("awd,bwd->abw", rows, rows, dtype=np.float64), 0)
    return apart * (1 - np.eye(len(rows)))[..., None]  # from itself exactly 0, not 1e-7


def aligned(groups: Sequence[Vectors]) -> list[Vectors]:
    """Centred, and rotated onto the first by orthogonal Procrustes."""
    groups = centred(groups)
    if not (anchors := anchors_of(groups)):
        return groups
    target = groups[0].of(anchors)
    return [
        Vectors(g.words, g.matrix @ orthogonal_procrustes(g.of(anchors), target)[0]) for g in groups
    ]


def _counts(folder: Path) -> list[dict[str, int]]:
    """The occurrences behind each vector of each group."""
    return [read_stored(group / COUNTS)["frequent"] for group in selection_folders(folder)]


def measure_static(folders: Sequence[Path], words: Sequence[str], min_count: int) -> Measurement:
    """The first folder has the true groups."""
    true, runs = aligned(read_variant(folders[0])), list[tuple[np.ndarray, ...]]()
    for folder in folders:
        apart = cosine_distances(aligned(read_variant(folder)) if runs else true, words)
        # A distance's noise grows with the mean of 1/n over the groups.
        inverses = [[1 / counts.get(word, 1) for word in words] for counts in _counts(folder)]
        pairs = apart[np.triu_indices(len(apart), 1)]
        runs.append((pairs.mean(axis=0), apart[0], np.mean(inverses, axis=0)))
    distances, from_first, rarity = map(np.array, zip(*runs, strict=True))
    factors = at_true_rarity(distances, rarity)
    frequent = [[w for w, n in counts.items() if n >= min_count] for counts in _counts(folders[0])]
    distances, from_first = distances * factors, from_first * factors[:, None]
    return Measurement(distances, from_first, distances, np.ones(len(words)), true, frequent)


def measure_distilled(
    rows: np.ndarray,
    quotes: pd.DataFrame,
    planted: dict[int, np.ndarray],
    chosen: ComparedWords,
    groups: Groups,
    divisions: np.ndarray,
) -> Measurement:
    """`planted` has the vectors of the donors' quotes."""
    names, units = list(chosen.words), groups.units[quotes["stretch"]]
    word, group = quotes["word"].to_numpy(), quotes["group"].to_numpy()
    occurrences = Occurrences(rows, word, group, len(groups.names))
    rows, centre = occurrences.rows, occurrences.centres[-1]
    changed: Planted = {share: {} for share in SHARES}
    for share, pooled in changed.items():
        for n, donor in chosen.donors.items():
            lost, given = exchanged(quotes, n, donor, share)
            if gained := [quote for quote in given if quote in planted]:
                kept = np.setdiff1d(occurrences.of_word(n), lost)
                added = unit(np.array([planted[quote] for quote in gained]) - centre)
                pooled[n] = Pooled.of(np.vstack([rows[kept], added]), units[[*kept, *gained]])
    vectors = []
    for number in range(len(groups.names)):
        inside = occurrences.known & (group == number)
        having, _, means = Pooled.of(rows[inside], word[inside])
        vectors.append(Vectors([names[n] for n in having], unit(means)))
    differences = occurrences.measure(range(len(names)), units, divisions)
    return Measurement.with_planted(differences, changed, divisions, vectors)


def read_planted(path: Path, cell: str) -> dict[int, np.ndarray]:
    table = read_table(path, "planted")
    return dict(zip(table["quote"].to_pylist(), table[cell].to_numpy(), strict=True))
