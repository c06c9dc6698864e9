"""The search for the best recipe. It sees only the items to choose on."""

import itertools
from collections.abc import Mapping

import numpy as np

from typetoken.config.derived import Derived, Scale
from typetoken.core.pca import PcaProjection
from typetoken.core.vectors import Vectors
from typetoken.embeddings.derived.derive import Thesaurus, derived, stack
from typetoken.extras.recommend.candidates import TestSets, free_name

SCALES: tuple[Scale, ...] = ("centre", "standardize")
REMOVED = (0, 1, 2, 3, 5, 7, 10, 15, 20)
KEPT = (None, 300, 100)
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5)
STRENGTHS = (0.25, 0.5, 1.0, 2.0)
MIN_GAIN = 0.002  # a further model or step must earn its place


def mean_score(testsets: TestSets, vectors: Vectors) -> float:
    scores = [items.scored(vectors, seed=0) for items in testsets.values()]  # none has folds
    return float(np.nan_to_num(scores).mean())


class Search:
    def __init__(
        self, models: Mapping[str, Vectors], testsets: TestSets, thesaurus: Thesaurus
    ) -> None:
        self.models, self._testsets, self._thesaurus = dict(models), testsets, thesaurus
        self._words = sorted({word for items in testsets.values() for word in items.words})
        self.made: dict[str, Derived] = {}
        self.tried = 0

    def run(self) -> str:
        """Post-process each model, stack the best with others, retrofit. Returns the winner."""
        return self._retrofit(self._stack([self._postprocess(name) for name in list(self.models)]))

    def _score(self, vectors: Vectors) -> float:
        self.tried += 1
        return mean_score(self._testsets, vectors)

    def _made(self, model: Derived) -> Vectors:
        return derived(model, [self.models[name] for name in model.of], self._thesaurus)

    def _take(self, model: Derived) -> str:
        self.made[model.name] = model
        self.models[model.name] = self._made(model)
        return model.name

    def _postprocess(self, name: str) -> str:
        vectors = self.models[name]
        best, chosen, rows = self._score(vectors) + MIN_GAIN, None, vectors.of(self._words)
        for scale in SCALES:
            space = PcaProjection(vectors.matrix, scale == "standardize")
            for pca, remove in itertools.product(KEPT, REMOVED):
                if remove + (pca or 1) >= space.rank:
                    continue
                if (score := self._score(Vectors(self._words, space(rows, remove, pca)))) > best:
                    label = free_name(f"{name[:45]}-processed", self.models)
                    best, chosen = (
                        score,
                        Derived(name=label, of=[name], scale=scale, remove=remove, pca=pca),
                    )
        return self._take(chosen) if chosen else name

    def _stack(self, names: list[str]) -> str:
        small = {name: self.models[name].only(self._words) for name in names}
        best, first = max(((self._score(small[name]), name) for name in names), key=lambda o: o[0])
        weights = {first: 1.0}
        while options := [
            {name: round(weight * (1 - share), 4) for name, weight in weights.items()}
            | {other: share}
            for other in names
            if other not in weights
            for share in SHARES
        ]:
            scores = [self._score(stack([small[n] for n in o], list(o.values()))) for o in options]
            if max(scores) < best + MIN_GAIN:
                break
            best, weights = max(scores), options[int(np.argmax(scores))]
        if len(weights) == 1:
            return first
        model = Derived(
            name=free_name("stacked", self.models), of=list(weights), weights=list(weights.values())
        )
        return self._take(model)

    def _retrofit(self, name: str) -> str:
        if not self._thesaurus:
            return name
        options = [
            Derived(name=free_name("retrofitted", self.models), of=[name], retrofit=s)
            for s in STRENGTHS
        ]
        scores = [self._score(self._made(option)) for option in options]
        if max(scores) < self._score(self.models[name]) + MIN_GAIN:
            return name
        return self._take(options[int(np.argmax(scores))])

    def remade(self, name: str, sources: Mapping[str, Vectors], thesaurus: Thesaurus) -> Vectors:
        """By the same steps from other versions of the models."""
        if not (model := self.made.get(name)):
            return sources[name]
        return derived(
            model, [self.remade(part, sources, thesaurus) for part in model.of], thesaurus
        )

    def recipe(self, name: str) -> list[Derived]:
        """The steps that a model needs, in order."""
        if not (last := self.made.get(name)):
            return []
        return [model for source in last.of for model in self.recipe(source)] + [last]
