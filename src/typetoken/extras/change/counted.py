"""The model `collocates`, from what its step has counted."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from typetoken.corpus.selections.groups import Groups
from typetoken.explore.difference import Differences, Pooled, group_centres
from typetoken.extras.change.collocates import COMPANY, GROUP, UNITS
from typetoken.extras.change.measured import Measurement
from typetoken.extras.change.tokens import MIN_LIMIT, MIN_SOURCES
from typetoken.files.arrow import read_table
from typetoken.files.vectors import read_vectors


def measure_collocates(
    folder: Path, words: int, groups: Groups, divisions: np.ndarray
) -> Measurement:
    table, count = read_table(folder / UNITS, "collocates").to_pandas(), len(groups.names)
    pooled: dict[float, dict[int, Pooled]] = {0: {}}
    if len(table):
        means, group = np.vstack(table["mean"]), groups.of_unit[table["unit"]]
        plain = (table["share"] == 0).to_numpy()
        centres = group_centres(means[plain], table["word"].to_numpy()[plain], group[plain], count)
        means -= centres[group]
        sources = min(len(groups.of_unit), count * MIN_SOURCES)
        for (share, word), rows in table.groupby(["share", "word"]):
            weights = np.minimum(rows["count"], max(rows["count"].sum() / sources, MIN_LIMIT))
            by_unit = Pooled(rows["unit"].to_numpy(), weights.to_numpy(), means[rows.index])
            pooled.setdefault(share, {})[word] = by_unit
    vectors = [read_vectors(folder / GROUP.format(number)) for number in range(count)]
    differences = Differences.of(list(map(pooled.pop(0).get, range(words))), divisions)
    return Measurement.with_planted(differences, pooled, divisions, vectors)


def company_rows(folder: Path, companies: Iterable[Iterable[str]]) -> np.ndarray:
    """A vector for each occurrence, from the words round it."""
    vectors = read_vectors(folder / COMPANY)
    return np.array([vectors.only(company).matrix.sum(axis=0) for company in companies])
