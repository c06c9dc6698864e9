"""Items' outcomes in every cell at once, with a bounded number of their words' cells in memory.

Relations take one pass for the medians, and one for the nearest of them. Cross-validation leaves
out one pair at a time. That needs no further pass, since a median without one of its values follows
from the values next to the middle.
"""

import heapq
import itertools
import os
import tempfile
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import reverse_cuthill_mckee

from typetoken.core.kernels import inner_kernel, kernel
from typetoken.core.progress import Progress
from typetoken.embeddings.distil.distiller import WordCells
from typetoken.embeddings.distil.kernels import copy, leave_one_out_medians
from typetoken.evaluation.testsets.items import Items

CACHE_BYTES = 800_000_000
CellsOf = Callable[[str], WordCells]

OFFSET_BYTES = 400_000_000  # a relation with more offsets than this goes through a scratch file
PAIRS_AT_ONCE = 24  # each pass over the medians serves this many pairs


def by_shared_words(items: Sequence[Sequence[str]]) -> list[int]:
    """An order of the items in which those that share words lie close together."""
    number: dict[str, int] = {}
    numbered = [[number.setdefault(word, len(number)) for word in item] for item in items]
    cues, others = zip(*((item[0], other) for item in numbered for other in item), strict=True)
    links = coo_matrix(([True] * len(cues), (cues, others)), shape=(len(number),) * 2).tocsr()
    position = reverse_cuthill_mckee((links + links.T).tocsr(), symmetric_mode=True).argsort()
    return sorted(range(len(items)), key=lambda item: sorted(position[numbered[item]])[::-1])


def visit(items: Sequence[Sequence[str]], cells_of: CellsOf) -> Iterator[list[WordCells]]:
    """The cells of each item's words. A full cache gives up the word that is needed last."""
    uses: defaultdict[str, deque[int]] = defaultdict(deque)
    for position, item in enumerate(items):
        for word in set(item):
            uses[word].append(position)
    cache: dict[str, WordCells] = {}
    latest: list[tuple[int, str]] = []
    size = 0
    for item in items:
        for word in item:
            if word not in cache:
                cache[word] = cells_of(word)
                size += cache[word].vectors.nbytes
        yield [cache[word] for word in item]
        for word in dict.fromkeys(item):
            uses[word].popleft()
            if uses[word]:
                heapq.heappush(latest, (-uses[word][0], word))
            else:
                size -= cache.pop(word).vectors.nbytes
        while size > CACHE_BYTES:
            _, word = heapq.heappop(latest)
            if word in cache:
                size -= cache.pop(word).vectors.nbytes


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


@kernel
def _offset(
    a: np.ndarray, a_slots: np.ndarray, b: np.ndarray, b_slots: np.ndarray, out: np.ndarray
) -> None:
    size = a[0].size
    for pooling in range(len(a_slots)):
        x, y = a[a_slots[pooling]].reshape(-1), b[b_slots[pooling]].reshape(-1)
        part = out[pooling * size : (pooling + 1) * size]
        for i in range(size):
            part[i] = y[i] - x[i]


@inner_kernel
def _l1(x: np.ndarray, y: np.ndarray) -> float:
    distance = np.float32(0)
    for i in range(len(x)):
        distance += abs(x[i] - y[i])
    return float(distance)


@inner_kernel
def _l1_to_the_others(
    x: np.ndarray, low: np.ndarray, middle: np.ndarray, high: np.ndarray
) -> float:
    """From a member to the median of the other members."""
    distance = np.float32(0)
    for i in range(len(x)):
        value, a, b, c = x[i], low[i], middle[i], high[i]
        distance += abs(value - (c if value < b else a if value > b else a + c - b))
    return float(distance)


