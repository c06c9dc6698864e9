"""A seeded sampler of the hierarchical model of Corani et al., with baycomp's priors.

Test set i has the true difference delta_i ~ t(nu, delta0, std0), and its fold differences are
normal round delta_i, with deviation sigma_i and correlation rho. Writing the t as a normal with a
gamma weight makes most steps exact draws. delta0 and std0 are drawn with the delta_i integrated
out, which avoids the funnel at small std0.
"""

import math

import numpy as np

from typetoken.core.kernels import inner_kernel, kernel

CHAINS, WARM_UP = 64, 300
UPPER_SIGMA = 1000
ALPHA, BETA = (1.0, 2.0), (0.01, 0.1)  # ranges of the uniform priors on nu's gamma prior

# What a chain holds for each test set. `gap` is its mean difference, `noise` the variance of that
# round its delta_i.
TEST_SET = np.dtype([(name, float) for name in ("gap", "scatter", "noise", "weight", "square")])


@inner_kernel
def _accepts(log_ratio: float) -> bool:
    return math.log(1 - np.random.random()) < log_ratio


@inner_kernel
def _nu_from_prior() -> float:
    return 1 + np.random.gamma(np.random.uniform(*ALPHA), 1 / np.random.uniform(*BETA))


@inner_kernel
def _log_std0(sets: np.ndarray, delta0: float, std0: float) -> float:
    total = math.log(std0)
    for state in sets:
        spread = std0 * std0 / state.weight + state.noise
        total -= (math.log(spread) + (state.gap - delta0) * (state.gap - delta0) / spread) / 2
    return total


@inner_kernel
def _draw_std0(sets: np.ndarray, delta0: float, std0: float, most: float) -> float:
    current = _log_std0(sets, delta0, std0)
    for stride in (0.7, 2.0):
        proposed = std0 * math.exp(stride * np.random.standard_normal())
        density = _log_std0(sets, delta0, proposed)
        if proposed < most and _accepts(density - current):
            std0, current = proposed, density
    return std0


@inner_kernel
def _draw_delta0(sets: np.ndarray, std0: float, most: float) -> float:
    """From a normal cut off at ±`most`. Its centre lies inside, so few draws are rejected."""
    total = weighted = 0.0
    for state in sets:
        precision = 1 / (std0 * std0 / state.weight + state.noise)
        total += precision
        weighted += precision * state.gap
    centre, deviation = weighted / total, 1 / math.sqrt(total)
    while True:
        if deviation < most:
            drawn = centre + deviation * np.random.standard_normal()
            if abs(drawn) <= most:
                return drawn
        else:
            drawn = np.random.uniform(-most, most)
            if _accepts(-(drawn - centre) * (drawn - centre) * total / 2):
                return drawn


@inner_kernel
def _draw_test_sets(sets: np.ndarray, delta0: float, std0: float, folds: int, most: float) -> None:
    for state in sets:
        from_data, from_prior = 1 / state.noise, state.weight / (std0 * std0)
        total = from_data + from_prior
        centre = (from_data * state.gap + from_prior * delta0) / total
        delta = centre + np.random.standard_normal() / math.sqrt(total)
        misfit = state.scatter + (state.gap - delta) * (state.gap - delta)
        proposed = misfit / np.random.gamma((folds - 1) / 2, 2.0)
        if proposed < most:
            state.noise = proposed
        state.square = (delta - delta0) * (delta - delta0) / (std0 * std0)


@inner_kernel
def _log_t(sets: np.ndarray, nu: float) -> float:
    total = len(sets) * (math.lgamma((nu + 1) / 2) - math.lgamma(nu / 2) - math.log(nu) / 2)
    for state in sets:
        total -= (nu + 1) / 2 * math.log1p(state.square / nu)
    return total


@inner_kernel
def _draw_tails(sets: np.ndarray, nu: float) -> float:
    proposed = _nu_from_prior()
    if _accepts(_log_t(sets, proposed) - _log_t(sets, nu)):
        nu = proposed
    for state in sets:
        state.weight = np.random.gamma((nu + 1) / 2, 2 / (nu + state.square))
    return nu


@kernel
def _run_chain(
    sets: np.ndarray, folds: int, bounds: tuple[float, float, float], seed: int, out: np.ndarray
) -> None:
    max_delta, max_std0, max_noise = bounds
    np.random.seed(seed)
    # Scattered starts, so that R-hat can tell if the chains never meet.
    delta0, nu = np.random.uniform(-max_delta, max_delta), _nu_from_prior()
    std0 = max_std0 / UPPER_SIGMA * math.exp(np.random.uniform(-3.0, 3.0))
    for draw in out:
        std0 = _draw_std0(sets, delta0, std0, max_std0)
        delta0 = _draw_delta0(sets, std0, max_delta)
        _draw_test_sets(sets, delta0, std0, folds, max_noise)
        nu = _draw_tails(sets, nu)
        draw[0], draw[1], draw[2] = delta0, std0, nu


def sample(
    differences: np.ndarray, rho: float, steps: int, random: np.random.Generator
) -> np.ndarray:
    """Draws of delta0, std0 and nu, as (3, steps, chains)."""
    if not np.isfinite(differences).all():  # no draw would ever be accepted
        raise ValueError("the scores of the folds must be finite")
    sets, folds = np.ones(len(differences), TEST_SET), differences.shape[1]
    share = (1 + (folds - 1) * rho) / folds  # of sigma², in the variance of a test set's mean
    sets["gap"], sets["noise"] = differences.mean(axis=1), share * differences.var(axis=1)
    sets["scatter"] = folds * sets["noise"] / (1 - rho)
    within = differences.std(axis=1).mean()
    among = sets["gap"].std() if sets["gap"].std() > 1e-9 * within else within
    bounds = np.abs(differences).max(), UPPER_SIGMA * among, share * (UPPER_SIGMA * within) ** 2
    draws = np.empty((CHAINS, WARM_UP + steps, 3))
    for chain, seed in zip(draws, random.choice(2**32, CHAINS, replace=False), strict=True):
        _run_chain(sets.copy(), folds, bounds, seed, chain)
    return draws[:, WARM_UP:].T
