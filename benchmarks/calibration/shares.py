"""The tests and intervals of a word's frequency and of a sense's share."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.calibration.dealing import RATE, SETTINGS, SIDES, Outcome, dealt
from benchmarks.calibration.plays import Plays
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.shares import Counted, by_group, tested
from typetoken.extras.change.words import counts_by_unit

RANKS = np.geomspace(1, 2000, 24).astype(int)  # of the words whose frequency is asked for


def _outcomes(
    name: str, each: list[Counted], plays: Plays, among: pd.DataFrame, draws: int, seed: int
) -> Iterator[Outcome]:
    """`each` is by document. The truth is the share in all of `among`."""

    def pooled(units: np.ndarray) -> list[Counted]:
        """`units` has a row for each unit, which is true for its documents."""
        return [Counted(units @ hits, units @ totals) for hits, totals in each]

    for setting, groups, draw in dealt(plays, among, SETTINGS, draws, seed):
        units = np.zeros((len(groups.of_unit) + 1, len(groups.of_document)))
        units[groups.units, groups.stretches.document] = 1
        q = tested(pooled(units[:-1]), Divisions.of(groups, draw))[1]
        yield Outcome(name, "flags", setting, is_testable(groups, RATE) and any(q <= RATE))
    authors = np.zeros((among["author"].nunique(), len(each[0].hits)))
    authors[pd.factorize(among["author"])[0], among.index] = 1
    truths = [hits.sum() / totals.sum() for hits, totals in pooled(authors)]
    random = np.random.default_rng(seed)
    for side in np.repeat(SIDES, draws):
        divisions = Divisions.plain(np.repeat([[0, 1]], side, axis=1))
        drawn = pooled(random.choice(authors, 2 * side))  # with replacement, as from all writers
        rows = pd.concat(by_group(counted, divisions) for counted in drawn)
        rows = rows.assign(truth=np.repeat(truths, 2)).dropna(subset="low")
        covers = rows["truth"].between(rows["low"], rows["high"]).mean()
        yield Outcome(name, "covers", f"{side} a side", covers)
        changes = rows.dropna(subset="change_low")
        covers = ((changes["change_low"] <= 0) & (changes["change_high"] >= 0)).mean()
        yield Outcome(f"{name}: its change", "covers", f"{side} a side", covers)


def frequencies(plays: Plays, draws: int, seed: int) -> Iterator[Outcome]:
    words = [plays.content_words[rank] for rank in np.unique(RANKS)]
    *hits, totals = counts_by_unit(plays.corpus, plays.by_document, words)
    each = [Counted(counts, totals) for counts in hits]
    yield from _outcomes("a word's frequency", each, plays, plays.table, draws, seed)


def senses(plays: Plays, draws: int, seed: int) -> Iterator[Outcome]:
    (quotes, states), each, count = plays.pool, [], len(plays.stretches.metadata)
    for _, of_word in quotes[~quotes["planted"] & states.any(axis=(1, 2))].groupby("word"):
        documents = of_word["document"].to_numpy()
        found, _ = clusters(states[of_word.index, 1], plays.encoder.is_tuned)
        totals = np.bincount(documents, minlength=count)
        each += [Counted(np.bincount(documents[m], minlength=count), totals) for m in found[1:]]
    yield from _outcomes("a sense's share", each, plays, plays.pool_plays, draws, seed)
