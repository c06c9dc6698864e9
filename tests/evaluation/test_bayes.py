import itertools

import numpy as np
import pandas as pd
import pytest
from toy import shared

from typetoken.evaluation.compare.bayes import convergence, hierarchical_test
from typetoken.report.figures import simplex


def reference_case(case):
    scores = pd.read_csv(shared("cases/bayes/scores.tsv"), sep="\t").query("case == @case")
    expected = pd.read_csv(shared("cases/bayes/expected.tsv"), sep="\t").query("case == @case")
    x, y = (scores[model].to_numpy().reshape(-1, 100) for model in "xy")
    return x, y, expected[["p_left", "p_rope", "p_right"]].to_numpy()


def scores(gaps, seed=0):
    y = np.random.default_rng(seed).normal(0.7, 0.02, (len(gaps), 100))
    return y + np.random.default_rng(seed + 1).normal(0, 0.02, y.shape) + np.c_[gaps], y


@pytest.mark.parametrize("case", ["winner", "rope", "mixed"])
def test_agrees_with_both_runs_of_stan(case):
    x, y, expected = reference_case(case)
    posterior = hierarchical_test(x, y)
    assert posterior.converged
    assert np.abs(posterior.probabilities - expected).max() < 0.02


@pytest.mark.slow
@pytest.mark.stan
def test_the_stan_engine_agrees_with_the_default():
    pytest.importorskip("stan", reason="needs the stan extra")
    x, y = scores([-0.08, -0.04, 0, 0.03, 0.07])
    found = hierarchical_test(x, y, engine="stan").probabilities
    assert found == pytest.approx(hierarchical_test(x, y).probabilities, abs=0.03)


def test_the_predictive_probability_is_how_often_a_new_test_set_is_won():
    gaps = np.random.default_rng(3).normal(0.07, 0.06, 40)
    posterior = hierarchical_test(*scores(gaps))
    assert posterior.predictive[0] == pytest.approx(np.mean(gaps > 0.03), abs=0.08)
    assert posterior.predictive[0] < 0.85 < 0.95 < posterior.probabilities[0]


def test_repeats_exactly_and_mirrors():
    x, y = scores([0.08, 0.05, -0.01, 0.1])
    first = hierarchical_test(x, y)
    np.testing.assert_array_equal(first.draws, hierarchical_test(x, y).draws)
    assert first.probabilities[0] > 0.7
    assert hierarchical_test(y, x).probabilities[::-1] == pytest.approx(
        first.probabilities, abs=0.02
    )


def test_identical_scores_are_a_tie():
    x, _ = scores([0, 0, 0])
    assert hierarchical_test(x, x).probabilities.tolist() == [0, 1, 0]


def test_a_constant_lead_on_one_test_set_counts_as_a_lead():
    x, y = scores([0.2, 0.2, 0.2, 0.2])
    x[0] = y[0] + 0.2
    assert hierarchical_test(x, y).probabilities[0] > 0.99


def test_two_test_sets_converge():
    assert hierarchical_test(*scores([0.1, -0.05])).converged


def test_diagnostics_match_the_theory_of_autoregressive_chains():
    chains = np.random.default_rng(0).normal(size=(4000, 8))
    for step in range(1, len(chains)):
        chains[step] += 0.8 * chains[step - 1]
    rhat, size = convergence(chains)
    assert rhat < 1.01
    assert size == pytest.approx(chains.size * (1 - 0.8) / (1 + 0.8), rel=0.15)
    chains[:, 0] += 2
    assert convergence(chains)[0] > 1.05


def test_of_many_pairs_the_figure_shows_the_leaders():
    strength = dict(zip("abcdef", [1, 2, 9, 3, 8, 4], strict=True))
    rows = pd.DataFrame(
        {"first": a, "second": b, "p_tie": 0.0}
        | {"p_first": (p := strength[a] / (strength[a] + strength[b])), "p_second": 1 - p}
        for a, b in itertools.combinations(strength, 2)
    )
    rows[["p_new_first", "p_new_tie", "p_new_second"]] = rows[["p_first", "p_tie", "p_second"]]
    figure, table = simplex({"draws": rows, "comparisons": rows})
    names = [p.texts[1].get_text()[-1] + p.texts[2].get_text()[0] for p in figure.axes]
    assert (names, len(table)) == (["ce", "cf", "cd", "bc", "ac"], 15)
