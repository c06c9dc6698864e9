"""The time that a run has left, from its jobs' likely durations and their pace so far."""

from collections.abc import Iterable
from typing import NamedTuple

TRUSTED_SECONDS = 60  # the estimates weigh as much as this much of measured work
OVERRUN = 0.1  # what a job that is overdue is taken to have left, of its time so far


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
