"""What the benchmarks of change and senses share: encoded usage graphs, and halvings of words."""

import argparse
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.config.extras import REACH
from typetoken.core.cells import state_names
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.fetch import fetched
from typetoken.explore.meaning.usage_graphs import UsageGraphs, read_usage_graphs
from typetoken.explore.meaning.usages import UsageReader

ENCODERS = {"german": "deepset/gbert-base", "english": "google-bert/bert-base-uncased"}
HALVINGS = 200
Encoded = tuple[UsageGraphs, np.ndarray]  # the states are (usages, layers, width)


def encoded_sets(description: str | None) -> dict[str, Encoded]:
    """By language, as the command line names them."""
    parser = argparse.ArgumentParser(description=description)
    for language in ENCODERS:
        parser.add_argument(language, type=Path, help="its usage graphs")
    parser.add_argument("folder", type=Path, help="keeps the states for the next time")
    parser.add_argument("--as-written", action="store_true", help="keep each target's own form")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--reach", type=int, default=REACH)
    options = parser.parse_args()
    return {name: encoded(getattr(options, name), name, options) for name in ENCODERS}


def encoded(path: Path, language: str, options: argparse.Namespace) -> Encoded:
    graphs, form = read_usage_graphs(path), "written" if options.as_written else "lemma"
    kept = options.folder / f"{path.stem}-{form}-{options.precision}-{options.reach}.npy"
    if not kept.exists():
        card = fetched(ENCODERS[language], None, "", False)
        read = UsageReader(language, options.reach)
        encode = OccurrenceEncoder(card, state_names(card.depth), options.precision, "auto")
        readings = [
            read(u.text[u.start : u.end] if options.as_written else u.word, u.text, u.start, u.end)
            for u in graphs.usages
        ]
        options.folder.mkdir(exist_ok=True)
        np.save(kept, encode(readings))
    return graphs, np.load(kept)


def choose_on_halves(
    sets: Mapping[str, pd.DataFrame],
    scores: Callable[[pd.DataFrame], pd.DataFrame],
    choose: Callable[[pd.DataFrame], str],
) -> None:
    """Prints how the way that is best on half of each set's words does on the other half.

    A set is indexed by word. `scores` gives a row for each way, and `choose` gets all sets'.
    """

    def scored(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        return pd.concat({name: scores(table) for name, table in parts.items()}, axis=1)

    print(scored(sets).round(2).to_string())
    random, chosen, unseen = np.random.default_rng(1), Counter[str](), []
    for _ in range(HALVINGS):
        half = {name: random.permutation(len(table)) % 2 == 0 for name, table in sets.items()}
        way = choose(scored({name: table[half[name]] for name, table in sets.items()}))
        chosen[way] += 1
        unseen.append(scored({name: table[~half[name]] for name, table in sets.items()}).loc[way])
    print("Chosen most often:", *chosen.most_common(5), sep="\n")
    summary = pd.DataFrame(unseen).describe(percentiles=[0.025, 0.975]).round(3)
    print("The choice on the other half:", summary.to_string(), sep="\n")
