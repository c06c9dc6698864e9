"""Measures change in the true and the shuffled groups, with a static model or with an encoder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes

from typetoken.core.vectors import Vectors, anchors_of, centred, shared_words, unit
from typetoken.corpus.selections.variants import COUNTS, read_variant, selection_folders
from typetoken.explore.contrast import Divisions, Pooled
from typetoken.explore.meaning.change import Differences, Occurrences, Planted
from typetoken.explore.meaning.ranking import Measurement, at_true_rarity
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.planting import SHARES, exchanged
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


Trained = tuple[list[Vectors], Sequence[Mapping[str, int]]]  # each group's vectors and counts


def read_trained(folders: Iterable[Path]) -> Iterator[Trained]:
    for folder in folders:
        counts = [read_stored(group / COUNTS)["frequent"] for group in selection_folders(folder)]
        yield read_variant(folder), counts


def measure_static(trained: Iterable[Trained], words: Sequence[str], min_count: int) -> Measurement:
    """The true groups come first."""
    runs: list[tuple[np.ndarray, ...]] = []
    for vectors, counts in trained:
        spaces = aligned(vectors)
        if not runs:
            true = spaces
            shared = [
                w for w in shared_words(true) if min(n.get(w, 0) for n in counts) >= min_count
            ]
        apart = cosine_distances(spaces, words)
        # A distance's noise grows with the mean of 1/n over the groups.
        inverses = [[1 / in_group.get(word, 1) for word in words] for in_group in counts]
        pairs = apart[np.triu_indices(len(apart), 1)]
        runs.append((pairs.mean(axis=0), apart[0], np.mean(inverses, axis=0)))
    distances, from_first, rarity = map(np.array, zip(*runs, strict=True))
    factors = at_true_rarity(distances, rarity)
    distances, from_first = distances * factors, from_first * factors[:, None]
    ones = np.ones(len(words))
    return Measurement(distances, from_first, distances, ones, {}, False, true, shared)


def measure_distilled(
    rows: np.ndarray,
    quotes: pd.DataFrame,
    planted: dict[int, np.ndarray],
    chosen: ComparedWords,
    divisions: Divisions,
) -> Measurement:
    """`quotes` have their `unit`, and `planted` has the vectors of the donors' ones.

    Only the compared words have vectors, which are too few to be anyone's neighbours.
    """
    names, (word, group, units) = list(chosen.words), quotes[["word", "group", "unit"]].to_numpy().T
    occurrences = Occurrences(rows, word, group, divisions.groups, divisions.strata[units])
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
    for number in range(divisions.groups):
        inside = occurrences.known & (group == number)
        having, _, means = Pooled.of(rows[inside], word[inside])
        vectors.append(Vectors([names[n] for n in having], unit(means)))
    plain = [occurrences.pooled(number, units) for number in range(len(names))]
    differences = Differences.of(plain, divisions, changed)
    return Measurement(**vars(differences), vectors=vectors, vocabulary=[])
