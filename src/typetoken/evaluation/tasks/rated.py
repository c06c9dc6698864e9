"""Tasks on the cosines of word pairs: against people's ratings, or synonyms beside random pairs."""

from collections.abc import Sequence

import numpy as np

from typetoken.core.vectors import Vectors, cosines
from typetoken.evaluation.tasks.task import FIRST, SECOND, Item, Task, words_at
from typetoken.files.spreadsheets import parse_number

PAIRS_AT_ONCE = 1000
_SCORE = (
    r"(?:average|mean|human|gold)?(?:score|rating|sim|similarity|relatedness|mean|value)"
    r"|wert|bewertung|mittelwert|ähnlichkeit|punkte|simlex999"
)


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    """Along the last axis, with ties at their mean. scipy.stats would take a second to import."""
    count, order = values.shape[-1], values.argsort(axis=-1)
    ordered, is_first = np.take_along_axis(values, order, -1), np.ones(values.shape, bool)
    is_first[..., 1:] = ordered[..., 1:] != ordered[..., :-1]
    firsts = np.flatnonzero(is_first)
    ties = np.diff(firsts, append=values.size)
    by_order = np.repeat(firsts % count + (ties - count) / 2, ties).reshape(values.shape)
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, by_order, -1)
    return np.where(np.isnan(values), np.nan, ranks)


def spearman(values: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Spearman's ρ along the last axis; NaN where either side is constant."""
    x, y = _centred_ranks(values), _centred_ranks(ratings)
    with np.errstate(invalid="ignore"):
        return np.asarray((x * y).sum(axis=-1) / np.sqrt((x * x).sum(-1) * (y * y).sum(-1)))


def spearman_influence(values: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """The derivative of ρ by each item's weight, which also moves the other items' ranks."""
    count = len(values)
    x_levels, y_levels = (np.unique(side, return_inverse=True)[1] for side in (values, ratings))

    def above(levels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each item, the weight of those that rank higher, and half that of its ties."""
        sums = np.bincount(levels, weights) / count
        return np.asarray((sums[::-1].cumsum()[::-1] - sums / 2)[levels])

    x, y = (0.5 - above(levels, np.ones(count)) for levels in (x_levels, y_levels))
    xx, yy, xy = x @ x / count, y @ y / count, x @ y / count
    if min(xx, yy) < 1e-12 or not np.isfinite(values).all():
        return np.full(count, np.nan)
    product = x * y + above(x_levels, y) + above(y_levels, x)
    lengths = (x * x + 2 * above(x_levels, x)) / xx + (y * y + 2 * above(y_levels, y)) / yy
    change = (product - xy * lengths / 2) / np.sqrt(xx * yy)
    return np.asarray((change - change.mean()) / count)


class RatedPairs(Task):
    metrics = {"spearman": "Spearman's ρ"}
    columns = {"word1": FIRST, "word2": SECOND, "score": _SCORE}
    least = -1
    label = "rating"
    rated = recommends = True

    def __init__(self, purpose: str) -> None:
        self.purpose = purpose

    def item(self, cells: list[str]) -> Item:
        return Item((cells[0], cells[1]), parse_number(cells[2]))

    def outcomes(self, items: Sequence[Item], vectors: Vectors) -> dict[str, np.ndarray]:
        blocks = (items[n : n + PAIRS_AT_ONCE] for n in range(0, len(items) or 1, PAIRS_AT_ONCE))
        by_block = [cosines(words_at(0, b, vectors), words_at(1, b, vectors)) for b in blocks]
        return {self.metric: np.concatenate(by_block)}

    def score(self, outcomes: np.ndarray, gold: np.ndarray) -> np.ndarray:
        return spearman(outcomes, gold)

    def influence(self, outcomes: np.ndarray, gold: np.ndarray) -> np.ndarray:
        return spearman_influence(outcomes, gold)


class SynonymSpread(RatedPairs):
    metrics = {"cosine": "cosine"}
    scored = in_grid = rated = recommends = False
