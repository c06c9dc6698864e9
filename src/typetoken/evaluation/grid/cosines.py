"""Pair and choice items in every cell at once."""

import numpy as np

from typetoken.core.kernels import kernel
from typetoken.core.progress import Progress
from typetoken.embeddings.distil.kernels import copy
from typetoken.evaluation.grid.visits import CellsOf, by_shared_words, visit
from typetoken.evaluation.testsets.items import Items


@kernel
def _cosine(x: np.ndarray, y: np.ndarray) -> float:
    product = xx = yy = np.float32(0)
    for i in range(len(x)):
        product += x[i] * y[i]
        xx += x[i] * x[i]
        yy += y[i] * y[i]
    lengths = np.sqrt(np.float64(xx) * np.float64(yy))
    return float(product / lengths) if lengths > 0 else 0.0


@kernel
def _cosines(
    a: np.ndarray, a_slots: np.ndarray, b: np.ndarray, b_slots: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    count = len(edges) - 1
    out = np.empty((len(a_slots), a.shape[1] * count), np.float32)
    for pooling in range(len(out)):
        same = 0
        while a_slots[same] != a_slots[pooling] or b_slots[same] != b_slots[pooling]:
            same += 1
        if same < pooling:
            copy(out[same], out[pooling])
            continue
        for aggregation in range(a.shape[1]):
            x, y = a[a_slots[pooling], aggregation], b[b_slots[pooling], aggregation]
            for v in range(count):
                start, end = edges[v], edges[v + 1]
                out[pooling, aggregation * count + v] = _cosine(x[start:end], y[start:end])
    return out.reshape(-1)


def cosine_outcomes(items: Items, cells_of: CellsOf, edges: np.ndarray) -> np.ndarray:
    """(cells, items): the outcome of the cosines of an item's first word with its others."""
    words = [item.words for item in items.items]
    order = by_shared_words(words)
    progress = Progress("items", len(words))
    outcomes = {}
    for item, (cue, *others) in zip(order, visit([words[i] for i in order], cells_of), strict=True):
        cosines = np.stack([_cosines(*cue, *other, edges) for other in others], axis=-1)
        outcomes[item] = items.kind.from_cosines(cosines).astype(np.float32)
        progress.advance()
    return np.stack([outcomes[item] for item in range(len(words))], axis=1)
