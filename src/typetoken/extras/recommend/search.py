"""The search for the best recipe. It sees only the items to choose on."""

import itertools
import json
from collections.abc import Mapping

import numpy as np

from typetoken.config.schema import Derived, Scale, StaticModel
from typetoken.core.pca import PcaProjection
from typetoken.core.vectors import Vectors
from typetoken.embeddings.derived.derive import Thesaurus, derived, stack
from typetoken.evaluation.testsets.items import TestSets, words_of
from typetoken.extras.recommend.candidates import Entry, free_name

SCALES: tuple[Scale, ...] = ("centre", "standardize")
REMOVED = (0, 1, 2, 3, 5, 7, 10, 15, 20)
KEPT = (None, 300, 100)
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5)
STRENGTHS = (0.25, 0.5, 1.0, 2.0)
MIN_GAIN = 0.002  # a further model or step must earn its place
_IMPLIED = {"engine", "epochs"}  # the count model has no use for them


def mean_score(testsets: TestSets, vectors: Vectors) -> float:
    scores = [items.scored(vectors, seed=0) for items in testsets.values()]  # none has folds
    return float(np.nan_to_num(scores).mean())


class Search:
    """Post-processes each model, stacks the best with others, and retrofits."""

    def __init__(
        self, models: Mapping[str, Vectors], testsets: TestSets, thesaurus: Thesaurus
    ) -> None:
        self.models, self._testsets, self._thesaurus = dict(models), testsets, thesaurus
        self._words = words_of(testsets.values())
        self.made: dict[str, Derived] = {}
        self.tried = 0
        self.winner = self._retrofit(self._stack([self._postprocess(name) for name in models]))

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
        label = free_name(f"{name[:45]}-processed", self.models)
        for scale in SCALES:
            space = PcaProjection(vectors.matrix, scale == "standardize")
            for pca, remove in itertools.product(KEPT, REMOVED):
                if remove + (pca or 1) >= space.rank:
                    continue
                if (score := self._score(Vectors(self._words, space(rows, remove, pca)))) > best:
                    best = score
                    chosen = Derived(name=label, of=[name], scale=scale, remove=remove, pca=pca)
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
        label = free_name("stacked", self.models)
        return self._take(Derived(name=label, of=list(weights), weights=list(weights.values())))

    def _retrofit(self, name: str) -> str:
        if not self._thesaurus:
            return name
        label = free_name("retrofitted", self.models)
        options = [Derived(name=label, of=[name], retrofit=strength) for strength in STRENGTHS]
        scores = [self._score(self._made(option)) for option in options]
        if max(scores) < self._score(self.models[name]) + MIN_GAIN:
            return name
        return self._take(options[int(np.argmax(scores))])

    def remade(self, name: str, sources: Mapping[str, Vectors], thesaurus: Thesaurus) -> Vectors:
        """By the same steps from other versions of the models."""
        if not (model := self.made.get(name)):
            return sources[name]
        parts = [self.remade(part, sources, thesaurus) for part in model.of]
        return derived(model, parts, thesaurus)

    def steps(self, name: str) -> list[Derived]:
        """The steps that a model needs, in order."""
        if not (last := self.made.get(name)):
            return []
        return [model for source in last.of for model in self.steps(source)] + [last]

    def recipe(self, added: Mapping[str, Entry]) -> str:
        """The winner as entries to paste into a config, which lacks the `added` candidates."""
        steps = self.steps(self.winner)
        used = {self.winner, *(name for step in steps for name in step.of)}
        entries = [*(entry for name, entry in added.items() if name in used), *steps]
        text = ""
        for heading, kind in (("static: # beside your own", StaticModel), ("derived:", Derived)):
            if of_kind := [entry for entry in entries if isinstance(entry, kind)]:
                text += f"{heading}\n"
            for entry in of_kind:
                keys = entry.model_dump(exclude_defaults=True, exclude=_IMPLIED)
                text += f"  - {json.dumps(keys, ensure_ascii=False)}\n"
        return text
