"""Jobs that are forked from a worker end as those of a shell do."""

import json
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import toy

from typetoken.runner.jobs.job_log import JobLog
from typetoken.runner.jobs.workers import Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its jobs")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TYPETOKEN_CALL", str(toy.ROOT / "workflow/scripts/call.py"))
    monkeypatch.setenv("TYPETOKEN_PACKAGE", str(toy.ROOT / "src/typetoken/__init__.py"))
    workers = Workers()

    def index(vectors):
        files = {"input": {"vectors": vectors}, "output": {"offsets": f"work/{vectors}.arrow"}}
        call = json.dumps(["index_vectors", {}, files])
        return workers.run(call, f"logs/{vectors}.log", str(tmp_path))

    Path("good").write_bytes(b"1 1\nword \0\0\x80?\n")
    return index


def workers_here():
    """This process's children that work in this folder."""
    children = (path.read_text() for path in Path("/proc/self/task").glob("*/children"))
    ids = " ".join(children).split()
    return [pid for pid in ids if Path(f"/proc/{pid}/cwd").resolve() == Path.cwd()]


def test_a_failed_job_has_its_status_and_its_log_and_the_worker_goes_on(run):
    Path("bad").write_text("no vectors")
    assert (run("bad"), run("good")) == (1, 0)
    assert "bad" in JobLog.read(Path("logs/bad.log")).error
    assert Path("work/good.arrow").exists() and len(workers_here()) == 1


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 143)])
def test_a_job_can_be_ended_alone(run, stop, status):
    os.mkfifo("waits")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(run, "waits")
        while not (waiting.done() or JobLog.read(Path("logs/waits.log")).begun):
            time.sleep(0.05)
        (worker,) = workers_here()
        os.kill(int(Path(f"/proc/{worker}/task/{worker}/children").read_text()), stop)
        assert (waiting.result(), run("good")) == (status, 0)
