"""The paper's claims on the ways to distil."""

import numpy as np

from typetoken.core.cells import MEDOIDS
from typetoken.core.outline import PAPER_CELL
from typetoken.evaluation.analysis.findings import NotPossibleError
from typetoken.evaluation.analysis.ranking import AXES, is_centroid
from typetoken.evaluation.claims.replication import (
    ClaimResult,
    GridSamples,
    Replication,
    decided,
    surely_above,
    surely_below,
    verdict,
)

LEAST_CONTEXTS = 3  # of two, the median is the mean and the medoid is the first


def _unmet_premise(run: Replication) -> str:
    contexts = next(m.contexts for m in run.outline.models if m.encoder == run.outline.grids[0])
    few = contexts and contexts < LEAST_CONTEXTS
    return f"with fewer than {LEAST_CONTEXTS} contexts the aggregations coincide" if few else ""


def _with_medoids(run: Replication) -> GridSamples:
    if not run.grid.cells["aggregation"].isin(MEDOIDS).any():
        raise NotPossibleError("the study scores only the centroid cells")
    return run.grid


def _centroid_cells(run: Replication) -> GridSamples:
    grid = run.grid.among(is_centroid(run.grid.cells))
    if grid.cells["vectorization"].nunique() < 2 or grid.standardized[0].std() == 0:
        raise NotPossibleError("the grid has no layers that differ")
    return grid


def centroids_win(run: Replication) -> ClaimResult:
    means = _with_medoids(run).means("pooling", "aggregation")
    centroid, values = is_centroid(means.cells).to_numpy(), means.standardized
    second = np.sort(values[:, ~centroid], axis=1)[:, -2:-1]
    among = int((values[0, centroid] >= np.sort(values[0])[-13]).sum())
    figure = f"{among} of the 12 are among the best 13 of {len(centroid)}."
    # The second best of many is high by luck, so a failure must show against two named ones.
    beaten = surely_below(values[:, centroid, None] - values[:, None, ~centroid]).sum(axis=1)
    holds = surely_above(values[:, centroid] - second)
    outcome = decided(holds, fails=beaten.max() > 1)
    return ClaimResult(outcome, figure, _unmet_premise(run))


def fractional_distances(run: Replication) -> ClaimResult:
    gains = []
    for axis in ("pooling", "aggregation"):
        means = _with_medoids(run).means(axis)
        of = dict(zip(means.cells[axis], means.score.T, strict=True))
        gains.append(of["l0.5medoid"] - np.maximum(of["l1medoid"], of["l2medoid"]))
    figure = f"The gain is {gains[0][0]:+.4f} in pooling and {gains[1][0]:+.4f} in aggregation."
    return ClaimResult(verdict(*(0.005 - gain for gain in gains)), figure, _unmet_premise(run))


def layer_matters(run: Replication) -> ClaimResult:
    grid = _centroid_cells(run)
    total = np.maximum(grid.standardized.var(axis=1), 1e-12)
    shares = np.array([grid.means(axis).standardized.var(axis=1) / total for axis in AXES])
    # An axis with more values explains more by luck alone.
    freedom = grid.cells[AXES].nunique().to_numpy()[:, None] - 1
    unexplained, left = 1 - shares.sum(axis=0), len(grid.cells) - 1 - freedom.sum()
    layer, *others = shares - freedom * unexplained / left
    figure = "It explains {:.0%} of the variance, pooling {:.1%} and aggregation {:.1%}."
    outcome = verdict(*(layer - other for other in others))
    return ClaimResult(outcome, figure.format(*shares[:, 0]), _unmet_premise(run))


def sum_is_best(run: Replication) -> ClaimResult:
    cells, margins, figures = _centroid_cells(run), [], []
    for grid, wanted in ((cells.means("vectorization"), "sum"), (cells, PAPER_CELL)):
        names, values = grid.cells.agg("-".join, axis=1).tolist(), grid.standardized
        if wanted not in names:
            raise NotPossibleError("the study does not keep 'sum'")
        index = names.index(wanted)
        margins.append(values[:, [index]] - np.delete(values, index, axis=1))
        firsts = (margins[-1][1:] >= 0).all(axis=1).mean()
        figures.append(
            f"{wanted} ranks {1 + int((margins[-1][0] < 0).sum())} of {len(names)} (best: "
            f"{names[values[0].argmax()]}), and first in {firsts:.0%} of the bootstrap samples"
        )
    return ClaimResult(verdict(*margins), f"{'; '.join(figures)}.", _unmet_premise(run))
