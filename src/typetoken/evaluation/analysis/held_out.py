"""What the best cell scores when it is not chosen on the items that it is scored on."""

import numpy as np
import pandas as pd

from typetoken.core.streams import Stream
from typetoken.evaluation.analysis.findings import table
from typetoken.evaluation.analysis.ranking import AXES, Grids
from typetoken.evaluation.analysis.scores import Evaluations
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items
from typetoken.files.arrow import read_table

SPLITS = 10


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
            {
                "encoder": encoder,
                "testset": testset,
                "best_cell": scores.idxmax(),
                "best": scores.max(),
            }
            | {"chosen_on_other_items": chosen_on_other_half(outcomes, items, seed)}
            | {"cell_of_other_testsets": favourite}
            | {"chosen_on_other_testsets": scores.get(favourite, np.nan)}
        )
    return table(rows, f"it needs a test set with {FEW_ITEMS} covered items")
