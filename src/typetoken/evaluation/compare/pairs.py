"""The step that compares every pair of models, over all test sets and on each."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np
from baycomp import two_on_single

from typetoken.config.schema import BayesianTest
from typetoken.core.progress import Progress, log
from typetoken.evaluation.compare.hierarchical import hierarchical_test
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.evaluation.tasks.task import RUNS
from typetoken.evaluation.testsets.items import independent
from typetoken.files.versioned_json import write_stored

DRAWS_KEPT = 1000  # for the simplex plot
CHANCES = ("p_first", "p_tie", "p_second")
ON_A_NEW_SET = ("p_new_first", "p_new_tie", "p_new_second")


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
