"""Compiled centroids, and the passes over one word's rows that yield its cells.

Each function reads `len(out)` columns from `start` on. The loops run along rows, where the
compiler can use vector instructions.

Σ|x−y|^p adds up over layers, so the distances of a concatenation come from those of its planes.
And the poolings that pick a piece all read their distances from the one matrix over all pieces.
"""

import numpy as np

from typetoken.core.cells import AGGREGATIONS, POOLINGS
from typetoken.core.kernels import inner_kernel, kernel

_TILE = 128

NOPOOLING, POOL_MEAN, POOL_MEDIAN, POOL_MEANNORM, POOL_MEDOID, FIRST, LAST = map(
    POOLINGS.index, ("nopooling", "mean", "median", "meannorm", "l0.5medoid", "first", "last")
)
MEAN, MEDIAN, MEANNORM, MEDOID = map(
    AGGREGATIONS.index, ("mean", "median", "meannorm", "l0.5medoid")
)
# Sums of distances that differ by rounding alone are a tie.
_TIE = 1 + 2e-7


@kernel
def copy(source: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(out)):  # far quicker than Numba's slice assignment
        out[i] = source[i]


@kernel
def _add_scaled(row: np.ndarray, factor: np.float32, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] += factor * row[i]


@kernel
def _inverse_length(row: np.ndarray) -> np.float32:
    """Zero for a zero vector, which therefore stays one."""
    squares = np.float32(0)
    for i in range(len(row)):
        squares += row[i] * row[i]
    return np.float32(1 / np.sqrt(squares) if squares > 0 else 0)


@kernel
def _scale(factor: np.float32, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] *= factor


@kernel
def mean(rows: np.ndarray, members: np.ndarray, start: int, out: np.ndarray) -> None:
    copy(rows[members[0], start:], out)
    for member in members[1:]:
        _add_scaled(rows[member, start:], np.float32(1), out)
    _scale(np.float32(1 / len(members)), out)


@kernel
def meannorm(rows: np.ndarray, members: np.ndarray, start: int, out: np.ndarray) -> None:
    out.fill(0)
    for member in members:
        row = rows[member, start : start + len(out)]
        _add_scaled(row, _inverse_length(row), out)
    _scale(_inverse_length(out), out)


