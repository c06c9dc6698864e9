"""How slow one core of this machine is beside the one that the rates were measured on."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

SECONDS = 0.25  # for each measure


class Slowness(NamedTuple):
    loops: float = 1  # over scattered rows, like training and most other steps
    products: float = 1  # of large matrices, like an encoder


REFERENCE_SECONDS = Slowness(loops=0.0105, products=0.0100)


def _seconds_each(work: Callable[[], object]) -> float:
    """In processor time, so that other users of a login node count for little."""
    work()
    started, rounds = time.process_time(), 0
    while (spent := time.process_time() - started) < SECONDS:
        work()
        rounds += 1
    return spent / rounds


def _measure() -> Slowness:
    random = np.random.default_rng(0)
    table = random.random((20_000, 300), np.float32)
    rows = random.integers(len(table), size=(1000, 12))
    left, right = random.random((512, 768), np.float32), random.random((768, 1536), np.float32)
    return Slowness(
        _seconds_each(lambda: [table[drawn].sum(axis=0) @ table[drawn[0]] for drawn in rows]),
        _seconds_each(lambda: left @ right),
    )


def slowness() -> Slowness:
    """In a process of its own, since NumPy fixes its number of threads when it is imported."""
    from typetoken.core.process import on_one_thread  # that process may not find the package

    printed = subprocess.check_output([sys.executable, "-P", __file__], env=on_one_thread())
    return Slowness(*np.array(printed.split(), float) / REFERENCE_SECONDS)


if __name__ == "__main__":
    print(*_measure())
