"""Where a job saves its state, so that the same job can go on after it was stopped."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from typetoken.core.hashing import fingerprint
from typetoken.files import records
from typetoken.files.atomic import atomic, remove_drafts
from typetoken.files.workspace import Workspace

STATE = "state.bin"  # of a training that is under way
FINISHED = "finished"  # a folder with what one of a job's several trainings has written


def folder_of(recipe: str, outputs: Iterable[str]) -> Path:
    """Named by the recipe, so that other inputs or settings never find it."""
    return Path(Workspace.SAVED.format(job=fingerprint(recipe, *outputs)))


def keep_finished(output: Path, folder: Path) -> None:
    with atomic(folder / FINISHED) as draft:
        shutil.copytree(output, draft)
        files = records.describe_files(draft, hashed=False)
        records.write(records.Record(output=str(folder / FINISHED), files=files))


def restore_finished(folder: Path, output: Path) -> bool:
    """Copies to `output` what an earlier attempt has kept, if all of it is still there."""
    remove_drafts(folder / FINISHED)
    if not (record := records.read(folder / FINISHED)):
        return False
    if not record.is_whole:
        records.delete_files(record)
        return False
    output.mkdir()
    for name, path in record.intact.items():
        shutil.copyfile(path, output / name)
    return True


def discard_states(folder: Path) -> None:
    for path in [*folder.rglob(STATE), *folder.rglob(FINISHED)]:
        if record := records.read(path):
            records.delete_files(record)
            records.forget(path)
    records.remove_empty(folder)
