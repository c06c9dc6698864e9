"""A file of the user's survives at every path that any command writes, also if it is a link."""

import fcntl
import itertools
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import chdir, suppress
from pathlib import Path

import numpy as np
import pytest
import toy

from typetoken.cli.main import main
from typetoken.config.sources import Source
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.prepared import Prepared
from typetoken.embeddings.encoders.gpus import claim_gpu
from typetoken.embeddings.static.fast.loop import save_state
from typetoken.files import records, retired
from typetoken.files.digests import Digests
from typetoken.plan.steps import Step
from typetoken.runner import asked, settled
from typetoken.runner.jobs import job, job_log
from typetoken.runner.jobs.job import Call
from typetoken.runner.launch import lock
from typetoken.runner.session import Session
from typetoken.sources.fetch import fetch
from typetoken.sources.locate import Locator

TOPS = ("work", "results", "resources", "logs")
TEXTS = {
    "text": "Notes\nerror: mine\n",
    "json": '{"version": 1, "files": {"a.txt": "mine"}}',
    "list": '[{"text": "baba"}]',
}
KINDS = [*TEXTS, "link", "dangling link", "link to a folder"]


def plant(path, kind, outside):
    path.parent.mkdir(parents=True, exist_ok=True)
    (outside / "folder").mkdir(parents=True, exist_ok=True)
    (outside / "empty").touch()  # which would pass for a lock or a log
    if kind in TEXTS:
        path.write_text(TEXTS[kind])
    else:
        targets = {"link": "empty", "dangling link": "nothing", "link to a folder": "folder"}
        path.symlink_to(outside / targets[kind])


def survives(path, kind, outside):
    untouched = sorted(p.name for p in outside.rglob("*")) == ["empty", "folder"]
    untouched &= not (outside / "empty").read_bytes()
    if kind in TEXTS:
        return untouched and not path.is_symlink() and path.read_bytes() == TEXTS[kind].encode()
    return untouched and path.is_symlink()


def files_of(folder):
    paths = (path for top in TOPS for path in (folder.path / top).rglob("*"))
    return sorted(path.relative_to(folder.path) for path in paths if path.is_file())


def write_output(output: Path, below: str) -> None:
    (output / below).parent.mkdir(parents=True, exist_ok=True)
    (output / below).write_text("a result")


@pytest.fixture(autouse=True)
def step(monkeypatch):
    monkeypatch.setattr(job, "write_output", write_output, raising=False)


def run_job(output, below="."):
    """What Snakemake has done to an output's path, and then the job."""
    session = Session(None)
    session.running = True
    session.clear(output, temporary=False)
    writer = Step("runner.jobs.job:write_output", "small", 1)
    call = Call("step", writer, {"below": below}, {}, {"output": output})
    job.run(call, 1)


def save_digests():
    digests = Digests()
    digests(__file__)
    digests.save()


def note_settled():
    config = type("Config", (), {"plain": {}})
    settled.note_settled(type("Study", (), {"sha256": {}, "config": config}))


def retire_a_result():
    run_job("results/a.tsv")
    retired.retire("results/a.tsv")


# What writes the files that are no job's output, and some that a finished folder need not have.
WRITERS = [
    lock,
    save_digests,
    note_settled,
    retire_a_result,
    lambda: asked.remember([], []),
    lambda: Prepared.of([], TextSettings(), 1, False).note({}),
    lambda: claim_gpu(2, 0),
    lambda: Session(None).hand_over(),
    lambda: save_state(Path("work/saved/job"), {"rows": np.zeros(1)}),
    lambda: Locator().locate(Source(hf="some/data", files=["a.txt"]), "corpus"),
    lambda: main(["init", os.path.dirname(__file__), "--slurm", "--language=english"]),
]


@pytest.fixture
def attempt(tmp_path, monkeypatch):
    """Runs a writer in an empty folder with one planted file, and says whether that survived."""
    listed = [{"path": "a.txt", "size": 4, "sha256": None}]
    monkeypatch.setattr("typetoken.sources.fetch.list_files", lambda *_: listed)
    monkeypatch.setattr("typetoken.runner.jobs.job.library_versions", dict)  # which is slow
    monkeypatch.setenv(settled.WHOLE_RUN, "request")
    numbers = itertools.count()

    def attempt(write, path, kind):
        folder = tmp_path / str(next(numbers))
        plant(folder / "study" / path, kind, folder / "outside")
        with chdir(folder / "study"), suppress(InputError, OSError):
            write()
        return survives(folder / "study" / path, kind, folder / "outside")

    return attempt


def written_by(write):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write()
        return [path for path in Path().rglob("*") if path.is_file()]


def test_no_side_file_replaces_one(attempt):
    cases = [(write, path) for write in WRITERS for path in written_by(write)]
    assert len(cases) >= 15
    lost = [(str(p), kind) for write, p in cases for kind in KINDS if not attempt(write, p, kind)]
    assert lost == []


def test_nor_does_any_file_of_a_finished_study(extras, attempt):
    with chdir(extras.path):
        outputs = {record.output: record for record in records.all_records()}
    writers = {path: write for write in WRITERS for path in written_by(write)}
    for output, record in outputs.items():
        for name in [*record.files, ".snakemake_timestamp", "."]:
            writers[Path(output, name)] = lambda o=output, n=name: run_job(o, n)
        writers[records.locations(output)[0]] = lambda o=output: run_job(o)
    paths = files_of(extras)
    writers |= {p: lambda p=p: job_log.start_log(p) for p in paths if p.parts[0] == "logs"}
    adopted = [path for path in paths if path.suffix == ".whl"]  # the fixture has put it there
    assert [path for path in paths if path not in writers and path not in adopted] == []
    paths = sorted({*paths, *map(Path, outputs)} - set(adopted))
    kinds = {path: KINDS[number % 3 :: 3] for number, path in enumerate(paths)}  # a file and a link
    assert [(p, k) for p in paths for k in kinds[p] if not attempt(writers[p], p, k)] == []


