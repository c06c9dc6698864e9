"""Pruning goes by what the studies use once it has the lock."""

from pathlib import Path

from typetoken.cli import study
from typetoken.cli.main import main
from typetoken.files import records
from typetoken.files.workspace import Workspace
from typetoken.runner.prune import note_usage


def test_a_run_that_ends_just_before_the_lock_keeps_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    used, unused = Path("work/static/used.bin"), Path("work/static/unused.bin")
    note = Path(Workspace.USAGE.format(study="0" * 12))
    for folder in (used.parent, note.parent):
        folder.mkdir(parents=True)
    for file in (used, unused):
        file.write_text("vectors")
        records.register(file)
    note_usage({}, [], note, [], [])
    monkeypatch.setattr(study, "lock", lambda: note_usage({}, [used], note, [], []))
    assert main(["prune"]) == 0
    assert used.exists()
    assert not unused.exists()


def test_a_folder_without_a_study_gets_no_lock(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("work").mkdir()
    assert main(["prune"]) == 1
    assert "No study has finished" in capfd.readouterr().err
    assert not Path(Workspace.LOCK).exists()
