"""An encoder for questions. It is loaded only if some occurrence's states are not stored yet."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from typetoken.core.cells import LAST_LAYER
from typetoken.core.progress import Progress, log
from typetoken.embeddings.encoders.align import Reading, Span, within_reach
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.gpus import has_vnni
from typetoken.embeddings.states.choice import Choice, precisions_for, store_for
from typetoken.embeddings.states.store import INDEX_COLUMNS, read_states
from typetoken.files.workspace import Workspace

if TYPE_CHECKING:
    from typetoken.embeddings.encoders.encode import OccurrenceEncoder


class StoredEncoder:
    def __init__(self, card: Card, precision: str, device: str, reach: int | None) -> None:
        """It shares the comparisons' store, but never takes half precision, which may be slow."""
        precisions = precisions_for("float32" if "16" in precision else precision, has_vnni())
        choice = Choice(precisions=precisions, is_cut=True, reach=reach)
        self.card, self.store = card, store_for(card, [LAST_LAYER, "sum"], choice)
        self._device = "cpu" if device == "cpu" else "auto"  # this machine may lack its GPU
        self._lock = threading.Lock()  # for threads that ask at once; stored states need none
        self.progress: Progress | None = None  # of its latest reading

    def __call__(
        self, ids: np.ndarray, readings_of: Callable[[np.ndarray], Sequence[Reading]]
    ) -> np.ndarray:
        """Each occurrence's last layer and sum of layers, or zeros if a piece is unknown.

        `readings_of` gives the sentences for some places in `ids`.
        """
        store, contents = self.store, self.store.contents()
        if (contents.find(ids) < 0).any():
            with self._lock:
                if not os.access(Workspace.WORK, os.W_OK):
                    vectors = self._encoder(self._cut(readings_of(np.arange(len(ids)))))
                    return np.broadcast_to(vectors, (len(ids), 2, store.width))
                # Another thread may have read some while this one waited.
                missing = np.flatnonzero(store.contents().find(ids) < 0)
                missing = np.sort(missing[np.unique(ids[missing], return_index=True)[1]])
                if len(missing):
                    self._add(ids[missing], self._cut(readings_of(missing)))
            contents = store.contents()
        entries = contents.entries[contents.find(ids)]
        vectors, known = np.zeros((len(ids), 2, store.width), np.float32), entries["pieces"] > 0
        if known.any():
            paths = [str(store.data(part)) for part in contents.parts]
            states, bounds = read_states(store, paths, *(entries[c][known] for c in INDEX_COLUMNS))
            vectors[known] = np.add.reduceat(states, bounds[:-1]) / np.diff(bounds)[:, None, None]
        return vectors

    def _cut(self, readings: Sequence[Reading]) -> list[Reading]:
        reach = self.store.reach
        return [within_reach(*reading, reach) if reach else reading for reading in readings]

    def _add(self, ids: np.ndarray, readings: Sequence[Reading]) -> None:
        log.info(f"{self.card.model} reads {len(ids):,} usages, which are kept for the next time.")
        self.progress = Progress("usages", len(ids))
        from typetoken.embeddings.states.extract import encode_sentences  # torch is slow to import

        each = zip(ids.tolist(), readings, strict=True)
        sentences = [(text, [Span(number, *span)]) for number, (text, *span) in each]
        encode_sentences(sentences, self._encoder, self.store, self.progress)

    @cached_property
    def _encoder(self) -> "OccurrenceEncoder":
        from typetoken.embeddings.encoders.encode import OccurrenceEncoder

        store = self.store
        return OccurrenceEncoder(self.card, store.written_planes, store.precision, self._device)
