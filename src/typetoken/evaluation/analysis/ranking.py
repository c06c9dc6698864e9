"""Which cells, layers, poolings and aggregations do best."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from typetoken.core.cells import CENTROID_POOLINGS, CENTROIDS, Cell
from typetoken.evaluation.analysis.findings import NotPossibleError
from typetoken.evaluation.analysis.scores import NO_SCORE
from typetoken.files.arrow import read_table

AXES = list(Cell._fields)
Grids = Mapping[tuple[str, str], Path]  # by encoder and test set


def is_centroid(cells: pd.DataFrame) -> pd.Series:
    return cells["pooling"].isin(CENTROID_POOLINGS) & cells["aggregation"].isin(CENTROIDS)


def standardized(grids: Grids) -> pd.DataFrame:
    """Every cell's score, also in standard deviations from its test set's mean over the cells.

    For relations, the cross-validated score is taken.
    """
    if not grids:
        raise NotPossibleError("the study scores no grid")
    parts = [
        read_table(path, "grid", [*AXES, "fair"])
        .to_pandas()
        .rename(columns={"fair": "score"})
        .assign(encoder=key[0], testset=key[1])
        for key, path in grids.items()
    ]
    cells = pd.concat(parts, ignore_index=True)[["encoder", *AXES, "testset", "score"]]
    if cells["score"].isna().all():
        raise NotPossibleError(NO_SCORE)
    scores = cells.groupby(["encoder", "testset"])["score"]
    spread = scores.transform("std", ddof=0)
    # A test set on which all cells tie says nothing about them.
    distance = (cells["score"] - scores.transform("mean")) / spread.where(spread > 1e-12)
    return cells.assign(standardized=distance.fillna(0))


def _ranked(cells: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = cells.groupby(["encoder", *by], sort=False, as_index=False)
    means = groups.agg(mean_score=("score", "mean"), standardized=("standardized", "mean"))
    ranks = means.groupby("encoder")["standardized"].rank(ascending=False, method="min")
    return means.assign(rank=ranks.astype(int))


def ranking(cells: pd.DataFrame) -> pd.DataFrame:
    return _ranked(cells, AXES).sort_values(["encoder", "rank"], kind="stable", ignore_index=True)


def pooling_against_aggregation(cells: pd.DataFrame) -> pd.DataFrame:
    return _ranked(cells, ["pooling", "aggregation"])


def layers(cells: pd.DataFrame) -> pd.DataFrame:
    """Each vectorization's score over the centroid cells."""
    groups = cells[is_centroid(cells)].groupby(
        ["encoder", "testset", "vectorization"], sort=False, as_index=False
    )
    return groups.agg(score=("score", "mean"), least=("score", "min"), most=("score", "max"))
