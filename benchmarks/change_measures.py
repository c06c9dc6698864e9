"""Ways to measure change on DWUG DE and EN, and the choice among them on half of the words."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.usage_states import choose_on_halves, encoded_sets
from typetoken.core.streams import permutations
from typetoken.core.vectors import unit
from typetoken.explore.contrast import Divisions, Pooled, contrast
from typetoken.explore.meaning.change import by_chance, group_centres, size_of_change
from typetoken.explore.meaning.usage_graphs import UsageGraphs
from typetoken.explore.meaning.usages import SHUFFLES

LAYERS = {"all": slice(None), "1 to 4": slice(1, 5), "9 to 12": slice(9, 13), "12": slice(12, 13)}
POWERS = (0, 0.5, 1, 1.5, 2, 3)


def _distances(rows: np.ndarray, dealt: np.ndarray) -> Iterator[tuple[str, float]]:
    first, second = unit(Pooled.of(rows, dealt[0]).means)
    distance, _, pairwise_distance = contrast(
        Pooled.of(rows, np.arange(len(rows))), Divisions.plain(dealt)
    )
    yield "cosine of the means", 1 - first @ second
    yield "average pairwise distance", pairwise_distance
    for power in POWERS:
        size = size_of_change(distance[0] - by_chance(distance), pairwise_distance, power)
        yield f"size, power {power}", float(size)


def measured(graphs: UsageGraphs, states: np.ndarray) -> pd.DataFrame:
    """A row for each word, a column for each way, and one for people's ratings."""
    known = states.any(axis=(1, 2))
    words, names = pd.factorize(np.array([usage.word for usage in graphs.usages])[known])
    groups = pd.factorize(np.array([usage.group for usage in graphs.usages])[known])[0]
    dealt = [
        permutations(groups[words == number], SHUFFLES, seed=1) for number in range(len(names))
    ]
    values: dict[str, list[float]] = {}
    for layers, centred in itertools.product(LAYERS, (True, False)):
        rows = states[known, LAYERS[layers]].sum(axis=1)
        rows = unit(rows - centred * group_centres(rows, words, groups, 0 * groups, 2)[groups])
        for number, labels in enumerate(dealt):
            for name, value in _distances(rows[words == number], labels):
                way = f"layers {layers}, {'centred' if centred else 'plain'}, {name}"
                values.setdefault(way, []).append(value)
    return pd.DataFrame(values, names).assign(rated=pd.Series(graphs.change))


def _agreement(values: pd.DataFrame) -> pd.DataFrame:
    return values.corr("spearman")["rated"].drop("rated").to_frame("spearman")


if __name__ == "__main__":
    sets = {name: measured(*encoded) for name, encoded in encoded_sets(__doc__).items()}
    choose_on_halves(sets, _agreement, lambda scores: str(scores.mean(axis=1).idxmax()))
