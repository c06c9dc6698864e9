"""A comparison's sampled occurrences as an encoder has read them."""

from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.core.cells import state_names
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.variants import true_groups
from typetoken.embeddings.distil.selected import StoredSample
from typetoken.explore.difference import Occurrences, Pooled
from typetoken.extras.change.chosen import ComparedWords
from typetoken.extras.change.measured import Measurement
from typetoken.extras.change.planting import SHARES, exchanged
from typetoken.files.arrow import read_table


def quoted_rows(stored: StoredSample, comparison: str, cell: str) -> np.ndarray:
    """A vector for each of the comparison's quotes, or zeros.

    The cell's aggregation is not used: a median would hide a new sense until it is the commonest.
    """
    return stored.pooled(cell)[stored.members(true_groups(comparison))["occurrence"]]


def sense_cell(stored: StoredSample) -> str:
    """The last layer tells senses apart best."""
    return f"{state_names(stored.store.depth)[-1]}-mean-mean"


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
    changed: dict[float, dict[int, Pooled]] = {share: {} for share in SHARES}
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
