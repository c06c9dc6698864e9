"""Starts a local run's jobs by forking, since importing the libraries takes longer than most jobs.

A worker imports each step that it is given, and runs it in a child. So a job still has a process
of its own, which gives its memory back and can be killed alone.
"""

import atexit
import importlib
import json
import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress

from typetoken.core.process import collect_garbage_seldom, on_one_thread, stops_handled_by
from typetoken.plan.steps import STEPS
from typetoken.runner.jobs.job import Call, execute


def can_fork(rule: str, threads: int) -> bool:
    """Libraries fix their threads on import, torch would burden later jobs, and macOS crashes."""
    return threads == 1 and not STEPS[rule].needs_torch and sys.platform == "linux"


class Workers:
    """As many as there are jobs at once."""

    def __init__(self) -> None:
        self._idle: defaultdict[str, list[subprocess.Popen[str]]] = defaultdict(list)

    def run(self, call: str, log: str, temporary: str) -> int:
        """`call` is what the job would read from its standard input. Returns its exit status."""
        try:
            worker = self._idle[temporary].pop()
        except IndexError:
            worker = _start(temporary)
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            print(json.dumps([call, log]), file=worker.stdin, flush=True)
        if reply := worker.stdout.readline():
            self._idle[temporary].append(worker)
        return int(reply or worker.wait() or 1)


def _start(temporary: str) -> subprocess.Popen[str]:
    worker = subprocess.Popen(
        [sys.executable, os.environ["TYPETOKEN_CALL"]],
        env=on_one_thread() | {"TMPDIR": temporary},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(worker.communicate)
    return worker


def serve() -> int:
    """A worker's life, or in its child that job's. Returns the exit status."""
    collect_garbage_seldom()
    replies = os.dup(1)
    os.dup2(2, 1)
    for line in sys.stdin:
        given, log = json.loads(line)
        call = Call.of(*json.loads(given))
        with suppress(Exception):  # the job will meet it again, and has a log
            importlib.import_module(f"typetoken.{call.step.function.partition(':')[0]}")
        with stops_handled_by(signal.SIG_IGN):  # outlast the job
            if not (child := os.fork()):
                os.close(replies)
                return execute(call, 1, log)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(BrokenPipeError):  # the run was killed
            os.write(replies, f"{status}\n".encode())
    return 0
