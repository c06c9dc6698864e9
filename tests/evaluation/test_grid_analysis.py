import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression

from typetoken.core.cells import Grid, vectorizations
from typetoken.evaluation.analysis import ranking
from typetoken.evaluation.analysis.ranking import chosen_on_other_half
from typetoken.evaluation.analysis.scores import distances, overlap, regression
from typetoken.evaluation.scoring.evaluation import Evaluation, ModelResult
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.files.arrow import write_table

CELLS = Grid.named("all", vectorizations(12)).cells


def grid_of(folder, **testsets):
    for name, values in testsets.items():
        columns = dict(zip(ranking.AXES, zip(*CELLS, strict=True), strict=True))
        write_table(folder / name, "grid", columns | {"fair": values})
    return ranking.standardized({("e", name): folder / name for name in testsets})


def test_cells_rank_by_the_mean_of_their_standardized_scores(tmp_path):
    a, b = np.random.default_rng(0).normal(size=(2, 918)) * [[0.01], [5]]
    expected = ((a - a.mean()) / a.std() + (b - b.mean()) / b.std()) / 2
    ranked = ranking.ranking(grid_of(tmp_path, a=a, b=b))
    assert ranked["standardized"].tolist() == pytest.approx(sorted(expected, reverse=True))
    assert tuple(ranked.iloc[0][ranking.AXES]) == CELLS[expected.argmax()]


def test_choosing_on_other_items_removes_luck_but_not_merit():
    outcomes = np.random.default_rng(0).integers(2, size=(918, 200)).astype(float)
    items = Items("choice", [Item(("a", "b", "c"))] * 200, 200)
    assert outcomes.mean(axis=1).max() > 0.6
    assert chosen_on_other_half(outcomes, items, 1) == pytest.approx(0.5, abs=0.04)
    outcomes[5] = 1
    assert chosen_on_other_half(outcomes, items, 1) == 1


def test_the_regression_equals_its_peers():
    random = np.random.default_rng(1)
    rows = pd.DataFrame({"model": "m", "testset": "a", "pairs": 20, "overlap": random.random(30)})
    rows["f1"] = 0.2 * rows["overlap"] + random.normal(0, 0.1, 30)
    found, simple = regression(rows).iloc[0], linregress(rows["overlap"], rows["f1"])
    assert list(found[["coefficient", "standard_error", "p"]]) == pytest.approx(
        [simple.slope, simple.stderr, simple.pvalue]
    )
    rows = rows.assign(testset=["a", "b"] * 15, pairs=random.integers(11, 99, 30))
    fitted = LinearRegression().fit(
        np.c_[rows[["overlap", "pairs"]], rows["testset"] == "b"], rows["f1"]
    )
    assert regression(rows)["coefficient"].tolist() == pytest.approx(
        [*fitted.coef_, fitted.intercept_]
    )
    assert overlap("Haus", "Rathaus") == 4 / 7


def test_synonym_distances_are_in_deviations_of_the_random_pairs():
    items = [Item(("a", "b"), label) for label in ["synonyms"] * 3 + ["random"] * 4]
    model = ModelResult(known=7, outcomes=[0.9, 0.7, 0.2, 0.1, 0.3, 0.1, 0.3])
    evaluation = Evaluation(task="synonyms", items=items, total=7, phrases=0, models={"m": model})
    assert distances({"s": evaluation})["standardized"].tolist() == pytest.approx([-7, -5, 0])
