"""The tests of change that go by single occurrences: an encoder's and that of `collocates`."""

from collections.abc import Callable, Iterator
from functools import cached_property
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.calibration.dealing import BY_LOT, RATE, SETTINGS, Outcome, dealt
from benchmarks.calibration.plays import PLANTED_WORDS, POOL_WORDS, Plays
from benchmarks.release import module_of_0_3_0
from typetoken.config.extras import CONTEXTS
from typetoken.corpus.selections.groups import Groups
from typetoken.explore.contrast import Divisions, Pooled
from typetoken.explore.design import is_testable
from typetoken.explore.meaning import change
from typetoken.explore.meaning.change import Differences
from typetoken.explore.meaning.ranking import Measurement, Ranking
from typetoken.explore.meaning.sampling import MIN_LIMIT
from typetoken.extras.change.collocates import UNITS, centred_units, count_collocates
from typetoken.extras.change.measures import measure_distilled
from typetoken.extras.change.planting import choose_donors, frames_of
from typetoken.extras.change.words import CONTEXT_WORDS
from typetoken.files.arrow import read_table

COLLOCATE_WORDS, PLANTED_SHARE = 60, 0.5
Measure = Callable[[Groups, Divisions, bool], Measurement]  # with planted changes, or without


class Encoder:
    def __init__(self, plays: Plays) -> None:
        quotes, states = plays.pool
        self._rows, self._chosen = states[:, 0], plays.listed(plays.nouns[:POOL_WORDS])
        self._quotes = quotes.loc[~quotes["planted"], ["word", "stretch", "hash", "start"]]
        given = quotes[quotes["planted"]].reset_index()
        self._planted = self._quotes.reset_index().merge(given, on=["hash", "start", "stretch"])

    def __call__(self, groups: Groups, divisions: Divisions, plants: bool) -> Measurement:
        quotes = self._quotes.assign(unit=groups.units[self._quotes["stretch"]]).query("unit >= 0")
        quotes = quotes.assign(group=groups.of_unit[quotes["unit"]]).sort_values("hash")
        limits = np.maximum(CONTEXTS / np.bincount(groups.of_unit), MIN_LIMIT)
        quotes = quotes[quotes.groupby(["word", "unit"]).cumcount() < limits[quotes["group"]]]
        positions = quotes.index.get_indexer(self._planted["index_x"])
        planted = dict(zip(positions, self._rows[self._planted["index_y"]], strict=True))
        donors = {word: POOL_WORDS - PLANTED_WORDS + word for word in range(PLANTED_WORDS * plants)}
        chosen = self._chosen.model_copy(update={"donors": donors})
        rows = self._rows[quotes.index]
        return measure_distilled(rows, quotes.reset_index(), planted, chosen, divisions)


class Collocates:
    """The company's vectors come from all plays, and each play has each planted word too."""

    def __init__(self, plays: Plays) -> None:
        self._plays = plays

    @cached_property
    def _table(self) -> pd.DataFrame:
        plays, folder = self._plays, self._plays.folder / "collocates"
        if not (folder / UNITS).exists():
            words, groups = plays.content_words[:COLLOCATE_WORDS], plays.by_document
            listed = plays.listed(words, plays.content_words[:CONTEXT_WORDS])
            frames = frames_of(plays.corpus, groups, words, plays.function_words)
            listed.donors = choose_donors({w: plays.counts[w] for w in words}, frames, (), 1)
            listed.write(plays.folder / "planted")
            groups.write(plays.folder / "all")
            count_collocates(
                plays.corpus, plays.folder / "all", plays.folder / "planted", folder, 1
            )
        table = read_table(folder / UNITS, "collocates").to_pandas()
        return table[table["share"].isin([0, PLANTED_SHARE])]

    def __call__(self, groups: Groups, divisions: Divisions, plants: bool) -> Measurement:
        unit_of = np.zeros_like(groups.of_document)
        unit_of[groups.stretches.document] = groups.units
        table = self._table.assign(unit=unit_of[self._table["unit"]]).query("unit >= 0")
        plain, planted = (
            table.query("share == 0"),
            table.query("share > 0")[: None if plants else 0],
        )
        kept = plain[plain["word"].isin(planted["word"]) & (groups.of_unit[plain["unit"]] == 0)]
        planted = planted[groups.of_unit[planted["unit"]] == 1]
        table = pd.concat([plain, kept.assign(share=PLANTED_SHARE), planted], ignore_index=True)
        by_unit = table.groupby(["share", "word", "unit"])
        units = by_unit["count"].sum().reset_index()
        sums = pd.DataFrame(np.vstack(table["mean"]) * table[["count"]].to_numpy())
        units["mean"] = list(
            sums.groupby(by_unit.ngroup()).sum().to_numpy() / units[["count"]].to_numpy()
        )
        pooled = centred_units(units, divisions)
        words = list(map(pooled.pop(0).get, range(COLLOCATE_WORDS)))
        return Measurement(
            **vars(Differences.of(words, divisions, pooled, False)), vectors=[], vocabulary=[]
        )


