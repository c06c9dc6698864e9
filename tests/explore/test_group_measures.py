"""Intervals, tests between groups and the gender control, on vectors whose truth is known."""

import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA

from typetoken.config.extras import Evidence
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.terms.languages import CODES
from typetoken.explore.associations import MIN_NOUNS, nouns_for, project
from typetoken.explore.axes import (
    THINGS,
    against_chance,
    margins,
    measure_association,
    measure_axis,
)
from typetoken.explore.draws import Draws
from typetoken.extras.evidence.word_fields import map_points

WORDS = [f"w{n}" for n in range(40)]
POLES = [["he"], ["she"]]
TRUTH = np.vstack([np.random.default_rng(0).normal(size=(40, 30)) / 5, np.eye(2, 30)])
TRUTH[:20, 1] += 0.8  # so that vaguer vectors move these words


def grouped_authors(groups):
    """Each has written one document of one stretch."""
    each = np.arange(len(groups))
    stretches = Stretches(each, each + 1, each, [f'{{"author": "{n}"}}' for n in each])
    return Groups(stretches, "side", ["a", "b"][: groups.max() + 1], groups, "authors", each)


def authors(sizes, seed, shift=0.0, shuffles=5):
    """A group's vectors are the mean of its authors', so a smaller group has vaguer ones."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    own = TRUTH + np.random.default_rng(seed).normal(size=(len(groups), *TRUTH.shape)) * 0.35
    own[groups == 1, 30:33, 1] += shift
    units = grouped_authors(groups)

    def vectors(labels):
        return [Vectors([*WORDS, "he", "she"], own[labels == n].mean(0)) for n in (0, 1)]

    true, *shuffled = map(vectors, units.shuffles(shuffles, seed))
    halves = [vectors(np.where(units.half(draw, seed), groups, -1)) for draw in range(10)]
    return Draws(["a", "b"], true, halves, shuffled, units)


@pytest.mark.parametrize("units", [4, 7, 40])
def test_halves_give_a_mean_the_interval_that_covers_it(units):
    values = np.random.default_rng(units).normal(size=(units, 4000))
    drawn = grouped_authors(np.zeros(units, int))
    halves = np.array([values[drawn.half(draw, 1) == 1].mean(axis=0) for draw in range(10)])
    margin = margins(halves, units)
    assert 0.94 < np.mean(abs(values.mean(axis=0)) < margin) < 0.98
    textbook = stats.t.ppf(0.975, units - 1) * stats.sem(values)
    assert 0.95 < np.median(margin / textbook) < 1.4


def test_p_equals_scipys_test_of_one_against_the_shuffles():
    shuffled = np.random.default_rng(0).normal(size=(6, 3))
    shuffled[0, 1] = shuffled[:4, 2] = np.nan
    p = against_chance(np.full(3, 1.5), shuffled)["p"]
    expected = [stats.ttest_ind([1.5], own).pvalue for own in (shuffled[:, 0], shuffled[1:, 1])]
    assert p == pytest.approx([*expected, np.nan], nan_ok=True)


def test_four_authors_a_side_can_flag_one_word_of_many_and_three_none():
    def q(side):
        draws = authors((side, side), 0, shift=30, shuffles=34)
        return measure_axis(draws, WORDS[20:31], POLES, []).differences.set_index("word")["q"]

    assert q(3).isna().all()
    assert q(4).min() >= 1 / 35


@pytest.mark.parametrize("sizes", [(12, 12), (30, 5)])
def test_groups_that_are_alike_differ_as_rarely_as_p_says(sizes):
    found = [measure_axis(authors(sizes, seed), WORDS, POLES, []).differences for seed in range(25)]
    assert 0.025 < np.mean([own["p"][:40] < 0.05 for own in found]) < 0.075
    assert np.mean([(own["q"][:40] <= 0.05).any() for own in found]) <= 0.12


def test_two_corpora_of_one_kind_agree_within_their_intervals():
    found = [measure_axis(authors((12, 12), seed), WORDS, POLES, []).values for seed in range(25)]
    values, low, high = (np.array([own[key] for own in found]) for key in ("value", "low", "high"))
    assert 0.92 < np.mean((low < values.mean(axis=0)) & (values.mean(axis=0) < high)) < 0.99


def test_words_that_one_group_moves_are_found():
    draws = authors((60, 60), 0, shift=1.2, shuffles=20)
    found = measure_axis(draws, [*WORDS[20:], "absent"], POLES, [])
    rows = found.differences.set_index("word")
    assert list(rows[rows["q"] <= 0.05].index.drop("(mean)", errors="ignore")) == WORDS[30:33]
    first, second = (project(own, ["w30"], POLES)["w30"] for own in draws.true)
    assert (rows.loc["w30", "difference"], found.missing) == (
        pytest.approx(second - first),
        ["absent"],
    )


def gendered(meaning):
    """Dimension 0 is grammar and 1 is meaning. The feminine feelings have some `meaning`."""
    things = [[f"{kind}{n}" for n in range(90)] for kind in "mf"]
    feelings = [[f"{kind}{n}" for n in range(15)] for kind in ("der", "die")]
    words = [word for side in (*things, *feelings, *POLES) for word in side]
    rows = np.random.default_rng(1).normal(size=(len(words), 40)) / 8
    rows[:, 0] += np.repeat([-0.5, 0.5] * 3, [90, 90, 15, 15, 1, 1])
    rows[:, 1] += np.repeat([0, meaning, -1, 1], [195, 15, 1, 1])
    return Draws([""], [Vectors(words, rows)]), feelings, things


@pytest.mark.parametrize(("meaning", "least", "most"), [(0, -0.6, 0.6), (0.6, 1.5, 2)])
def test_the_control_removes_grammar_and_keeps_meaning(meaning, least, most):
    draws, feelings, things = gendered(meaning)
    found = measure_association(draws, feelings, POLES, things)
    effect, placebo = found.values.itertuples()
    assert min(effect.value, placebo.value) > 1.5
    assert least < effect.controlled < most
    assert abs(placebo.controlled) < 0.6
    assert not set(found.control.placebo[0]) & set(found.control.fitted[0])


def test_an_axis_has_its_placebo_only_with_enough_nouns():
    draws, feelings, things = gendered(0)
    rows = measure_axis(draws, feelings[1], POLES, things).values.set_index("word")
    gap = (
        rows.loc[THINGS[1], ["value", "controlled"]] - rows.loc[THINGS[0], ["value", "controlled"]]
    )
    assert gap["value"] > 0.3 > 0.06 > abs(gap["controlled"])
    few = measure_axis(draws, feelings[1], POLES, [things[0], things[1][: MIN_NOUNS - 1]])
    assert few.control is None
    assert list(few.values["word"]) == [*feelings[1], "(mean)"]


def test_each_listed_language_has_enough_distinct_nouns():
    listed = [sides for language in CODES if (sides := nouns_for(Evidence(), language))]
    assert len(listed) == 10
    for masculine, feminine in listed:
        assert len({*masculine, *feminine}) == len(masculine) + len(feminine) >= 6 * MIN_NOUNS
    assert not nouns_for(Evidence(control_gender=False), "german")


def test_a_map_equals_scikit_learns_components():
    model = Vectors(WORDS, TRUTH[:40])
    rows, peer = map_points({"": model}, [*WORDS[:9], "absent"]), PCA(2).fit(unit(TRUTH[:9]))
    assert abs(rows[["x", "y"]].to_numpy()) == pytest.approx(abs(peer.transform(unit(TRUTH[:9]))))
    assert rows["kept"][0] == pytest.approx(peer.explained_variance_ratio_.sum())
    with pytest.raises(InputError, match="a map needs 3 words with a vector, and it has 1"):
        map_points({"": model}, ["w0", "absent"])
