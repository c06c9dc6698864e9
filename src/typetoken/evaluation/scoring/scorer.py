"""A model's scores with their bootstrap samples, on one test set and as a mean over several."""

import dataclasses
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors
from typetoken.evaluation.scoring import resampling
from typetoken.evaluation.scoring.evaluation import BANDS, ModelResult, Score, band_of
from typetoken.evaluation.scoring.resampling import BOOTSTRAPS, samples_of_pairs, whole_score
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items

Key = TypeVar("Key", bound=Hashable)


@dataclasses.dataclass(frozen=True)
class Scorer:
    seed: int
    counts: Mapping[str, int] = dataclasses.field(default_factory=dict)
    candidates: Sequence[str] = ()  # of an analogy

    def __call__(self, items: Items, vectors: Vectors) -> ModelResult:
        result = ModelResult(known=len(items.items))
        if items.why_unscored:
            return result
        task = items.kind
        by_metric = task.outcomes(items.items, vectors, self.candidates)
        result.outcomes = by_metric[task.metric].tolist()
        if not task.scored:
            return result
        folds, further = task.in_folds(items.items, vectors, by_metric[task.metric], self.seed)
        by_metric |= further
        if task.is_fitted:
            result.cross_validated = by_metric[task.advised_by].tolist()
            result.noise = self._noise(items, vectors.matrix.shape[1])
        if len(items.items) >= FEW_ITEMS:  # three in a fold
            result.folds = folds.tolist()
        for metric, outcomes in by_metric.items():
            result.scores.append(self.score(items, metric, outcomes))
            result.scores[-1].bands = self._bands(items, metric, outcomes)
        return result

    def main_score(self, items: Items, vectors: Vectors) -> Score:
        """Score the vectors by the task's advised metric, which is never in-sample."""
        outcomes = items.kind.fair_outcomes(items.items, vectors, self.seed, self.candidates)
        return self.score(items, items.kind.advised_by, outcomes)

    def score(
        self, items: Items, metric: str, outcomes: np.ndarray, among: np.ndarray | None = None
    ) -> Score:
        """Score and bootstrap the outcomes of all items, or of those with the indexes `among`."""
        task, gold, kept = items.kind, items.gold, items.items
        if among is not None:
            outcomes, gold = outcomes[..., among], gold[among]
            kept = [kept[index] for index in among]
        return Score(
            metric=metric,
            value=resampling.whole_score(task, outcomes, gold),
            items=len(gold),
            bootstrap=resampling.bootstrap_scores(task, outcomes, gold, self.seed, kept).tolist(),
        )

    def _noise(self, items: Items, size: int) -> float:
        """The paper's metric for random vectors of that size."""
        words, task = sorted(items.words), items.kind
        matrix = Stream.NOISE.generator(self.seed).standard_normal((len(words), size), np.float32)
        return float(items.score(task.outcomes(items.items, Vectors(words, matrix))[task.metric]))

    def _bands(self, items: Items, metric: str, outcomes: np.ndarray) -> dict[str, Score]:
        rarest = [min(self.counts.get(word, 0) for word in item.words) for item in items.items]
        item_bands = band_of(rarest)
        bands = {}
        for number, band in enumerate(BANDS):
            inside = np.flatnonzero(item_bands == number)
            if not dataclasses.replace(items, items=[items.items[i] for i in inside]).why_unscored:
                bands[band] = self.score(items, metric, outcomes, inside)
        return bands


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
