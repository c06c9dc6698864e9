"""The control on simulated documents, each with a topic and a style of its own."""

import itertools

import numpy as np
import pytest
from scipy.stats import binom

from typetoken.core.streams import count_divisions, permutations
from typetoken.core.vectors import unit
from typetoken.explore.contrast import Divisions, Pooled
from typetoken.explore.meaning.change import Differences
from typetoken.explore.meaning.ranking import Measurement, Ranking

WORDS, CHANGED, WIDTH, RATE = 60, 10, 16, 0.05


def ranked(side, seed, shuffles=200, share=0.0, count=WORDS):
    """The first words get a new sense in that share of the second group's occurrences."""
    random, groups = np.random.default_rng(seed), np.repeat([0, 1], side)
    units, styles = (
        np.repeat(np.arange(2 * side), -(-50 // side)),
        random.normal(size=(2 * side, WIDTH)),
    )
    words = []
    for word in range(count):
        usual, new = 1.5 * random.normal(size=(2, WIDTH))
        moved = (random.random(len(units)) < share * (word < CHANGED)) & (groups[units] == 1)
        habits = 0.3 * (styles + random.normal(size=styles.shape))[units]
        rows = np.where(moved[:, None], new, usual) + habits + random.normal(size=habits.shape)
        words.append(Pooled.of(unit(rows), units))
    differences = Differences.of(words, Divisions.plain(permutations(groups, shuffles, seed)))
    measured = Measurement(**vars(differences), vectors=[], vocabulary=[])
    return Ranking(measured, list(range(count)), RATE, count_divisions(groups) >= 1 / RATE).table


@pytest.mark.parametrize("sizes", [(1, 1), (3, 3), (2, 4), (2, 2, 2), (1, 2, 2)])
def test_every_division_comes_once_and_the_true_one_first(sizes):
    def parts(dealt):
        return frozenset(frozenset(np.flatnonzero(np.equal(dealt, n))) for n in range(len(sizes)))

    groups = np.repeat(np.arange(len(sizes)), sizes)
    expected, found = set(map(parts, itertools.permutations(groups))), permutations(groups, 999, 1)
    assert len(found) == count_divisions(groups) == len(expected)
    assert set(map(parts, found)) == expected
    assert found[0].tolist() == groups.tolist()
    assert found[:3].tolist() == permutations(groups, 2, 1).tolist()


@pytest.mark.parametrize("side", [5, 50])
def test_groups_made_by_lot_seldom_get_a_flag(side):
    tables = [ranked(side, seed, 100) for seed in range(40)]
    assert sum(table["flagged"].any() for table in tables) <= binom.ppf(0.99, len(tables), RATE)
    assert np.mean([table["p"] <= RATE for table in tables]) == pytest.approx(RATE, abs=0.015)


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_words_alone_are_tested_as_fairly_and_a_change_in_all_is_found(count):
    flags = [ranked(10, seed, 100, count=count)["flagged"].any() for seed in range(200)]
    assert 0 < sum(flags) <= binom.ppf(0.99, len(flags), RATE)
    assert ranked(10, 0, share=0.5, count=count)["flagged"].all()


def test_three_documents_a_side_rank_words_but_flag_none():
    table = ranked(3, 0, share=1)
    assert set(table["word"][:CHANGED]) == set(range(CHANGED))
    assert not table["flagged"].any()


@pytest.mark.parametrize(("side", "share"), [(5, 0.6), (50, 0.3)])
def test_more_shuffles_find_no_less(side, share):
    found, false = np.zeros((2, 3))
    for seed, (n, shuffles) in itertools.product(range(8), enumerate([4, 20, 200])):
        flagged = ranked(side, seed, shuffles, share).query("flagged")["word"]
        found[n] += (flagged < CHANGED).sum() / CHANGED / 8
        false[n] += (flagged >= CHANGED).sum() / max(len(flagged), 1) / 8
    assert found[-1] >= 0.7
    assert np.diff(found).min() >= -0.03  # two of the 80 words
    assert false.max() <= RATE
