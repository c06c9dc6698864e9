"""Ways to find senses on DWUG DE and EN, and the choice among them on half of the words."""

import itertools

import numpy as np
import pandas as pd

from benchmarks.usage_states import Encoded, choose_on_halves, encoded_sets
from typetoken.explore.meaning.agreement import sense_agreement
from typetoken.explore.meaning.clusters import clusters

WAYS = {"by neighbours": (False,)} | {
    f"apart {apart}, explained {explained}": (True, apart, explained)
    for apart, explained in itertools.product((0.2, 0.25, 0.3), (0.1, 0.125, 0.15, 0.175))
}
MAX_SPLIT = 1 / 5  # of the words with one sense, in the mean over the sets
FEW = 30  # usages of a word


def divided(encoded: Encoded, most: int | None = None) -> pd.DataFrame:
    """For each word and way: the Rand index if people gave it several senses, or else the split."""
    words, by_word = pd.Series([usage.word for usage in encoded.graphs.usages]), {}
    for word, places in words.groupby(words).indices.items():
        places = np.random.default_rng(1).permutation(places)[:most]
        judged = [encoded.graphs.senses[index] for index in places]
        row: dict[tuple[str, str], float] = {}
        for way, settings in WAYS.items():
            labels = np.zeros(len(places), int)
            for label, members in enumerate(clusters(encoded.states[places, 0], *settings)[0]):
                labels[members] = label
            several, single, split = sense_agreement([word] * len(places), list(labels), judged)
            row |= {(way, "rand"): several.value, (way, "split"): split if single else np.nan}
        by_word[word] = pd.Series(row)
    return pd.DataFrame(by_word).T


def _means(table: pd.DataFrame) -> pd.DataFrame:
    return table.mean().unstack()


def _best(scores: pd.DataFrame) -> str:
    means = scores.T.groupby(level=1).mean().T
    return str((means["rand"] - (means["split"] > MAX_SPLIT)).idxmax())


if __name__ == "__main__":
    each = list(encoded_sets(__doc__))
    choose_on_halves({encoded.name: divided(encoded) for encoded in each}, _means, _best)
    few = {encoded.name: _means(divided(encoded, FEW)) for encoded in each}
    print(f"With {FEW} usages of a word:", pd.concat(few, axis=1).round(2).to_string(), sep="\n")
