"""Models' scores with their bootstrap samples, their means over test sets, and who leads."""

import dataclasses
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors
from typetoken.evaluation.scoring.evaluation import BANDS, ModelResult, Score, band_of
from typetoken.evaluation.scoring.resampling import (
    BOOTSTRAPS,
    bootstrap_scores,
    samples_of_pairs,
    simultaneous,
    whole_score,
)
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items, TestSets

Key = TypeVar("Key", bound=Hashable)

LEAST_LEAD = 0.005  # a smaller one is printed as 0.00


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
        by_metric = task.outcomes(items.items, items.rivals(vectors, self.candidates))
        result.outcomes = by_metric[task.metric].tolist()
        if not task.scored:
            return result
        if task.cross_validated:
            by_metric[task.advised_by] = items.outcomes(vectors, self.seed)
            result.cross_validated = by_metric[task.advised_by].tolist()
            result.noise = self._noise(items, vectors.matrix.shape[1])
        if len(items.items) >= FEW_ITEMS:  # three in a fold
            folds = task.fold_scores(items.items, by_metric[task.advised_by], self.seed)
            result.folds = folds.tolist()
        for metric, outcomes in by_metric.items():
            result.scores.append(self.score(items, metric, outcomes))
            result.scores[-1].bands = self._bands(items, metric, outcomes)
        return result

    def main_score(self, items: Items, vectors: Vectors) -> Score:
        """Score the vectors by the task's advised metric, which is never in-sample."""
        outcomes = items.outcomes(vectors, self.seed, self.candidates)
        return self.score(items, items.kind.advised_by, outcomes)

    def score(
        self, items: Items, metric: str, outcomes: np.ndarray, gold: np.ndarray | None = None
    ) -> Score:
        """Score and bootstrap the outcomes. Part of a test set brings its part of the `gold`."""
        gold = items.gold if gold is None else gold
        value = whole_score(items.kind, outcomes, gold)
        samples = bootstrap_scores(items.kind, outcomes, gold, self.seed, items.items)
        return Score(metric=metric, value=value, items=len(gold), bootstrap=samples.tolist())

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
            part = dataclasses.replace(items, items=[items.items[index] for index in inside])
            if not part.why_unscored:
                bands[band] = self.score(part, metric, outcomes[..., inside], items.gold[inside])
        return bands


class Scoreboard(Generic[Key]):
    """Models' fair outcomes by test set, and their scores. These share their bootstraps."""

    def __init__(
        self, testsets: TestSets, outcomes: Mapping[Key, Mapping[str, np.ndarray]], seed: int
    ) -> None:
        self.testsets, self._outcomes, self._seed = testsets, outcomes, seed

    @classmethod
    def of(cls, testsets: TestSets, models: Mapping[Key, Vectors], seed: int) -> "Scoreboard[Key]":
        outcomes = {
            key: {name: items.outcomes(vectors, seed) for name, items in testsets.items()}
            for key, vectors in models.items()
        }
        return cls(testsets, outcomes, seed)

    def chance(self, names: list[str]) -> float:
        testsets = [self.testsets[name] for name in names]
        return float(np.mean([items.kind.chance(items.items) for items in testsets]))

    def on(self, name: str) -> dict[Key, Score]:
        items, scorer = self.testsets[name], Scorer(self._seed)
        metric = items.kind.advised_by
        return {key: scorer.score(items, metric, of[name]) for key, of in self._outcomes.items()}

    def means(self, names: list[str]) -> dict[Key, Score]:
        """Each model's mean score over these test sets."""
        testsets = {name: self.testsets[name] for name in names}
        metric = ", ".join(dict.fromkeys(items.kind.advised_by for items in testsets.values()))
        size = sum(len(items.items) for items in testsets.values())
        means, scorers = {}, []
        for key, outcomes in self._outcomes.items():
            values = [whole_score(t.kind, outcomes[name], t.gold) for name, t in testsets.items()]
            value = float(np.mean(values))
            means[key] = Score(metric=metric, value=value, items=size, bootstrap=[0] * BOOTSTRAPS)
            for index, (name, items) in enumerate(testsets.items()):
                runs = np.atleast_2d(outcomes[name])
                weight = 1 / len(runs) / len(names)
                scorers += [
                    (key, index, items.kind.sample_scorer(r, items.gold), weight) for r in runs
                ]
        samples = samples_of_pairs([(t.kind, t.items) for t in testsets.values()], self._seed)
        for number, drawn in enumerate(samples):
            for key, index, score, weight in scorers:
                part = float(score(drawn[index])[0]) if drawn[index].size else np.nan
                means[key].bootstrap[number] += weight * part
        return means


def is_clear(low: float, items: int) -> bool:
    """Whether a lead counts as clear, given the lower end of its interval."""
    return bool(low >= LEAST_LEAD and items >= FEW_ITEMS)


class Leaderboard:
    """Models ranked by score, with intervals that allow for picking the best afterwards.

    The scores must be finite, and share their bootstrap samples.
    """

    def __init__(self, scores: Mapping[str, Score]) -> None:
        self.scores = scores
        self.ranked = sorted(scores, key=lambda model: -scores[model].value)
        self.best = self.ranked[0]
        values = np.array([scores[model].value for model in self.ranked])
        samples = np.array([scores[model].bootstrap for model in self.ranked])
        self.low, self.high = (float(ends[0]) for ends in simultaneous(values, samples))
        leads = values[:, None] - values
        ends = simultaneous(leads.ravel(), (samples[:, None] - samples).reshape(leads.size, -1))
        self._lows, self._highs = (end.reshape(leads.shape) for end in ends)

    def gap(self, first: str, second: str) -> dict[str, float]:
        pair = self.ranked.index(first), self.ranked.index(second)
        lead = self.scores[first].value - self.scores[second].value
        return {"difference": lead, "low": self._lows[pair], "high": self._highs[pair]}

    def lead(self) -> dict[str, object]:
        """The best model's lead over the one that it is least sure to beat."""
        closest = min(self.ranked[1:], key=lambda m: self.gap(self.best, m)["low"], default="")
        gap = self.gap(self.best, closest or self.best)
        return {
            "closest": closest,
            "lead": gap["difference"],
            "lead_low": gap["low"],
            "lead_high": gap["high"],
            "clear": is_clear(gap["low"], self.scores[self.best].items),
        }
