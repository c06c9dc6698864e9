"""A word's senses: clusters of its occurrences in an encoder's last layer."""

import numpy as np

from typetoken.core.cells import state_names
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.text.contexts import Context, Sense


class SenseFinder:
    def __init__(self, card: Card, device: str = "cpu") -> None:
        self._encode = OccurrenceEncoder(card, state_names(card.depth)[-1:], device=device)

    def __call__(self, contexts: list[Context]) -> list[Sense]:
        """Clusters the contexts. Those with a piece that the encoder does not know are left out."""
        rows = self._encode([c.read or (c.sentence, c.start, c.end) for c in contexts])[:, 0]
        if not len(known := np.flatnonzero(rows.any(axis=1))):
            return []
        members, width = clusters(rows[known])
        return [
            Sense(len(cluster) / len(known), width, [contexts[index] for index in known[cluster]])
            for cluster in members
        ]
