"""Mean scores over several test sets, which may have pairs in common."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from typetoken.evaluation.scoring.evaluation import Score
from typetoken.evaluation.scoring.resampling import BOOTSTRAPS, samples_of_pairs, whole_score
from typetoken.evaluation.testsets.items import Items

Key = TypeVar("Key", bound=Hashable)


def mean_scores(
    testsets: Sequence[Items], outcomes: Mapping[Key, Sequence[np.ndarray]], seed: int
) -> dict[Key, Score]:
    """Each model's mean score, from its outcomes on each test set. All share their bootstraps."""
    scorers = [
        (model, testset, items.kind.sample_scorer(run, items.gold), 1 / len(runs) / len(testsets))
        for model, by_set in enumerate(outcomes.values())
        for testset, items in enumerate(testsets)
        for runs in [np.atleast_2d(by_set[testset])]
        for run in runs
    ]
    samples = np.zeros((len(outcomes), BOOTSTRAPS))
    for number, drawn in enumerate(samples_of_pairs([(t.kind, t.items) for t in testsets], seed)):
        for model, testset, score, weight in scorers:
            samples[model, number] += (
                weight * score(drawn[testset])[0] if drawn[testset].size else np.nan
            )
    return {
        key: Score(
            metric=", ".join(dict.fromkeys(items.kind.advised_by for items in testsets)),
            value=float(
                np.mean(
                    [
                        whole_score(t.kind, of_set, t.gold)
                        for t, of_set in zip(testsets, by_set, strict=True)
                    ]
                )
            ),
            items=sum(len(items.items) for items in testsets),
            bootstrap=row.tolist(),
        )
        for (key, by_set), row in zip(outcomes.items(), samples, strict=True)
    }


def mean_chance(testsets: Sequence[Items]) -> float:
    return float(np.mean([items.kind.chance(items.items) for items in testsets]))
