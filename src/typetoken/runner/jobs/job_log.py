"""A job's log, which is all that reaches the run from a job on another machine.

Among its lines for people stand lines of JSON for the run, each with fields of `JobLog`.
"""

import faulthandler
import json
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from typetoken.core.progress import log
from typetoken.files import older_releases
from typetoken.files.atomic import atomic

ONLY_TO_LOG = "TYPETOKEN_ONLY_TO_LOG"  # if this is set, a job leaves the terminal to the run
BUG = "This is a fault in typetoken. Please report it with this log."
_HEADING = "# The log of a typetoken job"
_STATUS = "# status: "
_CRASH = "Fatal Python error"  # how Python begins its account of a crash
_TAIL_BYTES = 200_000


def is_log(path: Path) -> bool:
    """The proof that a job wrote this file."""
    text = path.read_bytes()
    return not text or text.startswith(_HEADING.encode()) or older_releases.is_log(text)


def tell(line: str, **status: Any) -> None:
    """Writes a line to the log alone, and the same in fields for the run."""
    log.debug(line, extra={"status": status})


def _label_warning(record: logging.LogRecord) -> bool:
    if record.levelno == logging.WARNING:
        warning = record.getMessage().removeprefix("warning: ")
        record.msg, record.status = f"warning: {warning}", {"warnings": [warning]}
    return True


class _WithStatus(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line, status = super().format(record), getattr(record, "status", None)
        return f"{line}\n{_STATUS}{json.dumps(status)}" if status else line


def start_log(path: Path) -> None:
    logging.raiseExceptions = False  # a full disk must not turn each line into a traceback
    with atomic(path, is_log) as draft:
        draft.write_text(f"{_HEADING}\n")
    file = logging.FileHandler(path, encoding="utf-8")
    file.setFormatter(_WithStatus("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.handlers, log.propagate = [file], False
    log.addFilter(_label_warning)
    log.setLevel(logging.DEBUG)
    assert file.stream
    faulthandler.enable(file.stream, all_threads=False)  # tells a crash from a kill
    if os.environ.get(ONLY_TO_LOG):
        for stream in (1, 2):  # on which libraries write
            os.dup2(file.stream.fileno(), stream)
        return
    # A copy of standard error, since a step may redirect the original.
    screen = logging.StreamHandler(os.fdopen(os.dup(2), "w", errors="replace"))
    screen.setLevel(logging.INFO)
    screen.setFormatter(logging.Formatter(f"{path.stem.replace('%', '%%')}: %(message)s"))
    log.addHandler(screen)


class JobLog(BaseModel):
    """What a job has told so far."""

    path: Path
    begun: bool = False
    done: bool = False
    stopped: bool = False  # by a signal
    ends_at: float = 0  # by its own estimate
    warnings: list[str] = []
    error: str | None = None  # a fault that the user can mend
    traceback: str | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        text = ""
        with suppress(OSError), path.open("rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
            text = file.read().decode(errors="replace")
        fields: dict[str, Any] = {"path": path, "begun": bool(text)}
        warnings = []
        for line in text.split(f"\n{_STATUS}")[1:]:
            with suppress(ValueError):  # the job is still writing it
                status = json.loads(line.partition("\n")[0])
                warnings += status.pop("warnings", [])
                fields |= status
        if _CRASH in text:
            crash = text[text.index(_CRASH) :].partition("\nExtension modules")[0]
            fields["traceback"] = crash.strip()
        return cls(**fields, warnings=warnings)

    @property
    def seconds_left(self) -> float | None:
        left = self.ends_at - time.time()
        return left if left > 0 else None

    def explain_failure(self, name: str, said_by_snakemake: str) -> str:
        if self.error:
            return self.error
        if self.traceback:
            return (
                f"{self.traceback}\n"
                f"This is a fault in typetoken or a library. Please report it with {self.path}."
            )
        if self.stopped:
            return (
                f"The job '{name}' was stopped from outside, as by a cluster's time limit. "
                "Run again to go on."
            )
        # Only a job that could not write to its log ends in this way by itself.
        if self.begun and not self.done and "exit status 1." not in said_by_snakemake:
            return (
                f"The job '{name}' was killed, most likely because memory ran out. Run again with "
                "fewer jobs at once (--cores 1) or, on a cluster, with more 'mem_mb'."
            )
        last = said_by_snakemake.strip() if "TYPETOKEN_CALL" not in said_by_snakemake else ""
        return f"The job '{name}' failed. Run again with --verbose to see why.\n{last}".strip()
