"""What the benchmarks of change and senses share: encoded usage graphs, and halvings of words."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from typetoken.config.encoders import SENSE_ENCODER
from typetoken.config.extras import REACH
from typetoken.core.hashing import fingerprint
from typetoken.explore.meaning.usage_graphs import UsageGraphs, read_usage_graphs
from typetoken.explore.meaning.usages import EncodedUsages

LANGUAGES = ("german", "english")
HALVINGS = 200


class Encoded(NamedTuple):
    name: str
    graphs: UsageGraphs
    states: np.ndarray  # each usage's last layer and sum of layers


def encoded_sets(description: str | None) -> Iterator[Encoded]:
    """Each language's graphs by each encoder, as the command line names them."""
    parser = argparse.ArgumentParser(description=description)
    for language in LANGUAGES:
        parser.add_argument(language, type=Path, help="its usage graphs")
    parser.add_argument("folder", type=Path, help="keeps the states for the next time")
    parser.add_argument("--encoders", nargs="+", default=[SENSE_ENCODER])
    parser.add_argument("--reach", type=int, default=REACH)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    for language in LANGUAGES:
        graphs = read_usage_graphs(getattr(options, language))
        for encoder in options.encoders:
            usages = EncodedUsages(graphs.usages, encoder, language, reach=options.reach)
            key = fingerprint(usages.card.revision, options.reach, len(graphs.usages))
            if not (kept := options.folder / f"{language}-{key}.npy").exists():
                np.save(kept, usages.states)
            name = f"{language}, {Path(encoder).name}"
            yield Encoded(name, graphs, np.load(kept))


def choose_on_halves(
    sets: Mapping[str, pd.DataFrame],
    scores: Callable[[pd.DataFrame], pd.DataFrame],
    choose: Callable[[pd.DataFrame], str],
) -> None:
    """Prints how the way that is best on half of the words does on the other half.

    A set is indexed by word. `scores` gives a row for each way, and `choose` gets all sets'.
    """

    def scored(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        return pd.concat({name: scores(table) for name, table in parts.items()}, axis=1)

    print(scored(sets).round(2).T.to_string())
    chosen, unseen = Counter[str](), []
    for seed in range(HALVINGS):  # one seed gives sets with the same words the same halves
        half = {n: np.random.default_rng(seed).permutation(len(t)) % 2 > 0 for n, t in sets.items()}
        way = choose(scored({name: table[half[name]] for name, table in sets.items()}))
        chosen[way] += 1
        unseen.append(scored({name: table[~half[name]] for name, table in sets.items()}).loc[way])
    print("Chosen most often:", *chosen.most_common(5), sep="\n")
    summary = pd.DataFrame(unseen).describe(percentiles=[0.025, 0.975]).round(3).T
    print("The choice on the other half:", summary[["mean", "2.5%", "97.5%"]].to_string(), sep="\n")