@kernel
def _median_network(size: int, reach: int) -> list[tuple[int, int]]:
    """The exchanges of Batcher's sorting network that the middle depends on, last one first.

    `reach` widens the middle by so many places on each side.
    """
    exchanges = []
    run = 1
    while run < size:
        gap = run
        while gap:
            for base in range(gap % run, size - gap, 2 * gap):
                for low in range(base, min(base + gap, size - gap)):
                    if low // (2 * run) == (low + gap) // (2 * run):
                        exchanges.append((low, low + gap))
            gap //= 2
        run *= 2
    matters = np.zeros(size, np.bool_)
    matters[max((size - 1) // 2 - reach, 0) : size // 2 + reach + 1] = True
    needed = []
    while exchanges:
        low, high = exchanges.pop()
        if matters[low] or matters[high]:
            matters[low] = matters[high] = True
            needed.append((low, high))
    return needed


@inner_kernel
def _sort_tile(
    rows: np.ndarray, members: np.ndarray, start: int, width: int,
    network: list[tuple[int, int]], tile: np.ndarray,
) -> None:  # fmt: skip
    """A sorting network has no branches, so it sorts a tile's columns all at once."""
    for index in range(len(members)):
        copy(rows[members[index], start:], tile[index, :width])
    for first, second in network:
        low, high = tile[first], tile[second]
        for i in range(len(low)):
            a, b = low[i], high[i]
            low[i] = a if a < b else b
            high[i] = b if a < b else a


@inner_kernel
def _halfway(low: np.ndarray, high: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = (low[i] + high[i]) * np.float32(0.5)


@kernel
def median(rows: np.ndarray, members: np.ndarray, start: int, out: np.ndarray) -> None:
    size = len(members)
    network = _median_network(size, 0)[::-1]
    tile = np.zeros((size, _TILE), np.float32)
    for left in range(0, len(out), _TILE):
        done = out[left : left + _TILE]
        _sort_tile(rows, members, start + left, len(done), network, tile)
        _halfway(tile[(size - 1) // 2], tile[size // 2], done)


@kernel
def leave_one_out_medians(
    rows: np.ndarray, without_high: np.ndarray, of_all: np.ndarray, without_low: np.ndarray
) -> None:
    """The median of all rows, and what it becomes without one value from above or below it."""
    size = len(rows)
    members, network = np.arange(size), _median_network(size, 1)[::-1]
    tile = np.zeros((size, _TILE), np.float32)
    below, above = max(size - 2, 0) // 2, min((size + 1) // 2, size - 1)
    for left in range(0, len(of_all), _TILE):
        right = min(left + _TILE, len(of_all))
        _sort_tile(rows, members, left, right - left, network, tile)
        _halfway(tile[below], tile[(size - 1) // 2], without_high[left:right])
        _halfway(tile[(size - 1) // 2], tile[size // 2], of_all[left:right])
        _halfway(tile[size // 2], tile[above], without_low[left:right])


@kernel
def _power_sums(rows: np.ndarray, start: int, end: int, sums: np.ndarray) -> None:
    """Σ|x−y|^p for p = 0.5, 1 and 2, between all rows."""
    for i in range(len(rows)):
        x = rows[i, start:end]
        sums[0, i, i] = sums[1, i, i] = sums[2, i, i] = 0
        for j in range(i):
            y = rows[j, start:end]
            roots = plain = squares = np.float32(0)
            for column in range(len(x)):
                gap = abs(x[column] - y[column])
                roots += np.sqrt(gap)
                plain += gap
                squares += gap * gap
            sums[0, i, j] = sums[0, j, i] = roots
            sums[1, i, j] = sums[1, j, i] = plain
            sums[2, i, j] = sums[2, j, i] = squares


@kernel
def _take_roots(sums: np.ndarray) -> None:
    halves, squares = sums[0].reshape(-1), sums[2].reshape(-1)
    for i in range(len(halves)):
        halves[i] *= halves[i]
        squares[i] = np.sqrt(squares[i])


@kernel
def _medoid(distances: np.ndarray, members: np.ndarray) -> int:
    best, least = members[0], np.inf
    for member in members:
        total = 0.0
        for other in members:
            total += distances[member, other]
        if total * _TIE < least:
            best, least = member, total
    return int(best)


@kernel
def _picked_rows(pooling: int, bounds: np.ndarray, distances: np.ndarray) -> np.ndarray:
    everyone = np.arange(bounds[-1])
    if pooling == NOPOOLING:
        return everyone
    members = np.empty(len(bounds) - 1, np.int64)
    for context in range(len(members)):
        pieces = everyone[bounds[context] : bounds[context + 1]]
        if pooling == FIRST:
            members[context] = pieces[0]
        elif pooling == LAST:
            members[context] = pieces[-1]
        else:
            members[context] = _medoid(distances[pooling - POOL_MEDOID], pieces)
    return members


@kernel
def sweep(
    rows: np.ndarray,
    bounds: np.ndarray,
    layout: np.ndarray,
    poolings: np.ndarray,
    aggregations: np.ndarray,
    with_distances: bool,
    out: np.ndarray,
) -> None:
    """Fill out[pooling, aggregation] for poolings that pick rows.

    `layout` has a line per vectorization: its first column in `rows`, its first column in `out`,
    its size, and the range of earlier lines that it concatenates, which may be empty.
    """
    size = len(rows) if with_distances else 0
    joined = np.flatnonzero(layout[:, 4] > layout[:, 3])
    distances = np.empty((3, size, size), np.float32)
    totals = np.zeros((len(joined), 3 * size * size), np.float32)
    flat = distances.reshape(-1)
    for line in range(len(layout)):
        start, at, width, first, last = layout[line]
        if with_distances:
            if first == last:
                _power_sums(rows, start, start + width, distances)
            for slot, whole in enumerate(joined):
                total = totals[slot]
                if whole == line:
                    copy(total, flat)
                elif layout[whole, 3] <= line < layout[whole, 4]:
                    for i in range(len(flat)):
                        total[i] += flat[i]
            _take_roots(distances)
        for p, pooling in enumerate(poolings):
            members = _picked_rows(pooling, bounds, distances)
            planes_agree = first < last and not POOL_MEDOID <= pooling < FIRST
            for a, aggregation in enumerate(aggregations):
                cell = out[p, a, at : at + width]
                if aggregation >= MEDOID:
                    copy(rows[_medoid(distances[aggregation - MEDOID], members), start:], cell)
                elif aggregation == MEANNORM:
                    meannorm(rows, members, start, cell)
                elif planes_agree:  # means and medians of a concatenation are concatenations
                    copy(out[p, a, layout[first, 1] :], cell)
                elif aggregation == MEAN:
                    mean(rows, members, start, cell)
                else:
                    median(rows, members, start, cell)


@kernel
def pool(
    rows: np.ndarray, bounds: np.ndarray, layout: np.ndarray, pooling: int, out: np.ndarray
) -> None:
    """One row per context. meannorm scales each vectorization apart, so it uses their layout."""
    for context in range(len(out)):
        pieces = np.arange(bounds[context], bounds[context + 1])
        if pooling == POOL_MEAN:
            mean(rows, pieces, 0, out[context])
        elif pooling == POOL_MEDIAN:
            median(rows, pieces, 0, out[context])
        else:
            for line in range(len(layout)):
                start, at, width = layout[line, :3]
                meannorm(rows, pieces, start, out[context, at : at + width])
