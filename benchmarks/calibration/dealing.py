"""Labels that make no difference to the plays: drawn by lot, or by the year alone."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.calibration.plays import Plays
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.groups import Groups

RATE, SIDES, AUTHORS_BY_YEAR = 0.05, (4, 5, 10), 40
Dealing = Callable[[pd.DataFrame, np.random.Generator], pd.Series]  # from plays to their labels


class Outcome(NamedTuple):
    """Of one draw: whether a test gave a flag, or the share of its intervals that cover."""

    measure: str
    kind: str  # flags, covers, power, or power in 0.3.0
    setting: str
    value: float


def by_lot(side: int, plays: pd.DataFrame, random: np.random.Generator) -> pd.Series:
    authors = random.choice(plays["author"].unique(), 2 * side, replace=False)
    return plays["author"].map(dict(zip(authors, "ab" * side, strict=True))).dropna()


def by_year(plays: pd.DataFrame, random: np.random.Generator) -> pd.Series:
    """90 % "a" before some year and 90 % "b" after it, drawn by playwright or by play."""
    plays = plays.loc[by_lot(AUTHORS_BY_YEAR // 2, plays, random).index]
    holders = plays.groupby(plays["author"] if random.random() < 0.5 else plays.index)
    years = holders["year"].transform("mean")
    is_late = years > years.quantile(random.uniform(0.35, 0.65))
    is_odd = (random.random(holders.ngroups) < 0.1)[holders.ngroup()]
    return (is_late ^ is_odd).map({False: "a", True: "b"})


BY_LOT: dict[str, Dealing] = {f"{side} a side": partial(by_lot, side) for side in SIDES}
SETTINGS = BY_LOT | {"by year": by_year}


def dealt(
    plays: Plays, among: pd.DataFrame, settings: dict[str, Dealing], draws: int, seed: int
) -> Iterator[tuple[str, Groups, int]]:
    """Each draw's setting, its groups as the default config designs them, and its seed."""
    for number, (setting, deal) in enumerate(settings.items()):
        for draw in range(draws):
            labels = deal(among, np.random.default_rng([seed, number, draw]))
            yield setting, designed(plays.labelled(labels.to_dict())), seed + draw
