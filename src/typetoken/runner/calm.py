"""A logger plugin for Snakemake that tells a run in plain words."""

import logging
import re
import threading
from pathlib import Path
from typing import Any, ClassVar

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from typetoken.core.errors import STOPPED
from typetoken.core.printable import say
from typetoken.runner.agenda import key_of
from typetoken.runner.display import Display
from typetoken.runner.follower import RunMonitor
from typetoken.runner.session import Session

_UNINFORMATIVE = ("At least one job did not complete", "Exiting because a job execution failed")
_NO_RULE = re.compile(r"No rule to produce (.+?) \(if you use", re.DOTALL)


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
        self._display.open()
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
            if event != LogEvent.GROUP_ERROR and not any(
                filler in text for filler in _UNINFORMATIVE
            ):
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
            if not self.monitor.say_faults(self._errors):
                faults = [
                    f"error: {_in_plain_words(error)}" for error in dict.fromkeys(self._errors)
                ]
                self._display.say("\n".join(faults) or STOPPED)
        elif not (Session.current and Session.current.running):
            say("\n".join(self._account))
