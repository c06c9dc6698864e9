"""Models on the same items as they are, in disguise, and without a corpus."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

import numpy as np

from typetoken.core.vectors import Vectors
from typetoken.evaluation.scoring.contest import Leaderboard
from typetoken.evaluation.scoring.evaluation import Score
from typetoken.evaluation.scoring.judge import Scorer
from typetoken.evaluation.scoring.means import mean_chance, mean_scores
from typetoken.evaluation.scoring.resampling import interval
from typetoken.evaluation.testsets.items import Items
from typetoken.evaluation.testsets.together import TestSets

PLAIN, DISGUISED, NO_CORPUS = CONDITIONS = "score", "disguised", "no_corpus"
LEAST_PAIRS = 5  # of a relation
LEAST_KEPT = 0.5  # of its distance from chance, for a model to pass in disguise
Versions = Mapping[tuple[str, str], Vectors]  # by model and condition
Row = dict[str, object]


def covered(testsets: TestSets, known: Container[str]) -> dict[str, Items]:
    """The test sets that can be scored on these words."""
    scorable = {}
    for name, every in testsets.items():
        items = every.covered_by(known)
        if items.kind.has_classes:  # a stray pair has no others to be recognised by
            sizes = Counter(item.label for item in items.items)
            least = min(LEAST_PAIRS, max(sizes.values(), default=0))
            items = replace(items, items=[i for i in items.items if sizes[i.label] >= least])
        if not items.why_unscored:
            scorable[name] = items
    return scorable


def _columns(scores: Mapping[tuple[str, str], Score], model: str) -> Row:
    """A model's score in each condition, then the ends of their intervals."""
    by_condition = {condition: scores.get((model, condition)) for condition in CONDITIONS}
    row: Row = {
        condition: score.value if score else np.nan for condition, score in by_condition.items()
    }
    for condition, score in by_condition.items():
        ends = interval(np.array(score.bootstrap if score else []))
        row |= dict(zip((f"{condition}_low", f"{condition}_high"), ends, strict=True))
    return row


class DisguisedScores:
    """The outcomes of every version of each model, from which its table rows are made."""

    def __init__(self, testsets: TestSets, versions: Versions, seed: int) -> None:
        self.testsets, self._seed = testsets, seed
        self.models = list(dict.fromkeys(model for model, _ in versions))
        self._outcomes = {
            key: {name: items.outcomes(vectors, seed) for name, items in testsets.items()}
            for key, vectors in versions.items()
        }

    def chance(self, names: list[str]) -> float:
        return mean_chance([self.testsets[name] for name in names])

    def means(self, names: list[str]) -> dict[tuple[str, str], Score]:
        outcomes = {key: [by_set[name] for name in names] for key, by_set in self._outcomes.items()}
        return mean_scores([self.testsets[name] for name in names], outcomes, self._seed)

    def rows(self, failing: Container[str]) -> Iterator[Row]:
        for name, items in self.testsets.items():
            scorer, metric = Scorer(self._seed), items.kind.advised_by
            scores = {
                k: scorer.score(items, metric, by_set[name]) for k, by_set in self._outcomes.items()
            }
            for model in self.models:
                yield (
                    {"model": model, "testset": name}
                    | _columns(scores, model)
                    | {"metric": metric, "items": len(items.items), "chance": self.chance([name])}
                    | {"fails": model in failing}
                )

    def mean_rows(self, names: list[str], means: Mapping[tuple[str, str], Score]) -> Iterator[Row]:
        """A model fails if it surely loses in disguise, and keeps too little."""
        chance = self.chance(names)
        for model in self.models:
            plain, disguised = means[model, PLAIN], means[model, DISGUISED]
            loses = interval(np.subtract(plain.bootstrap, disguised.bootstrap))[0] > 0
            fails = loses and disguised.value - chance < LEAST_KEPT * (plain.value - chance)
            yield (
                {"model": model, "testsets": ", ".join(names)}
                | _columns(means, model)
                | {"metric": plain.metric, "items": plain.items, "chance": chance, "fails": fails}
            )


def disguised_leaderboard(means: Mapping[tuple[str, str], Score]) -> Leaderboard | None:
    """Rank the models that have a score in disguise, if any has."""
    scores = {
        m: s
        for (m, condition), s in means.items()
        if condition == DISGUISED and np.isfinite(s.value)
    }
    return Leaderboard(scores) if scores else None
