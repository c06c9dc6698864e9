"""Times two contenders in turn, each in a process of its own, so that its memory is its own."""

import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

from typetoken.core.process import collect_garbage_seldom, peak_megabytes

# A contender does its set-up and returns the work to be timed.
Contender = Callable[..., Callable[[], Any]]
Clock = Callable[[], float]


@dataclass
class Timing:
    seconds: list[float]
    result: Any = None
    peak_mb: float = 0

    @property
    def typical(self) -> float:
        return statistics.median(self.seconds)


@cache
def _prepared(contender: Contender, arguments: tuple[Any, ...]) -> Callable[[], Any]:
    return contender(*arguments)


def _once(
    contender: Contender, arguments: tuple[Any, ...], clock: Clock
) -> tuple[float, Any, float]:
    collect_garbage_seldom()  # as in a job, and for the baseline too
    work = _prepared(contender, arguments)
    started = clock()
    result = work()
    return clock() - started, result, peak_megabytes()


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with _process() as process:
        return process.submit(function, *arguments).result()


def race(
    *entries: Sequence[Any], rounds: int = 3, clock: Clock = time.perf_counter
) -> list[Timing]:
    """Each entry is a contender and its arguments. Taking turns spreads the machine's noise."""
    processes, timings = [_process() for _ in entries], [Timing([]) for _ in entries]
    for _ in range(rounds):
        for process, timing, (contender, *arguments) in zip(
            processes, timings, entries, strict=True
        ):
            done = process.submit(_once, contender, tuple(arguments), clock).result()
            timing.seconds.append(done[0])
            timing.result, timing.peak_mb = done[1:]
    for process in processes:
        process.shutdown()
    return timings


def require(condition: object, what: str) -> None:
    if not condition:
        sys.exit(f"The results differ from the baseline's: {what}")


HEADER = (
    "| stage | baseline | typetoken | speed-up (least to most) | peak MB: baseline, typetoken |\n"
    "|---|---|---|---|---|"
)


def row(stage: str, baseline: Timing, ours: Timing) -> str:
    rounds = zip(baseline.seconds * len(ours.seconds), ours.seconds, strict=False)
    ratios = [theirs / mine for theirs, mine in rounds]
    digits = 0 if min(ratios) > 50 else 2
    middle, least, most = (f"{f(ratios):.{digits}f}" for f in (statistics.median, min, max))
    return (
        f"| {stage} | {baseline.typical:.3g} s | {ours.typical:.3g} s "
        f"| {middle}× ({least} to {most}) | {baseline.peak_mb:,.0f}, {ours.peak_mb:,.0f} |"
    )
