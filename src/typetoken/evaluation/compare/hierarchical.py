"""The Bayesian hierarchical correlated t-test: who wins on a new test set?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from typetoken.evaluation.compare import gibbs
from typetoken.evaluation.compare.diagnostics import MAX_RHAT, MIN_EFFECTIVE_DRAWS, convergence
from typetoken.evaluation.compare.stan import stan_sample

STEPS = (800, 4000)  # the second only if the first does not converge


@dataclass(frozen=True)
class Posterior:
    draws: np.ndarray  # per draw, the probabilities that x wins, that they tie, and that y wins
    rhat: float = np.nan
    effective_draws: float = np.nan

    @property
    def probabilities(self) -> np.ndarray:
        """baycomp's figure: how often each of the three is the likeliest."""
        return np.bincount(self.draws.argmax(axis=1), minlength=3) / len(self.draws)

    @property
    def predictive(self) -> np.ndarray:
        """The probability of each of the three on a new test set."""
        return np.asarray(self.draws.mean(axis=0))

    @property
    def converged(self) -> bool:
        return not (self.rhat > MAX_RHAT or self.effective_draws < MIN_EFFECTIVE_DRAWS)


def _outcome_chances(draws: np.ndarray, rope: float) -> np.ndarray:
    """For each draw of the parameters, the probabilities that x wins, of a tie, and that y wins."""
    delta0, std0, nu = draws.reshape(3, -1)
    left, right = stdtr(nu, (-rope - delta0) / std0), stdtr(nu, (delta0 - rope) / std0)
    return np.column_stack([left, 1 - left - right, right])


def hierarchical_test(
    x: np.ndarray,
    y: np.ndarray,
    rope: float = 0.03,
    runs: int = 10,
    seed: int = 1,
    engine: str = "gibbs",
) -> Posterior:
    """`x` and `y` are two models' scores as (test sets, runs × folds)."""
    differences = y - x
    if np.ptp(differences) < 1e-12:  # one difference on every fold leaves nothing to infer
        gap = differences.mean()
        return Posterior(np.array([[gap < -rope, abs(gap) <= rope, gap > rope]], float))
    random = np.random.default_rng(seed)
    for row in differences:
        if row.std() < 1e-12:  # the model needs some variance; like baycomp, add the rope's
            noise = random.uniform(-rope, rope, len(row))
            row += noise - noise.mean()
    rho = runs / differences.shape[1]
    if engine == "stan":
        return Posterior(_outcome_chances(stan_sample(differences, rho, seed), rope))
    for steps in STEPS:
        chains = gibbs.sample(differences, rho, steps, random)
        rhats, sizes = zip(*map(convergence, chains), strict=True)
        posterior = Posterior(_outcome_chances(chains, rope), max(rhats), min(sizes))
        if posterior.converged:
            break
    return posterior
