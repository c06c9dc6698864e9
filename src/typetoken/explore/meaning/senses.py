"""A word's senses, which are clusters in an encoder's last layer, and the step that finds them."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from typetoken.core.cells import LAST_LAYER
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.encoders.align import within_reach
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.gpus import has_vnni
from typetoken.embeddings.states.choice import Choice, precisions_for, store_for
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.text.contexts import SENSE_CONTEXTS, Context, Sense, find_contexts
from typetoken.files.versioned_json import write_stored


class SenseFinder:
    def __init__(
        self, card: Card, precision: str = "auto", reach: int | None = None, device: str = "cpu"
    ) -> None:
        """Reads as the folder's comparisons do, but never in half precision, which may be slow."""
        precisions = precisions_for("float32" if "16" in precision else precision, has_vnni())
        store = store_for(
            card, [LAST_LAYER], Choice(precisions=precisions, is_cut=True, reach=reach)
        )
        self._reach, self._is_tuned = store.reach, card.is_tuned
        self._encode = OccurrenceEncoder(card, store.planes, store.precision, device)

    def __call__(self, contexts: list[Context]) -> list[Sense]:
        """Clusters the contexts. Those with a piece that the encoder does not know are left out."""
        readings = [c.read or (c.sentence, c.start, c.end) for c in contexts]
        if self._reach:
            readings = [within_reach(*reading, self._reach) for reading in readings]
        rows = self._encode(readings)[:, 0]
        if not len(known := np.flatnonzero(rows.any(axis=1))):
            return []
        members, width = clusters(rows[known], self._is_tuned)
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
    reach: int | None,
    threads: int,
) -> None:
    torch.set_num_threads(threads)
    finder = SenseFinder(Card.read(card), precision, reach)
    contexts = find_contexts(shards, terms.each(words), SENSE_CONTEXTS, seed, terms.text)
    by_word = {word: list(map(asdict, finder(sample))) for word, sample in contexts.items()}
    write_stored(senses, {"words": by_word})