def ranked(measured: Measurement, groups: Groups) -> Ranking[Measurement]:
    words = list(map(str, range(measured.distances.shape[1])))
    return Ranking(measured, words, RATE, is_testable(groups, RATE))


def _false_flags(
    name: str, measure: Measure, plays: Plays, among: pd.DataFrame, draws: int, seed: int
) -> Iterator[Outcome]:
    for setting, groups, draw in dealt(plays, among, SETTINGS, draws, seed):
        ranking = ranked(measure(groups, Divisions.of(groups, draw), False), groups)
        yield Outcome(name, "flags", setting, ranking.table["flagged"].any())
        yield Outcome(f"{name}: words in general", "flags", setting, ranking.all_words_differ)


def _power(
    name: str, measure: Measure, plays: Plays, among: pd.DataFrame, draws: int, seed: int
) -> Iterator[Outcome]:
    """Each author has one text. Both releases judge each planted word as the only one."""
    old_contrast = module_of_0_3_0("explore/difference.py").contrast
    old_test = module_of_0_3_0("extras/change/control.py").judged

    def old_ratio(word: Pooled, divisions: Divisions) -> np.ndarray:
        return old_contrast(word, divisions.labels).ratio

    def unchanged(_: int, word: Pooled) -> Pooled:
        return word

    for setting, groups, draw in dealt(plays, among, BY_LOT, draws, seed):
        measured = measure(groups, Divisions.of(groups, draw), True)
        planted = measured.planted.get(PLANTED_SHARE, {})
        ranking = ranked(measured, groups)
        found = [ranking.flags_if(word, changed) for word, changed in planted.items()]
        yield Outcome(name, "power", setting, sum(found) / max(len(found), 1))
        plain = plays.labelled({n: g for n, g in enumerate(groups.of_document.tolist()) if g >= 0})
        with patch.multiple(change, variance_ratio=old_ratio, Habits=lambda *_: unchanged):
            measured, found = measure(plain, Divisions.of(plain, draw), True), []
        for word, changed in measured.planted[PLANTED_SHARE].items():
            statistics = measured.statistics.copy()
            statistics[:, word] = changed
            found.append(old_test(statistics).q[word] <= RATE)
        yield Outcome(name, "power in 0.3.0", setting, sum(found) / len(found))


def encoder(plays: Plays, draws: int, seed: int) -> Iterator[Outcome]:
    name, measure, pool = "change, by the encoder", Encoder(plays), plays.pool_plays
    yield from _false_flags(name, measure, plays, pool, draws, seed)
    single = pool.drop_duplicates("author", keep=False)
    yield from _power(name, measure, plays, single, draws // 4, seed)


def collocates(plays: Plays, draws: int, seed: int) -> Iterator[Outcome]:
    name, measure = "change, by `collocates`", Collocates(plays)
    yield from _false_flags(name, measure, plays, plays.table, draws, seed)
    longest = plays.table.loc[plays.table.groupby("author")["words"].idxmax()]
    yield from _power(name, measure, plays, longest, draws // 4, seed)
