"""No error or warning hands a terminal the control characters in a user's text."""

import subprocess
import sys

import pytest

from typetoken.cli.main import main
from typetoken.core.progress import log

ESCAPE = "\x1b]0;title\x07"


def test_in_a_commands_error(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["init", f"no{ESCAPE}texts"]) == 1
    with pytest.raises(SystemExit):
        main(["prune", ESCAPE])
    said = capsys.readouterr().err
    assert said.count("title") == 2
    assert "\x1b" not in said


def test_in_a_warning_outside_a_job(caplog, monkeypatch):
    monkeypatch.setattr(log, "propagate", True)
    log.warning("'%s' is left out", ESCAPE)
    assert caplog.messages == ["' ]0;title ' is left out"]


def test_in_a_jobs_own_output(tmp_path):
    code = (
        "from pathlib import Path; from typetoken.runner.jobs.job_log import log, start_log; "
        f"start_log(Path('log')); log.warning({ESCAPE!r})"
    )
    said = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).stderr
    assert said == b"log: warning:  ]0;title \n"


def test_in_a_fault_of_the_config(quick):
    quick.configure(corpus=[{"path": f"no{ESCAPE}texts"}])
    said = quick.run(ok=False).output
    assert "title" in said
    assert "\x1b" not in said


def test_in_snakemakes_account_of_a_failed_job(quick):
    quick.write(f"bad{ESCAPE}.jsonl", '{"text": \n')
    quick.configure(corpus=[{"path": "*.jsonl"}])
    said = quick.run("work/counts.arrow", ok=False).output
    assert "\nerror: bad ]0;title .jsonl, line 1" in said
    assert "\x1b" not in said
