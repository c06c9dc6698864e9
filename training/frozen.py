"""The states below the layers that learn. They never change, so they are computed once."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import torch

from training.bundles import Bundle
from training.network import Usage
from typetoken.core.hashing import fingerprint
from typetoken.embeddings.encoders.align import Reading, Span, Window, within_reach
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card

REACH = 8  # words on each side: fewer than a study reads, since the time goes by them


class Example(NamedTuple):
    usages: list[Usage]
    pairs: list[tuple[int, int, float]]


class FrozenLayers:
    def __init__(self, card: Card, depth: int, cache: Path | None) -> None:
        self._card, self._depth, self._cache = card, depth, cache

    def __call__(self, bundles: Sequence[Bundle]) -> list[Example]:
        """Without the bundles that have a target which the encoder cannot read."""
        readings = [within_reach(*r, REACH) for bundle in bundles for r in bundle.readings]
        usages, examples = iter(self._cached(readings)), []
        for bundle in bundles:
            read = [next(usages) for _ in bundle.readings]
            if None not in read:
                examples.append(Example([Usage(*usage) for usage in read if usage], bundle.pairs))
        return examples

    def _cached(self, readings: list[Reading]) -> list[tuple[torch.Tensor, int, int] | None]:
        if not self._cache:
            return self._encoded(readings)
        path = self._cache / f"{fingerprint(self._card.revision, self._depth, readings)}.pt"
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            torch.save(self._encoded(readings), draft := path.with_suffix(".draft"))
            draft.replace(path)
        return torch.load(path, mmap=True)

    @cached_property
    def _encoder(self) -> OccurrenceEncoder:
        return OccurrenceEncoder(self._card, [f"layer{self._depth}"], "auto", "auto")

    def _encoded(self, readings: list[Reading]) -> list[tuple[torch.Tensor, int, int] | None]:
        spans = [(text, [Span(n, start, end)]) for n, (text, start, end) in enumerate(readings)]
        windows = {w.targets[0].id: w for w in self._encoder.aligner.windows(spans) if w.pieces}
        whole = [Window(w.pieces, [Span(n, 0, len(w.pieces))]) for n, w in windows.items()]
        usages = {}
        for batch in self._encoder.encode(whole):
            rows = torch.from_numpy(batch.wait()).view(torch.float32).half()
            states = rows.split([sentence.end for sentence in batch.targets])
            for (n, _, _), of_sentence in zip(batch.targets, states, strict=True):
                usages[n] = of_sentence, *windows[n].targets[0][1:]
        return list(map(usages.get, range(len(readings))))
