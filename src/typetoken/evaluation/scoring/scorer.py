"""Models' scores with their intervals, their means over test sets, and who leads."""

import dataclasses
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors
from typetoken.evaluation.scoring.evaluation import BANDS, Gap, ModelResult, Score, band_of
from typetoken.evaluation.scoring.uncertainty import (
    Estimates,
    SharedWords,
    correlation_interval,
    share_interval,
)
from typetoken.evaluation.tasks.task import Task
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items, TestSets

Key = TypeVar("Key", bound=Hashable)
_Part = tuple[Task, np.ndarray, np.ndarray]  # of one test set: its task, outcomes and gold

LEAST_LEAD = 0.005  # a smaller one is printed as 0.00


def words_shared_in(testsets: Sequence[Items]) -> SharedWords:
    """Of the items of all these test sets, each of which has the same weight in a mean."""
    sizes = np.array([len(items.items) for items in testsets])
    words = [item.words for items in testsets for item in items.items]
    return SharedWords(words, np.repeat(1 / sizes / len(sizes), sizes))


def estimates(scores: Sequence[Score]) -> Estimates:
    """Of scores on the same items."""
    influence = np.array([score.influence for score in scores])
    shared = np.array([score.shared_influence for score in scores])
    values = np.array([score.value for score in scores])
    return Estimates(values, influence @ shared.T, influence @ influence.T, scores[0].groups)


def _interval(score: Score, error: float, critical: float) -> list[float]:
    if not np.isfinite(score.value):
        return [np.nan, np.nan]
    if score.least < 0:
        return list(correlation_interval(score.value, error, critical, score.items).tolist())
    return list(share_interval(score.value, error, critical, score.items, score.groups).tolist())


def with_interval(
    metric: str, value: float, influence: np.ndarray, words: SharedWords, least: int
) -> Score:
    score = Score(
        metric=metric, value=value, items=len(influence), least=least, groups=words.groups,
        influence=influence.tolist(), shared_influence=words.shared(influence).tolist(),
    )  # fmt: skip
    alone = estimates([score]).each
    score.low, score.high = _interval(score, alone.errors[0], alone.critical())
    return score


def _mean_score(metric: str, parts: Sequence[_Part], words: SharedWords) -> Score:
    """The mean over the test sets, each of which is the mean over its runs of cross-validation."""
    values, influence = [], []
    for task, outcomes, gold in parts:
        runs = np.atleast_2d(outcomes)
        values.append(task.score(runs, gold).mean())
        influence.append(np.mean([task.influence(run, gold) for run in runs], axis=0) / len(parts))
    least = min(task.least for task, _, _ in parts)
    return with_interval(metric, float(np.mean(values)), np.concatenate(influence), words, least)


def _gap(first: Score, second: Score, error: float, critical: float) -> Gap:
    if first is second:
        return Gap(0, 0, 0)
    # Two models that agree on all these items might still differ on the next one.
    reach = critical * float(np.hypot(error, 1 / first.items))
    lead, most = first.value - second.value, 1 - first.least
    low, high = np.clip([lead - reach, lead + reach], -most, most).tolist()
    return Gap(lead, low, high)


def gap_between(first: Score, second: Score) -> Gap:
    """Of two scores on the same items."""
    lead = estimates([first, second]).differences([0], [1])
    return _gap(first, second, lead.errors[0], lead.critical())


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
        """Part of a test set brings its part of the `gold`."""
        part = items.kind, outcomes, items.gold if gold is None else gold
        return _mean_score(metric, [part], words_shared_in([items]))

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
                score = self.score(part, metric, outcomes[..., inside], items.gold[inside])
                bands[band] = score.brief()
        return bands


class Scoreboard(Generic[Key]):
    """Models' fair outcomes by test set, and their scores."""

    def __init__(
        self, testsets: TestSets, outcomes: Mapping[Key, Mapping[str, np.ndarray]]
    ) -> None:
        self.testsets, self._outcomes = testsets, outcomes

    @classmethod
    def of(cls, testsets: TestSets, models: Mapping[Key, Vectors], seed: int) -> "Scoreboard[Key]":
        outcomes = {
            key: {name: items.outcomes(vectors, seed) for name, items in testsets.items()}
            for key, vectors in models.items()
        }
        return cls(testsets, outcomes)

    def chance(self, names: list[str]) -> float:
        testsets = [self.testsets[name] for name in names]
        return float(np.mean([items.kind.chance(items.items) for items in testsets]))

    def on(self, name: str) -> dict[Key, Score]:
        return self.means([name])

    def means(self, names: list[str]) -> dict[Key, Score]:
        """Each model's mean score over these test sets."""
        testsets = {name: self.testsets[name] for name in names}
        metric = ", ".join(dict.fromkeys(items.kind.advised_by for items in testsets.values()))
        words = words_shared_in(list(testsets.values()))
        means = {}
        for key, outcomes in self._outcomes.items():
            parts = [(t.kind, outcomes[name], t.gold) for name, t in testsets.items()]
            means[key] = _mean_score(metric, parts, words)
        return means


def is_clear(low: float, items: int) -> bool:
    """Whether a lead counts as clear, given the lower end of its interval."""
    return bool(low >= LEAST_LEAD and items >= FEW_ITEMS)


class Leaderboard:
    """Models ranked by score, with intervals that allow for picking the best afterwards.

    The scores must be finite, and from the same items.
    """

    def __init__(self, scores: Mapping[str, Score]) -> None:
        self.scores = scores
        self.ranked = sorted(scores, key=lambda model: -scores[model].value)
        self.best = self.ranked[0]
        joint = estimates([scores[model] for model in self.ranked])
        self._score_errors, self._score_critical = joint.each.errors, joint.each.critical(True)
        self.low, self.high = self.interval(self.best)
        firsts, seconds = np.triu_indices(len(scores), 1)
        leads = joint.differences(firsts, seconds)
        self._errors = np.zeros((len(scores), len(scores)))
        self._errors[firsts, seconds] = self._errors[seconds, firsts] = leads.errors
        self._critical = leads.critical(at_once=True)

    def interval(self, model: str) -> list[float]:
        error = self._score_errors[self.ranked.index(model)]
        return _interval(self.scores[model], error, self._score_critical)

    def gap(self, first: str, second: str) -> dict[str, float]:
        error = self._errors[self.ranked.index(first), self.ranked.index(second)]
        return _gap(self.scores[first], self.scores[second], error, self._critical)._asdict()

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
