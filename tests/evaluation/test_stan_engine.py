"""What Stan is given, and what is made of its draws, against baycomp. It needs no compiler."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from baycomp import HierarchicalTest

from typetoken.evaluation.compare.bayes import hierarchical_test


def test_stan_gets_baycomps_model_and_data_and_a_seed(monkeypatch, tmp_path):
    random, calls = np.random.default_rng(0), []
    x, y = random.normal(0.6, 0.05, (2, 4, 100))
    fit = {name: random.uniform(0.1, 3, (1, 50)) for name in ("delta0", "std0", "nu")}

    def build(program, data, random_seed=None):
        calls.append((program, data, random_seed))
        return SimpleNamespace(sample=lambda **_: fit)

    monkeypatch.setitem(sys.modules, "stan", SimpleNamespace(build=build))
    monkeypatch.chdir(tmp_path)  # baycomp leaves a pickle
    draws = hierarchical_test(x, y, seed=7, engine="stan").draws
    assert draws == pytest.approx(HierarchicalTest.sample(x, y, 0.03, runs=10))
    (program, data, seed), (their_program, their_data, _) = calls
    assert (program, seed) == (their_program, 7)
    np.testing.assert_equal(data, their_data)
