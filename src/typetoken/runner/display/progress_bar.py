"""The time that a run has left, and the bar or the plain lines that show it."""

import sys
import time
from collections.abc import Iterable
from typing import NamedTuple

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column

from typetoken.core.progress import duration, harmless

TRUSTED_SECONDS = 60  # the estimates weigh as much as this much of measured work
OVERRUN = 0.1  # what a job that is overdue is taken to have left, of its time so far

SECONDS_BETWEEN_LINES = 60  # at least; without a bar, each fifth of the run gets a line


class Duration(NamedTuple):
    seconds: float
    threads: int = 1


class Waiting(NamedTuple):
    likely: Duration
    is_last: bool = False  # it starts only when the others have ended
    spent: float = 0
    reported: float | None = None  # the seconds that it says it has left


def seconds_left(
    jobs: Iterable[Waiting], finished: Iterable[tuple[Duration, float]], cores: int
) -> float:
    """`finished` has each such job's likely duration, and the seconds that it took."""
    jobs = list(jobs)
    known = [*finished, *((j.likely, j.spent + j.reported) for j in jobs if j.reported is not None)]
    slowness = (TRUSTED_SECONDS + sum(took for _, took in known)) / (
        TRUSTED_SECONDS + sum(likely.seconds for likely, _ in known)
    )

    def left(job: Waiting) -> float:
        if job.reported is not None:
            return job.reported
        return max(slowness * job.likely.seconds - job.spent, OVERRUN * job.spent)

    side_by_side = [job for job in jobs if not job.is_last]
    work = sum(left(job) * job.likely.threads for job in side_by_side)
    return max([work / cores, *map(left, side_by_side)]) + sum(left(j) for j in jobs if j.is_last)


def time_left(seconds: float | None, is_all: bool) -> str:
    if seconds is None:
        return ""
    if seconds < 60:
        return "under a minute left" if is_all else ""
    rounded = "1 min" if seconds < 90 else duration(seconds)
    return f"{'about' if is_all else 'at least'} {rounded} left"


class Display:
    def __init__(self) -> None:
        self._console = Console(file=sys.stderr, soft_wrap=True, highlight=False, markup=False)
        self._bar = Progress(
            SpinnerColumn(),
            TextColumn(
                "{task.description}", markup=False, table_column=Column(ratio=3, no_wrap=True)
            ),
            BarColumn(None, table_column=Column(ratio=2)),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}", table_column=Column(width=20, no_wrap=True)),
            console=self._console,
            expand=True,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("Planning the study", total=None, left="")
        self._has_bar = self._console.is_interactive and sys.stderr.isatty()
        self._started = self._timed = time.monotonic()
        self._next_share = 0.0
        if self._has_bar:
            self._bar.start()

    def close(self) -> None:
        if self._has_bar:
            self._bar.stop()

    def say(self, text: str) -> None:
        self._console.out("\n".join(map(harmless, text.splitlines())))

    def update(self, doing: str, seconds: float | None, is_all: bool) -> None:
        """`seconds` are those left, and `is_all` whether no further jobs can turn up."""
        now, left = time.monotonic(), time_left(seconds, is_all)
        spent = now - self._started
        whole = spent + seconds if seconds is not None and is_all else None
        self._bar.update(self._task, description=doing, completed=spent, total=whole, left=left)
        if self._has_bar or not whole or not seconds or seconds < SECONDS_BETWEEN_LINES:
            return
        is_due = not self._next_share or now - self._timed >= SECONDS_BETWEEN_LINES
        if is_due and spent / whole >= self._next_share:
            self._timed, self._next_share = now, spent / whole + 0.2
            self.say(f"  {duration(spent)} so far, {left}")
