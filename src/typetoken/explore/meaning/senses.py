"""A word's senses, which are clusters in an encoder's last layer, and the step that finds them."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from typetoken.config.extras import REACH
from typetoken.core.cells import state_names
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.encoders.align import within_reach
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.text.contexts import SENSE_CONTEXTS, Context, Sense, find_contexts
from typetoken.files.versioned_json import write_stored


class SenseFinder:
    def __init__(self, card: Card, precision: str, device: str = "cpu") -> None:
        self._encode = OccurrenceEncoder(card, state_names(card.depth)[-1:], precision, device)

    def __call__(self, contexts: list[Context]) -> list[Sense]:
        """Clusters the contexts. Those with a piece that the encoder does not know are left out."""
        whole = (c.read or (c.sentence, c.start, c.end) for c in contexts)
        rows = self._encode([within_reach(*reading, REACH) for reading in whole])[:, 0]
        if not len(known := np.flatnonzero(rows.any(axis=1))):
            return []
        members, width = clusters(rows[known])
        return [
            Sense(len(cluster) / len(known), width, [contexts[index] for index in known[cluster]])
            for cluster in members
        ]


def find_senses(
    shards: Shards,
    card: Path,
    senses: Path,
    words: list[str],
    terms: Terms,
    seed: int,
    precision: str,
    threads: int,
) -> None:
    torch.set_num_threads(threads)
    finder = SenseFinder(Card.read(card), precision)
    contexts = find_contexts(shards, terms.each(words), SENSE_CONTEXTS, seed, terms.text)
    by_word = {word: list(map(asdict, finder(sample))) for word, sample in contexts.items()}
    write_stored(senses, {"words": by_word})
