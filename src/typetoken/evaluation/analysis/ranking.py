"""Which cells of the grid do best, and what the best scores on items it was not chosen on."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.core.cells import CENTROID_POOLINGS, CENTROIDS, Cell
from typetoken.core.streams import Stream
from typetoken.evaluation.analysis.findings import NO_SCORE, Evaluations, NotPossibleError, table
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items
from typetoken.files.arrow import read_table

AXES = list(Cell._fields)
Grids = Mapping[tuple[str, str], Path]  # by encoder and test set

SPLITS = 10


def is_centroid(cells: pd.DataFrame) -> pd.Series:
    return cells["pooling"].isin(CENTROID_POOLINGS) & cells["aggregation"].isin(CENTROIDS)


def standardized(grids: Grids) -> pd.DataFrame:
    """Every cell's score, also in standard deviations from its test set's mean over the cells.

    For relations, the cross-validated score is taken.
    """
    if not grids:
        raise NotPossibleError("the study scores no grid")
    parts = {key: read_table(grids[key], "grid", [*AXES, "fair"]).to_pandas() for key in grids}
    cells = pd.concat(parts, names=["encoder", "testset"]).rename(columns={"fair": "score"})
    cells = cells.reset_index()[["encoder", *AXES, "testset", "score"]]
    if cells["score"].isna().all():
        raise NotPossibleError(NO_SCORE)
    scores = cells.groupby(["encoder", "testset"])["score"]
    spread = scores.transform("std", ddof=0)
    # A test set on which all cells tie says nothing about them.
    distance = (cells["score"] - scores.transform("mean")) / spread.where(spread > 1e-12)
    return cells.assign(standardized=distance.fillna(0))


def ranked_by(cells: pd.DataFrame, *by: str) -> pd.DataFrame:
    groups = cells.groupby(["encoder", *by], sort=False, as_index=False)
    means = groups.agg(mean_score=("score", "mean"), standardized=("standardized", "mean"))
    ranks = means.groupby("encoder")["standardized"].rank(ascending=False, method="min")
    return means.assign(rank=ranks.astype(int))


def ranking(cells: pd.DataFrame) -> pd.DataFrame:
    ranked = ranked_by(cells, *AXES)
    return ranked.sort_values(["encoder", "rank"], kind="stable", ignore_index=True)


def layers(cells: pd.DataFrame) -> pd.DataFrame:
    """Each vectorization's score over the centroid cells."""
    by = ["encoder", "testset", "vectorization"]
    groups = cells[is_centroid(cells)].groupby(by, sort=False, as_index=False)
    return groups.agg(score=("score", "mean"), least=("score", "min"), most=("score", "max"))


def chosen_on_other_half(outcomes: np.ndarray, items: Items, seed: int) -> float:
    """The mean score, over random halvings, of the cell that is best on the other half."""
    random = Stream.HALVINGS.generator(seed)
    strata = items.kind.strata(items.gold)
    scores = []
    for _ in range(SPLITS):
        order = np.lexsort((random.random(len(strata)), strata))
        first, second = (
            np.nan_to_num(items.kind.score(outcomes[:, half], items.gold[half]))
            for half in (order[::2], order[1::2])
        )
        scores += [second[first.argmax()], first[second.argmax()]]
    return float(np.mean(scores))


def held_out(
    cells: pd.DataFrame, grids: Grids, evaluations: Evaluations, seed: int
) -> pd.DataFrame:
    rows = []
    named = cells.assign(cell=cells[AXES[0]].str.cat(cells[AXES[1:]], sep="-"))
    for (encoder, testset), path in grids.items():
        items = evaluations[testset].shared
        of_encoder = named[named["encoder"] == encoder]
        scores = of_encoder[of_encoder["testset"] == testset].set_index("cell")["score"]
        if len(items.items) < FEW_ITEMS or scores.isna().all():
            continue
        stored = read_table(path, "grid", ["outcomes"])["outcomes"].combine_chunks()
        outcomes = stored.values.to_numpy().reshape(len(scores), -1)
        elsewhere = of_encoder[of_encoder["testset"] != testset].groupby("cell")["standardized"]
        favourite = elsewhere.mean().idxmax() if len(elsewhere) else ""
        rows.append(
            {"encoder": encoder, "testset": testset}
            | {"best_cell": scores.idxmax(), "best": scores.max()}
            | {"chosen_on_other_items": chosen_on_other_half(outcomes, items, seed)}
            | {"cell_of_other_testsets": favourite}
            | {"chosen_on_other_testsets": scores.get(favourite, np.nan)}
        )
    return table(rows, f"it needs a test set with {FEW_ITEMS} covered items")