def test_a_run_names_them_before_any_job(extras, tmp_path):
    ignored = shutil.ignore_patterns(*TOPS, ".snakemake")
    folder = toy.Folder(shutil.copytree(extras.path, tmp_path / "study", ignore=ignored))
    paths = [p for p in files_of(extras) if "records" not in str(p) and p.parts[0] != "resources"]
    planted = dict(zip([*paths, Path("work/settled.json")], itertools.cycle(KINDS)))
    for path, kind in planted.items():
        plant(folder.path / path, kind, tmp_path / "outside")
    for path in folder.path.glob("work/studies/*"):  # which is read, and so called damaged
        path.unlink()
        del planted[path.relative_to(folder.path)]
    for expected in ("work/lock", "work/digests.json", "work/corpus.json"):
        run = folder.typetoken("run", "--verbose", ok=False)
        assert all(survives(folder.path / p, k, tmp_path / "outside") for p, k in planted.items())
        named = re.findall(r"^  (\S+)$", run.output.partition("did not write")[2], re.MULTILINE)
        assert expected in named
        assert not run.jobs
        for name in named:
            (folder.path / name).unlink()
            del planted[Path(name)]
    assert {"work/asked.json", "work/settled.json", "work/counts.arrow"} <= set(named)
    assert any(name.startswith("logs/") for name in named)


def test_a_partial_download_replaces_none(tmp_path, monkeypatch):
    monkeypatch.setattr("typetoken.sources.fetch.download", lambda _, to, *a: to.write_text("new"))
    (tmp_path / "partial").write_text("mine")
    fetch(tmp_path / "file", Source(url="http://127.0.0.1/file"))
    assert [(tmp_path / name).read_text() for name in ("partial", "file")] == ["mine", "new"]


@pytest.mark.parametrize(
    ("text", "is_ours"),
    [
        ("2026-01-02 03:04:05 9 words\n2026-01-02 03:04:06 done in 0.1 s with 90 MB\n", True),
        ("# The log of a typetoken job\nerror: no text\n", True),
        ("error: I must read this again\n", False),
        ("It said:\n2026-01-02 03:04:06 done in 0.1 s with 90 MB\n", False),
    ],
)
def test_logs_of_older_releases_are_told_from_a_users(tmp_path, text, is_ours):
    (tmp_path / "log").write_text(text)
    assert job_log.is_log(tmp_path / "log") == is_ours


def test_snakemakes_own_report_replaces_none(quick):
    quick.write("report.html", "mine")
    assert "report.html" in quick.typetoken("run", "fetch", "--report", ok=False).output
    assert quick.read("report.html") == "mine"


def test_nothing_is_deleted_beside_a_run(quick):
    with chdir(quick.path):
        run_job("work/counts.arrow")
    with open(quick.path / "work/lock", "w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        run = quick.typetoken("run", "work/counts.arrow", "--delete-all-output", ok=False)
    assert "Another run is at work" in run.output
    assert (quick.path / "work/counts.arrow").exists()


def test_a_result_stays_while_a_link_to_it_is_imported(quick):
    quick.write("made.txt", "2 2\nbaba 1 0\ndede 0 1\n")
    with chdir(quick.path):
        run_job("results/vectors/m.bin")
        Path("results/vectors/m.bin").write_text(quick.read("made.txt"))
        records.register(Path("results/vectors/m.bin"))
        Path("old.txt").symlink_to("results/vectors/m.bin")
    quick.configure(static=[{"name": "old", "path": "old.txt"}])
    quick.typetoken("run", "results/vectors/old.bin")
    assert quick.read("old.txt") == quick.read("made.txt")


def test_a_link_in_place_of_a_result_is_not_retired(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_job("results/tables", "a.tsv")
    Path("results/tables").rename("kept")
    Path("results/tables").symlink_to("../kept")
    retired.retire("results/tables")
    assert Path("kept/a.tsv").exists()


def test_results_are_retired_to_another_file_system_and_back(tmp_path, monkeypatch):
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("needs a second file system")
    monkeypatch.chdir(tmp_path)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        Path("work").symlink_to(scratch)
        run_job("results/tables", "in/a.tsv")
        retired.retire("results/tables")
        assert not Path("results/tables").exists()
        assert Path(scratch, "retired/tables/in/a.tsv").read_text() == "a result"
        retired.restore(retired.all_retired()[0])
        assert Path("results/tables/in/a.tsv").read_text() == "a result"


def test_git_ignores_all_that_a_run_leaves_in_a_clone(extras, tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    shutil.copy(toy.CHECKOUT / ".gitignore", tmp_path)
    left = [*map(str, files_of(extras)), ".snakemake/log/a", ".venv/a"]
    done = subprocess.run(
        ["git", "check-ignore", "--stdin"], cwd=tmp_path, text=True, capture_output=True,
        input="\n".join([*left, "resources/catalogue.yaml"]),
    )  # fmt: skip
    assert done.stdout.splitlines() == left
