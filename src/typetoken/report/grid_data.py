"""What the page's script needs to show the grid."""

from typing import Any

import pandas as pd

from typetoken.report.tables import shown

AXES = ("pooling", "aggregation", "vectorization")


def _view(name: str, scores: pd.Series) -> dict[str, Any]:
    """The cells' rounded scores and their ranks. A cell without a score has rank 0."""
    ranks = scores.rank(ascending=False, method="min").fillna(0).astype(int)
    return {"name": name, "scores": [shown(s, "score") for s in scores], "ranks": ranks.tolist()}


def grid_data(cells: pd.DataFrame) -> list[dict[str, Any]]:
    """Per encoder, its axes and one view per test set, with the cells in the order of the axes."""
    grids = []
    for encoder, rows in cells.groupby("encoder", sort=False):
        means = rows.groupby(list(AXES), sort=False)["standardized"].mean()
        views = [_view("all test sets (mean standardized score)", means)]
        views += [_view(name, part["score"]) for name, part in rows.groupby("testset", sort=False)]
        axes = {axis: list(dict.fromkeys(rows[axis])) for axis in AXES}
        grids.append({"name": encoder, "views": views} | axes)
    return grids
