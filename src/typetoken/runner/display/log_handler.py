"""A logger plugin for Snakemake that follows a run's jobs and tells of them in plain words."""

import logging
import re
import threading
import time
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from typetoken.core.errors import STOPPED, InputError
from typetoken.core.progress import say
from typetoken.files.workspace import Workspace
from typetoken.plan.costs import Estimates, Job
from typetoken.plan.steps import PLANNING, REPORTING, STAGE_OF
from typetoken.runner.display.progress_bar import Display, Duration, Waiting, seconds_left
from typetoken.runner.jobs.job_log import JobLog
from typetoken.runner.session import Agenda, Key, Session, key_of

WARNINGS_SHOWN = 12

_UNINFORMATIVE = re.compile("At least one job did not complete|because a job execution failed")
_NO_RULE = re.compile(r"No rule to produce (.+?) \(if you use", re.DOTALL)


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
        if (job := self._planned.get(key)) and (stage := STAGE_OF[job.rule]):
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

    def say_faults(self, errors: list[str]) -> None:
        """Explains each failed job, given Snakemake's errors, or else those errors themselves."""
        lines = []
        for job, said in self._failed.values():
            said = said or next((error for error in errors if str(job.log) in error), "")
            lines.append(f"error: {JobLog.read(job.log).explain_failure(job.name, said)}")
        faults = list(dict.fromkeys(lines))
        for line in faults:
            if line not in self._said[-len(faults) :]:
                self._display.say(line)
        if not faults:
            plain = (f"error: {_in_plain_words(error)}" for error in dict.fromkeys(errors))
            self._display.say("\n".join(plain) or STOPPED)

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
        stages = {key: STAGE_OF[job.rule] for key, job in waiting.items()}
        doing = [stages[key] or "Planning" for key in running if key in waiting]
        if self._failed:
            doing = ["A job has failed; others go on"]
        if doing:
            self._display.update(
                "; ".join(dict.fromkeys(doing)),
                self._seconds_left(session, self._agenda, waiting, running),
                is_all=PLANNING not in stages.values(),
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
        jobs = []
        for key, job in waiting.items():
            state = Waiting(self._likely[key], is_last=STAGE_OF[job.rule] == REPORTING)
            if started := running.get(key):
                reported = JobLog.read(started.log).seconds_left
                state = state._replace(spent=time.monotonic() - started.at, reported=reported)
            jobs.append(state)
        finished = [(self._likely[k], took) for k, took in self._took.items() if k in self._likely]
        return seconds_left(jobs, finished, agenda.slots)


def _in_plain_words(error: str) -> str:
    if not (unknown := _NO_RULE.search(error)):
        return error.strip()
    return (
        f"'{unknown[1]}' is not an extra or a result of this study. A config is named with "
        "--configfile, and 'typetoken run --help' lists the usual options."
    )


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    writes_to_stream, writes_to_file, needs_rulegraph = True, False, False
    has_filter = has_formatter = False
    latest: ClassVar["LogHandler | None"] = None

    def __post_init__(self) -> None:
        LogHandler.latest = self
        self._display = Display()
        self.monitor = RunMonitor(self._display)
        self._errors: list[str] = []
        self._account: list[str] = []  # Snakemake's own, for a request that runs nothing
        self._ended = threading.Event()
        threading.Thread(target=self._keep_showing, daemon=True).start()

    def _keep_showing(self) -> None:
        while not self._ended.wait(1):
            assert self.lock
            with self.lock:
                self.monitor.show()

    def emit(self, record: logging.LogRecord) -> None:
        facts: dict[str, Any] = vars(record)
        event, text = facts.get("event"), record.getMessage()
        if not (Session.current and Session.current.running) and record.levelno < logging.ERROR:
            self._account += filter(lambda line: line not in ("", "None"), [self.format(record)])
        elif event == LogEvent.JOB_INFO and facts["log"]:
            rule, wildcards = facts["rule_name"], facts["wildcards"]
            name = " ".join([rule, *list(wildcards.values())[:1]])
            self.monitor.start(facts["jobid"], key_of(rule, wildcards), name, Path(facts["log"][0]))
        elif event == LogEvent.JOB_FINISHED:
            self.monitor.finish(facts["job_id"])
        elif event == LogEvent.JOB_ERROR:
            self.monitor.fail(facts["jobid"], facts["rule_msg"] or "")
        elif record.levelno >= logging.ERROR:
            if event != LogEvent.GROUP_ERROR and not _UNINFORMATIVE.search(text):
                self._errors.append(text)
        elif record.levelno == logging.WARNING:
            self.monitor.warn(" ".join(text.split()))
        elif text.startswith("Creating conda environment"):
            self.monitor.say_once("Building conda environments, which takes some minutes each")

    def close(self) -> None:
        self._ended.set()
        self._display.close()
        super().close()

    def conclude(self, succeeded: bool, interrupted: bool) -> None:
        if interrupted:
            self._display.say(STOPPED)
        elif not succeeded:
            self.monitor.say_faults(self._errors)
        elif not (Session.current and Session.current.running):
            say("\n".join(self._account))
