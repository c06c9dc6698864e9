"""Measures, tests and intervals by units and within strata, against textbook ones."""

import numpy as np
import pytest
from scipy import stats

from typetoken.core.streams import permutations
from typetoken.explore import shares
from typetoken.explore.contrast import Divisions, Pooled, contrast, variance_ratio
from typetoken.explore.meaning.change import group_centres
from typetoken.explore.significance import significance


def test_effects_within_strata_are_those_of_least_squares():
    random = np.random.default_rng(0)
    groups, strata = np.arange(30) % 3, random.integers(4, size=30)
    rows, weights = random.normal(size=(30, 5)) + strata[:, None], random.integers(1, 9, 30)
    divisions = Divisions(permutations(groups, 2, 1, strata), strata)
    measured = contrast(Pooled(np.arange(30), weights, rows), divisions)
    for labels, from_first in zip(divisions.labels, measured.from_first, strict=True):
        design, root = (
            np.hstack([np.eye(3)[labels, 1:], np.eye(4)[strata]]),
            weights[:, None] ** 0.5,
        )
        effects = np.linalg.lstsq(design * root, rows * root)[0][:2]
        assert from_first == pytest.approx([0, *(effects**2).sum(axis=1) / 2])


def test_pairs_are_tested_as_by_the_paired_t():
    values = np.random.default_rng(0).normal(size=(9, 2)) + 5 * np.arange(9)[:, None]
    divisions = Divisions(np.arange(18)[None] % 2, np.arange(18) // 2)
    (ratio,) = variance_ratio(Pooled(np.arange(18), np.ones(18), values.reshape(-1, 1)), divisions)
    assert 8 * ratio == pytest.approx(stats.ttest_rel(*values.T).statistic ** 2)


def test_a_periods_style_is_not_taken_for_that_of_its_commoner_group():
    random = np.random.default_rng(0)
    words, strata = random.integers(12, size=2000), random.integers(2, size=2000)
    groups = strata ^ (random.random(2000) < 0.2)
    rows = random.normal(size=(12, 5))[words] + random.normal(size=(2, 5))[strata]
    first, second = group_centres(rows, words, groups, strata, 2)
    assert first == pytest.approx(second)


def test_words_that_move_together_do_not_raise_the_rate_of_runs_with_a_flag():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(400):
        values = random.normal(size=(35, 1)) + 0.3 * random.normal(size=(35, 30))
        alarms += (significance(values, np.arange(30) < 2).q <= 0.05).any()
    assert alarms <= stats.binom.ppf(0.99, 400, 1 / 35)


def test_a_named_word_is_not_drowned_by_the_others():
    values = np.random.default_rng(0).normal(size=(1000, 400))
    values[0, 0] = 2.8
    assert significance(values).q[0] > 0.2
    assert significance(values, np.arange(400) == 0).q[0] < 0.02


def test_a_named_word_gets_no_flag_from_other_words_changes():
    values = np.random.default_rng(0).normal(size=(1000, 400))
    values[0, 0], values[0, 100:200] = 0, 8
    q = significance(values, np.arange(400) == 0).q
    assert (q[100:200] <= 0.05).all()
    assert q[0] > 0.4


@pytest.mark.parametrize("authors", [4, 10, 80])
def test_the_interval_covers_the_rate_of_a_word_that_some_authors_like(authors):
    random, covered = np.random.default_rng(1), 0
    for _ in range(200):
        words = random.integers(5000, 50_000, authors)
        low, high = shares.interval(
            random.poisson(words * random.exponential(1e-3, authors)), words
        )
        covered += 0 <= low < 1e-3 < high
    assert covered >= 184


def test_with_one_trial_a_unit_the_interval_is_nearly_the_exact_binomial_one():
    exact = stats.binomtest(30, 100).proportion_ci()
    assert shares.interval(np.arange(100) < 30, np.ones(100)) == pytest.approx(exact, abs=0.003)
    assert shares.interval(np.zeros(25), np.ones(25)) == pytest.approx(
        stats.binomtest(0, 25).proportion_ci()
    )


def test_a_share_that_only_follows_the_stratum_is_the_same_in_both_groups():
    strata = np.repeat([0, 1], 20)
    groups = strata ^ (np.arange(40) % 5 == 0)
    counted = shares.Counted(np.where(strata, 8, 1) + np.arange(40) % 2, np.full(40, 10))
    within, across = (
        Divisions(permutations(groups, 199, 1, strata), strata),
        Divisions.plain(permutations(groups, 199, 1)),
    )
    assert shares.by_group(counted, within)["share"].tolist() == pytest.approx([0.5, 0.5])
    assert shares.tested([counted], within)[1] > 0.5
    assert shares.tested([counted], across)[1] < 0.01
