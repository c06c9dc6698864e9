"""The hierarchical model as baycomp writes it in Stan, sampled with a seed, which baycomp omits."""

from importlib.resources import files

import numpy as np

from typetoken.core.errors import InputError
from typetoken.evaluation.compare.gibbs import ALPHA, BETA, UPPER_SIGMA

STAN_CHAINS, STAN_DRAWS = 4, 5000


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