@kernel
def nearest_by_l1(offsets: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each offset, the first of the nearest centres."""
    nearest, least = np.zeros(len(offsets), np.int64), np.full(len(offsets), np.inf)
    for centre in range(len(centres)):
        for pair in range(len(offsets)):
            distance = _l1(offsets[pair], centres[centre])
            if distance < least[pair]:
                nearest[pair], least[pair] = centre, distance
    return nearest


@kernel
def _nearest_in_cells(
    offsets: np.ndarray, gold: np.ndarray, centres: np.ndarray, sizes: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    """(2, cells, offsets): the nearest relation, with each pair in its own and left out of it."""
    nearest = np.zeros((2, len(edges) - 1, len(offsets)), np.float32)
    for cell in range(len(edges) - 1):
        start, end = edges[cell], edges[cell + 1]
        least = np.full((2, len(offsets)), np.inf)
        for relation in range(len(centres)):
            three = centres[relation]
            low, middle, high = three[0, start:end], three[1, start:end], three[2, start:end]
            for pair in range(len(offsets)):
                x = offsets[pair, start:end]
                inside = outside = _l1(x, middle)
                if gold[pair] == relation:
                    outside = _l1_to_the_others(x, low, middle, high)
                if inside < least[0, pair]:
                    nearest[0, cell, pair], least[0, pair] = relation, inside
                if outside < least[1, pair] and (gold[pair] != relation or sizes[relation] > 1):
                    nearest[1, cell, pair], least[1, pair] = relation, outside
    return nearest


@dataclass
class _Offsets:
    """The pairs' offsets in order, a block at a time, in one reused buffer."""

    cells: Iterator[list[WordCells]]
    buffer: np.ndarray
    done: Progress

    def blocks(self, pairs: int, at_once: int) -> Iterator[np.ndarray]:
        for start in range(0, pairs, at_once):
            block = self.buffer[: min(at_once, pairs - start)]
            for row, (a, b) in zip(block, self.cells, strict=False):
                _offset(*a, *b, row)
                self.done.advance()
            yield block


def _median_offsets(offsets: _Offsets, pairs: int, scratch: Path | None, out: np.ndarray) -> None:
    blocks = offsets.blocks(pairs, len(offsets.buffer))
    if pairs <= len(offsets.buffer):
        leave_one_out_medians(next(blocks), *out)
        return
    with tempfile.TemporaryFile(dir=scratch) as file:
        for block in blocks:
            file.write(block.data)
        file.flush()
        width = max(1, offsets.buffer.size // pairs)
        for start in range(0, out.shape[1], width):
            part = out[:, start : start + width]
            columns = offsets.buffer.reshape(-1)[: pairs * part.shape[1]].reshape(pairs, -1)
            for pair, row in enumerate(columns):
                os.preadv(file.fileno(), [row.data], 4 * (pair * out.shape[1] + start))
            leave_one_out_medians(columns, *part)


def relation_outcomes(
    items: Items, cells_of: CellsOf, cell_edges: np.ndarray, scratch: Path | None
) -> np.ndarray:
    """(2, cells, pairs): the relation that each pair goes to, in-sample and when left out."""
    pairs, relations = [item.words for item in items.items], items.gold
    size, sizes = int(cell_edges[-1]), np.bincount(relations)
    first_pass = np.argsort(relations, kind="stable").tolist()
    second_pass = sorted(range(len(pairs)), key=pairs.__getitem__)
    rows = max(min(OFFSET_BYTES // (4 * size), sizes.max()), min(PAIRS_AT_ONCE, len(pairs)))
    offsets = _Offsets(
        visit([pairs[pair] for pair in itertools.chain(first_pass, second_pass)], cells_of),
        np.empty((rows, size), np.float32),
        Progress("pairs, in two passes", 2 * len(pairs)),
    )
    centres = np.empty((len(sizes), 3, size), np.float32)
    for centre, count in zip(centres, sizes, strict=True):
        _median_offsets(offsets, count, scratch, centre)
    blocks = offsets.blocks(len(pairs), PAIRS_AT_ONCE)
    owners = np.split(relations[second_pass], range(PAIRS_AT_ONCE, len(pairs), PAIRS_AT_ONCE))
    nearest = [
        _nearest_in_cells(block, gold, centres, sizes, cell_edges)
        for block, gold in zip(blocks, owners, strict=True)
    ]
    return np.concatenate(nearest, axis=2)[..., np.argsort(second_pass)]
