"""Ways to measure change on DWUG DE and EN, and the choice among them on half of the words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import rankdata, zscore

from benchmarks.usage_states import Encoded, choose_on_halves, encoded_sets
from typetoken.core.streams import permutations
from typetoken.explore.contrast import Divisions, Pooled, contrast
from typetoken.explore.meaning.change import Occurrences, by_chance, encoders_size

WEIGHTS = (0, 0.5, 1, 2, 4)
FEW, SAMPLES = 10, 20  # usages a period, and how often they are drawn
SHUFFLES = 100


def _ways(rows: np.ndarray, groups: np.ndarray) -> Iterator[tuple[str, float]]:
    divisions = Divisions.plain(permutations(groups, SHUFFLES, seed=1))
    distance, _, pairwise = contrast(Pooled.of(rows, np.arange(len(rows))), divisions)
    moved, apart = distance[0] - by_chance(distance), 1 - rows[groups == 0] @ rows[groups == 1].T
    yield "0.3.0", np.sign(moved) * abs(moved) ** 0.5 * pairwise**1.5
    yield "move", moved
    yield "nearest", (apart.min(axis=0).mean() + apart.min(axis=1).mean()) / 2
    for weight in WEIGHTS:
        size = encoders_size(pairwise, moved, by_chance(distance), weight)
        yield f"APD + {weight} move", float(size)


def measured(encoded: Encoded, most: int | None, seed: int = 0) -> pd.DataFrame:
    """A row for each word, and a column for each way and for people's ratings."""
    usages = pd.DataFrame(map(vars, encoded.graphs.usages))[encoded.states.any(axis=(1, 2))]
    if most:
        usages = usages.sample(frac=1, random_state=seed).groupby(["word", "group"]).head(most)
    words, names = pd.factorize(usages["word"], sort=True)
    groups = pd.factorize(usages["group"], sort=True)[0]
    rows = Occurrences(encoded.states[usages.index, 1], words, groups, 2).rows
    each = (dict(_ways(rows[words == n], groups[words == n])) for n in range(len(names)))
    return pd.DataFrame(each, names).assign(rated=pd.Series(encoded.graphs.change))


def _agreement(samples: pd.DataFrame) -> pd.DataFrame:
    """Each way's mean correlation. The samples' columns stand side by side."""
    ways = samples.columns.unique()
    ranks = zscore(rankdata(samples, axis=0)).reshape(len(samples), -1, len(ways))
    return pd.DataFrame({"ρ": (ranks[..., :-1] * ranks[..., -1:]).mean(axis=(0, 1))}, ways[:-1])


if __name__ == "__main__":
    sets = {}
    for encoded in encoded_sets(__doc__):
        sets[f"{encoded.name}, all usages"] = measured(encoded, None)
        few = [measured(encoded, FEW, seed) for seed in range(SAMPLES)]
        sets[f"{encoded.name}, {FEW} a period"] = pd.concat(few, axis=1)
    choose_on_halves(sets, _agreement, lambda scores: str(scores.mean(axis=1).idxmax()))
