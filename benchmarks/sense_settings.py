"""Ways to find senses on DWUG DE and EN, and the choice among them on half of the words."""

import itertools

import numpy as np
import pandas as pd

from benchmarks.change_measures import LAYERS
from benchmarks.usage_states import choose_on_halves, encoded_sets
from typetoken.explore.meaning.agreement import sense_agreement
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.usage_graphs import UsageGraphs

CROSSINGS = (0.05, 0.1, 0.15, 0.2, 0.3)
MAX_SPLIT = 1 / 3  # of the words with one sense


def divided(graphs: UsageGraphs, states: np.ndarray) -> pd.DataFrame:
    """For each word and way: the Rand index if people gave it several senses, or else the split."""
    words, by_word = pd.Series([usage.word for usage in graphs.usages]), {}
    for word, places in words.groupby(words).groups.items():
        judged = [graphs.senses[index] for index in places]
        row: dict[tuple[str, str], float] = {}
        for layers, crossing in itertools.product(LAYERS, CROSSINGS):
            labels, rows = np.zeros(len(places), int), states[places, LAYERS[layers]].sum(axis=1)
            for label, members in enumerate(clusters(rows, crossing)[0]):
                labels[members] = label
            several, single, split = sense_agreement([word] * len(rows), list(labels), judged)
            way = f"layers {layers}, crossing {crossing}"
            row |= {(way, "rand"): several.value, (way, "split"): split if single else np.nan}
        by_word[word] = pd.Series(row)
    return pd.DataFrame(by_word).T


def _best(scores: pd.DataFrame) -> str:
    means = scores.T.groupby(level=1).mean().T
    return str((means["rand"] - (means["split"] > MAX_SPLIT)).idxmax())


if __name__ == "__main__":
    sets = {name: divided(*encoded) for name, encoded in encoded_sets(__doc__).items()}
    choose_on_halves(sets, lambda table: table.mean().unstack(), _best)
