"""Knows without Snakemake, whose start takes seconds, that a run would have nothing to do.

A run of the whole study notes the state that it leaves. If any file has been touched since,
Snakemake and the records decide as ever.
"""

import os
import re
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typetoken.config.load import read_config, validate
from typetoken.core.errors import InputError
from typetoken.core.hashing import fingerprint
from typetoken.files.digests import stamp
from typetoken.files.versioned_json import Note
from typetoken.files.workspace import Workspace
from typetoken.runner.launch import PACKAGE, ROOT

if TYPE_CHECKING:
    from typetoken.plan.study import Study

WHOLE_RUN = "TYPETOKEN_WHOLE_RUN"  # hands the request to the workflow


class SettledNote(Note):
    request: str
    state: str
    given: dict[str, str]  # the hash of each of the user's files
    config: dict[str, Any]


def _fingerprint_of_stamps(paths: Iterable[str | Path]) -> str:
    """A hash of the sizes and dates of these files, and of all that lies in these folders."""
    entries = set(map(str, paths))
    entered: set[str] = set()  # links may lead in a circle
    for top in sorted(entries):
        for folder, subfolders, names in os.walk(top, followlinks=True):
            if "__pycache__" in folder or (real := os.path.realpath(folder)) in entered:
                subfolders.clear()
                continue
            entered.add(real)
            subfolders.sort()
            entries.update([folder], (os.path.join(folder, name) for name in names))
    entries.discard(Workspace.SETTLED)
    return fingerprint(
        [(p, stamp(p) if os.path.isfile(p) else os.path.isdir(p)) for p in sorted(entries)]
    )


def _folder_state(given: Iterable[str]) -> str:
    return _fingerprint_of_stamps([Workspace.RESULTS, Workspace.WORK, Workspace.RESOURCES, *given])


def request_of(folder: Path, configs: list[Path], options: list[str]) -> str:
    """A name for the configs and the code. It is empty if anything else may steer the run."""
    steered = (
        not re.fullmatch(r"((--cores|-c)[ =]?(\d+|all))?", " ".join(options))
        or any(name.startswith("SNAKEMAKE_") for name in os.environ)
        or any((top / "profiles").exists() for top in (folder, Path()) if top.resolve() != ROOT)
        or any("__use_yte__" in read_config(path) for path in configs)
    )
    code = [ROOT / name for name in ("Snakefile", "config.yaml", "workflow", "profiles")]
    files = [PACKAGE, ROOT / "resources/catalogue.yaml", *code, *map(Path.absolute, configs)]
    return "" if steered else fingerprint(list(map(str, files)), _fingerprint_of_stamps(files))


def note_settled(study: "Study") -> None:
    if request := os.environ.get(WHOLE_RUN):
        note = SettledNote(
            request=request,
            state=_folder_state(study.sha256),
            given=study.sha256,
            config=study.config.plain,
        )
        note.write(Path(Workspace.SETTLED))


def is_settled(folder: Path, request: str) -> bool:
    try:
        with chdir(folder):
            note = SettledNote.read(Path(Workspace.SETTLED))
            if not note or (note.request, note.state) != (request, _folder_state(note.given)):
                return False
            from typetoken.plan.study import Study

            # A pattern may match further files now.
            return Study(validate(note.config), ROOT).sha256 == note.given
    except (InputError, OSError):  # the run will say what is wrong, if anything is
        return False
