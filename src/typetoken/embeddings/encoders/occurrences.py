"""One vector for each of a few occurrences, without a store."""

from collections.abc import Sequence

import numpy as np
import torch

from typetoken.core.progress import Progress
from typetoken.embeddings.encoders.align import Span
from typetoken.embeddings.encoders.card import Card
from typetoken.embeddings.encoders.devices import choose_device
from typetoken.embeddings.encoders.open import open_encoder

Reading = tuple[str, int, int]  # a text as the encoder gets it, and the target's span


class OccurrenceEncoder:
    def __init__(
        self, card: Card, planes: Sequence[str], precision: str = "float32", device: str = "cpu"
    ) -> None:
        self._shape, self._dtype = (len(planes), card.width), getattr(torch, precision)
        chosen = choose_device(device, precision)
        self._aligner, self._forward = open_encoder(card, planes, precision, chosen)

    def states(self, readings: Sequence[Reading]) -> list[np.ndarray]:
        """Each target's states as (pieces, planes, width); none if a piece is unknown."""
        spans = [(text, [Span(index, *span)]) for index, (text, *span) in enumerate(readings)]
        windows = [window for window in self._aligner.windows(spans) if window.pieces]
        states = [np.empty((0, *self._shape), np.float32)] * len(readings)
        progress = Progress("sentences", len(windows))
        for batch in self._forward.encode(windows):
            rows = torch.from_numpy(batch.wait()).view(self._dtype).float().numpy()
            ends = np.cumsum([target.end - target.start for target in batch.targets])
            for target, target_rows in zip(batch.targets, np.split(rows, ends[:-1]), strict=True):
                states[target.id] = target_rows.reshape(-1, *self._shape)
            progress.advance(batch.sentences)
        return states

    def __call__(self, readings: Sequence[Reading]) -> np.ndarray:
        """(occurrences, planes, width): the means over the pieces, and 0 if one is unknown."""
        means = [pieces.sum(axis=0) / max(len(pieces), 1) for pieces in self.states(readings)]
        return np.array(means, np.float32).reshape(-1, *self._shape)
