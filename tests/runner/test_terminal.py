"""What a run says, in a terminal and without one."""

import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
import toy

from typetoken.runner.display.progress_bar import Display, Duration, Waiting, seconds_left
from typetoken.runner.jobs.job_log import JobLog

RUN = [sys.executable, "-m", "typetoken", "run"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(toy.CHECKOUT / "src")}


def test_a_run_names_its_stages_and_ends_with_the_report(finished):
    (finished.path / "results/report.html").unlink()
    lines = finished.typetoken("run").output.splitlines()
    answer = finished.path / "results/answer.txt"
    said = ["", *answer.read_text().splitlines()] if answer.exists() else []
    ending = [*said, "", f"The report: {finished.path / 'results/report.html'}"]
    assert lines == ["Writing the report", *ending]
    first, *rest = finished.typetoken("run").output.splitlines()
    assert (first.startswith("Nothing to be done"), rest) == (True, ending)


def test_in_a_terminal_a_fault_is_its_message_below_a_bar_that_is_gone(quick):
    quick.write("bad.jsonl", '{"text": "baba"}\n{"text": \n')
    quick.configure(corpus=[{"path": "bad.jsonl"}])
    ours, theirs = pty.openpty()
    command, environment = [*RUN, "work/counts.arrow"], ENVIRONMENT | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=quick.path, env=environment, stderr=theirs) as run:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # which is how a terminal ends
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert run.returncode == 1
    assert "━" in shown.decode()
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l")  # the cursor is back
    lines = [line.rpartition("\x1b[2K")[2] for line in shown.decode().split("\r\n")]
    stage, fault = (line for line in lines if line[:1].isalpha())
    assert stage == "Reading the corpus"
    assert fault.startswith("error: bad.jsonl, line 2")


@pytest.mark.parametrize("everything", [True, False])
def test_an_interrupt_and_a_kill_are_named(quick, everything):
    quick.configure(corpus=[{"path": "texts/a.txt"}])
    with subprocess.Popen(
        [*RUN, "work/counts.arrow"], cwd=quick.path, env=ENVIRONMENT, stderr=subprocess.PIPE,
        text=True, process_group=0, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:  # fmt: skip
        while not any(log.stat().st_size for log in quick.path.glob("logs/tokenise/*.log")):
            assert run.poll() is None
            time.sleep(0.01)
        if everything:
            os.killpg(run.pid, signal.SIGINT)
        else:
            psutil.Process(run.pid).children(recursive=True)[-1].kill()
        lines = [line for line in run.stderr.read().splitlines() if "Killed" not in line]
    stage, last = lines
    assert stage == "Reading the corpus"
    if everything:
        assert (run.returncode, last) == (130, "Stopped; run again to go on.")
    else:
        assert re.match("error: The job 'tokenise a.* was killed, most likely because memory", last)


def test_a_slip_in_the_options_gets_one_line(quick):
    (line,) = quick.typetoken("run", "--corez", "2", ok=False).output.splitlines()
    assert "--corez" in line
    (line,) = quick.typetoken("run", "mine.yaml", ok=False).output.splitlines()
    assert "'mine.yaml' is not an extra or a result" in line
    assert "--cores N" in quick.typetoken("run", "--help").output


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (
            "tell(BUG, traceback=\"KeyError: 'x'\")",
            "KeyError: 'x'\nThis is a fault in typetoken",
        ),
        ("import ctypes; ctypes.string_at(0)", "Fatal Python error: Segmentation fault"),
        ("tell('stopped', stopped=True)", "stopped from outside"),
        ("print('a library speaks')", "memory ran out"),
    ],
)
def test_a_log_tells_how_its_job_ended(tmp_path, ending, expected):
    code = (
        "from typetoken.runner.jobs.job_log import *; start_log(Path('log')); "
        f"log.warning('one'); log.warning('warning: two'); {ending}"
    )
    environment = ENVIRONMENT | {"TYPETOKEN_ONLY_TO_LOG": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.stdout + done.stderr == b""
    log = JobLog.read(tmp_path / "log")
    assert log.warnings == ["one", "two"]
    assert expected in log.explain_failure("job", "")


def test_the_run_reads_the_time_that_a_job_gives(tmp_path):
    code = (
        "from typetoken.runner.jobs.job_log import *; from typetoken.core import progress; "
        "start_log(Path('log')); time.monotonic = iter([0, 100]).__next__; "
        "progress.Progress('words', 400).advance(100); log.info('one more, about 9 h left')"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=ENVIRONMENT, check=True)
    assert 200 < JobLog.read(tmp_path / "log").seconds_left <= 300


@pytest.mark.parametrize(
    ("jobs", "finished", "expected"),
    [
        ([Waiting(Duration(100))] * 4, [], 200),
        ([Waiting(Duration(100, threads=2))] * 4, [], 400),
        ([Waiting(Duration(900), spent=300), Waiting(Duration(10))], [], 600),
        ([Waiting(Duration(100)), Waiting(Duration(20), is_last=True)], [], 120),
        ([Waiting(Duration(100))], [(Duration(1e6), 2e6)], 200),  # on a machine half as fast
        ([Waiting(Duration(10), spent=50, reported=700)], [], 700),
        ([Waiting(Duration(10), spent=500)], [], 50),
    ],
)
def test_the_time_left_on_two_cores(jobs, finished, expected):
    assert seconds_left(jobs, finished, 2) == pytest.approx(expected, rel=1e-3)


def test_without_a_terminal_a_long_run_gives_the_time_only_a_few_times(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr("typetoken.runner.display.progress_bar.time.monotonic", lambda: now)
    display = Display()
    for now in range(0, 36_000, 10):
        display.update("Training", 36_000 - now, is_all=True)
    lines = capsys.readouterr().err.splitlines()
    assert (len(lines), lines[1]) == (5, "  2.0 h so far, about 8.0 h left")
