"""Follows a run's jobs as they start and end, and keeps the display up to date."""

import time
from pathlib import Path
from typing import NamedTuple

from typetoken.core.errors import InputError
from typetoken.files.workspace import Workspace
from typetoken.plan.estimates import Estimates, Job
from typetoken.plan.steps import STEPS, Stage
from typetoken.runner.agenda import Agenda, Key
from typetoken.runner.display import Display
from typetoken.runner.forecast import Duration, Waiting, seconds_left
from typetoken.runner.job_log import JobLog
from typetoken.runner.session import Session

WARNINGS_SHOWN = 12


class Started(NamedTuple):
    key: Key
    name: str
    log: Path
    at: float


class RunMonitor:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._running: dict[int, Started] = {}
        self._failed: dict[Key, tuple[Started, str]] = {}
        self._took: dict[Key, float] = {}
        self._planned: dict[Key, Job] = {}
        self._agenda: Agenda | None = None
        self._likely: dict[Key, Duration] = {}
        self._said: list[str] = []
        self._warnings: set[str] = set()

    def say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.append(line)
            self._display.say(line)

    def warn(self, message: str) -> None:
        self._warnings.add(message)
        if len(self._warnings) <= WARNINGS_SHOWN:
            self.say_once(f"  warning: {message}")
        else:
            self.say_once(f"  Further warnings are in {Workspace.LOGS}/.")

    def start(self, number: int, key: Key, name: str, log: Path) -> None:
        self._running[number] = Started(key, name, log, time.monotonic())
        self._failed.pop(key, None)  # a further attempt
        self._read_agenda()
        if (job := self._planned.get(key)) and (stage := STEPS[job.rule].stage):
            self.say_once(stage)

    def finish(self, number: int) -> None:
        if job := self._running.pop(number, None):
            self._took[job.key] = time.monotonic() - job.at
            for warning in JobLog.read(job.log).warnings:
                self.warn(f"{job.name}: {warning}")

    def fail(self, number: int, said_by_snakemake: str) -> None:
        if job := self._running.pop(number, None):
            self._failed[job.key] = job, said_by_snakemake
            if message := JobLog.read(job.log).error:  # at once: other jobs may go on for hours
                self.say_once(f"error: {message}")

    def say_faults(self, errors: list[str]) -> bool:
        """Explains each failed job, given Snakemake's errors. Returns whether any failed."""
        lines = []
        for job, said in self._failed.values():
            said = said or next((error for error in errors if str(job.log) in error), "")
            lines.append(f"error: {JobLog.read(job.log).explain_failure(job.name, said)}")
        faults = list(dict.fromkeys(lines))
        for line in faults:
            if line not in self._said[-len(faults) :]:
                self._display.say(line)
        return bool(faults)

    def _read_agenda(self) -> None:
        agenda = Session.current and Session.current.agenda
        if agenda and agenda is not self._agenda:
            self._agenda, self._likely = agenda, {}  # more is known now
            self._planned |= agenda.jobs

    def show(self) -> None:
        self._read_agenda()
        if not (session := Session.current) or not self._agenda:
            return
        waiting = {key: job for key, job in self._agenda.jobs.items() if key not in self._took}
        running = {job.key: job for job in self._running.values()}
        stages = {key: STEPS[job.rule].stage for key, job in waiting.items()}
        doing = [stages[key] or "Planning" for key in running if key in waiting]
        if self._failed:
            doing = ["A job has failed; others go on"]
        if doing:
            self._display.update(
                "; ".join(dict.fromkeys(doing)),
                self._seconds_left(session, self._agenda, waiting, running),
                is_all=Stage.PLANNING not in stages.values(),
            )

    def _seconds_left(
        self, session: Session, agenda: Agenda, waiting: dict[Key, Job], running: dict[Key, Started]
    ) -> float | None:
        if any(job.rule == "count_words" for job in waiting.values()):
            return None
        try:
            estimates = Estimates(session.study, session.devices, counted=True)
            for key in self._planned.keys() - self._likely.keys():
                cost = estimates.cost(job := self._planned[key])
                threads = job.threads if cost.threaded else 1
                self._likely[key] = Duration(cost.seconds(threads), threads)
        except (OSError, InputError):  # a target that needs no corpus
            return None

        def state(key: Key) -> Waiting:
            known = Waiting(
                self._likely[key], is_last=STEPS[waiting[key].rule].stage == Stage.REPORT
            )
            if not (job := running.get(key)):
                return known
            spent = time.monotonic() - job.at
            return known._replace(spent=spent, reported=JobLog.read(job.log).seconds_left)

        finished = [(self._likely[k], took) for k, took in self._took.items() if k in self._likely]
        return seconds_left(map(state, waiting), finished, agenda.slots)
