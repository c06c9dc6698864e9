"""The step that compares every pair of models by Bayesian correlated t-tests.

The test over all test sets is hierarchical, and runs on either sampler.
"""

import itertools
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from baycomp import two_on_single
from scipy.special import ndtri, stdtr
from scipy.stats import rankdata

from typetoken.config.schema import BayesianTest
from typetoken.core.errors import InputError
from typetoken.core.progress import Progress, log
from typetoken.evaluation.compare import gibbs
from typetoken.evaluation.compare.gibbs import ALPHA, BETA, UPPER_SIGMA
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.evaluation.tasks.task import RUNS
from typetoken.evaluation.testsets.items import independent
from typetoken.files.versioned_json import write_stored

MAX_RHAT = 1.01
MIN_EFFECTIVE_DRAWS = 1000

STAN_CHAINS, STAN_DRAWS = 4, 5000
STEPS = (800, 4000)  # the second only if the first does not converge

DRAWS_KEPT = 1000  # for the simplex plot
CHANCES = ("p_first", "p_tie", "p_second")
ON_A_NEW_SET = ("p_new_first", "p_new_tie", "p_new_second")


def convergence(draws: np.ndarray) -> tuple[float, float]:
    """R-hat and the effective number of draws, for (steps, chains)."""
    steps = len(draws) // 2
    halves = np.hstack([draws[:steps], draws[steps : 2 * steps]])
    normal = ndtri((rankdata(halves).reshape(halves.shape) - 0.375) / (halves.size + 0.25))
    within = normal.var(axis=0, ddof=1).mean()
    pooled = within * (steps - 1) / steps + normal.mean(axis=0).var(ddof=1)
    spectrum = np.abs(np.fft.rfft(normal - normal.mean(axis=0), 2 * steps, axis=0)) ** 2
    covariance = np.fft.irfft(spectrum, axis=0)[:steps].mean(axis=1) / steps
    correlation = 1 - (within - covariance) / pooled
    pairs = correlation[: steps // 2 * 2].reshape(-1, 2).sum(axis=1)
    positive = pairs[: np.argmax(np.append(pairs, -1) < 0)]  # Geyer's initial sequence
    time = max(2 * np.minimum.accumulate(positive).sum() - 1, 1)
    return float(np.sqrt(pooled / within)), float(halves.size / time)


def stan_sample(differences: np.ndarray, rho: float, seed: int) -> np.ndarray:
    """Draws of delta0, std0 and nu, as (3, draws)."""
    try:
        import stan
    except ImportError:
        raise InputError(
            "'engine: stan' needs pystan and a C++ compiler. "
            "Install typetoken with its 'stan' extra, or set 'engine: gibbs'."
        ) from None
    scale = differences.std(axis=1).mean()
    scaled = differences / scale
    data = {
        "x": scaled, "q": len(scaled), "Nsamples": scaled.shape[1], "rho": rho,
        "deltaLow": -np.abs(scaled).max(), "deltaHi": np.abs(scaled).max(),
        "lowerAlpha": ALPHA[0], "upperAlpha": ALPHA[1], "lowerBeta": BETA[0], "upperBeta": BETA[1],
        "stdLow": 0, "stdHi": UPPER_SIGMA * scaled.std(axis=1).mean(),
        "std0Low": 0, "std0Hi": UPPER_SIGMA * scaled.mean(axis=1).std(),
    }  # fmt: skip
    program = files("baycomp").joinpath("hierarchical-t-test.stan").read_text(encoding="utf-8")
    model = stan.build(program, data=data, random_seed=seed)
    fit = model.sample(num_chains=STAN_CHAINS, num_samples=STAN_DRAWS)
    return np.vstack([scale * fit["delta0"], scale * fit["std0"], fit["nu"]])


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
    x: np.ndarray, y: np.ndarray, rope: float = 0.03, seed: int = 1, engine: str = "gibbs"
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
    rho = RUNS / differences.shape[1]
    if engine == "stan":
        return Posterior(_outcome_chances(stan_sample(differences, rho, seed), rope))
    for steps in STEPS:
        chains = gibbs.sample(differences, rho, steps, random)
        rhats, sizes = zip(*map(convergence, chains), strict=True)
        posterior = Posterior(_outcome_chances(chains, rope), max(rhats), min(sizes))
        if posterior.converged:
            break
    return posterior


def compare_models(
    evaluations: dict[str, Path],
    comparisons: Path,
    options: BayesianTest,
    seed: int,
) -> None:
    scored = {testset: Evaluation.read(path) for testset, path in evaluations.items()}
    results = {testset: evaluation.models for testset, evaluation in scored.items()}
    usable = {name: r for name, r in results.items() if all(model.folds for model in r.values())}
    counted = independent({name: scored[name].shared for name in usable})
    rows = [row for row, name in enumerate(usable) if name in counted]
    pairs = list(itertools.combinations(next(iter(results.values())), 2))
    tables: dict[str, list[dict[str, Any]]] = {"per_testset": [], "overall": [], "draws": []}
    progress = Progress("pairs of models", len(pairs))
    for pair in pairs:
        names = {"first": pair[0], "second": pair[1]}
        x, y = (np.array([result[model].folds for result in usable.values()]) for model in pair)
        for testset, a, b in zip(usable, x, y, strict=True):
            chances = map(float, two_on_single(a, b, rope=options.rope, runs=RUNS))
            row = names | {"testset": testset} | dict(zip(CHANCES, chances, strict=True))
            tables["per_testset"].append(row)
        if len(counted) > 1:
            posterior = hierarchical_test(x[rows], y[rows], options.rope, seed, options.engine)
            if not posterior.converged:
                log.warning(f"warning: the comparison of {' and '.join(pair)} has not converged.")
            tables["overall"].append(
                names
                | dict(zip(CHANCES, posterior.probabilities.tolist(), strict=True))
                | {"testsets": len(counted), "rhat": posterior.rhat}
                | {"effective_draws": posterior.effective_draws, "converged": posterior.converged}
                | dict(zip(ON_A_NEW_SET, posterior.predictive.tolist(), strict=True))
            )
            kept = posterior.draws[:: max(1, len(posterior.draws) // DRAWS_KEPT)][:DRAWS_KEPT]
            tables["draws"] += [names | dict(zip(CHANCES, d, strict=True)) for d in kept.tolist()]
        progress.advance()
    dependent = [name for name in usable if name not in counted]
    write_stored(comparisons, tables | {"dependent": dependent}, indent=None)
