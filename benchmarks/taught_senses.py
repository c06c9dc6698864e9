"""Teaches the senses of DWUG DE Sense by three usages each, and sets the rest against people's."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.config.encoders import SENSE_ENCODER
from typetoken.explore.meaning.agreement import mean_index
from typetoken.explore.meaning.teaching import taught
from typetoken.explore.meaning.usage_graphs import read_usage_graphs
from typetoken.explore.meaning.usages import EncodedUsages
from typetoken.explore.shares import interval

MARKED, LEAST_USAGES, DRAWS = 3, 6, 30


def draws(
    vectors: np.ndarray, senses: np.ndarray, periods: np.ndarray
) -> Iterator[dict[str, float]]:
    """An interval covers if it holds people's share of a period's usages, each a unit."""
    random, kinds = np.random.default_rng(1), range(senses.max() + 1)
    for _ in range(DRAWS):
        marked = np.concatenate(
            [random.choice(np.flatnonzero(senses == k), MARKED, False) for k in kinds]
        )
        model = taught(vectors, dict(zip(marked, senses[marked], strict=True)))
        covered, widths = [], []
        for kind, inside in ((k, periods == period) for k in kinds for period in set(periods)):
            sure = (model.sense == kind) & ~model.is_doubtful
            possible = (model.sense == kind) | (model.second == kind) & model.is_doubtful
            low, high = (interval(each[inside], np.ones(inside.sum())) for each in (sure, possible))
            covered.append(low[0] <= np.mean(senses[inside] == kind) <= high[1])
            widths.append(high[1] - low[0])
        right, doubtful = (
            np.delete(each, marked) for each in (model.sense == senses, model.is_doubtful)
        )
        yield {
            "right": right.mean(),
            "by the commonest sense": np.mean(
                np.delete(senses, marked) == np.bincount(senses).argmax()
            ),
            "in doubt": doubtful.mean(),
            "right without doubt": right[~doubtful].mean() if not doubtful.all() else np.nan,
            "covered": float(np.mean(covered)),
            "width": float(np.mean(widths)),
        }


def by_word(graphs: Path, encoder: str) -> pd.DataFrame:
    """Of the words with two senses that two judges in three gave six usages or more."""
    judged = read_usage_graphs(graphs, "maj_2")
    rows = pd.DataFrame(map(vars, judged.usages)).assign(sense=judged.senses).dropna()
    rows = rows[rows.groupby(["word", "sense"])["text"].transform("size") >= LEAST_USAGES]
    rows = rows[rows.groupby("word")["sense"].transform("nunique") > 1]
    vectors = EncodedUsages([judged.usages[n] for n in rows.index], encoder).states[:, 0]
    means = {}
    for word, places in rows.groupby("word").indices.items():
        senses, periods = (pd.factorize(rows[name].iloc[places])[0] for name in ("sense", "group"))
        means[word] = pd.DataFrame(draws(vectors[places], senses, periods)).mean()
    return pd.DataFrame(means).T


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("--encoder", default=SENSE_ENCODER)
    table = by_word(**vars(parser.parse_args()))
    parts = {"that chose the method": table[::2], "others": table[1::2], "all": table}
    print(pd.DataFrame({name: part.mean() for name, part in parts.items()}).round(3).to_string())
    print(
        "Right:",
        *(f"{n}: {mean_index(list(part['right']))}" for n, part in parts.items()),
        sep="\n",
    )
