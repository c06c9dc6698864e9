"""Compiled mean, median and meannorm of some rows of a matrix, over some of its columns.

Each function reads `len(out)` columns from `start` on. The loops run along rows, where the
compiler can use vector instructions.
"""

import numpy as np

from typetoken.core.kernels import inner_kernel, kernel

_TILE = 128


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
