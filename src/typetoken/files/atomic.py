"""The one way to write a file: whole or not at all, and never over a file of the user's."""

import errno
import glob
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from typetoken.core.errors import InputError

_PAPERWORK = re.compile(
    r"(readme|liesmich)([._-].*)?"
    r"|(licen[cs]e|lizenz|copying|changelog|contributing|sha\d+sums|md5sums)(\.(md|txt|rst|html))?"
    r"|citation\.cff|.*(~|\.bak)|#.*#",
    re.IGNORECASE,
)

Proof = Callable[[Path], bool]  # whether typetoken wrote this regular file


def is_clutter(name: str) -> bool:
    """What operating systems and office programs leave in folders."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def is_paperwork(name: str) -> bool:
    """What describes a folder's texts, and editors' backups of them."""
    return bool(_PAPERWORK.fullmatch(name))


def foreign_files(path: Path, is_ours: Proof | None = None) -> list[Path]:
    """The check of ownership: what lies at or below the path and must not be replaced.

    typetoken makes no links, so each one is the user's, wherever it leads.
    """
    if path.is_symlink():
        return [path]
    if path.is_dir():
        entries = sorted(entry for entry in path.iterdir() if not is_clutter(entry.name))
        return [file for entry in entries for file in foreign_files(entry, is_ours)]
    if not path.exists() or (is_ours and path.is_file() and is_ours(path)):
        return []
    return [path]


def refuse(foreign: Iterable[Path]) -> None:
    """Fails with the names of these files, if there are any."""
    if names := "".join(f"\n  {path}" for path in sorted(foreign)):
        raise InputError(
            "typetoken did not write these files, and needs their place. Move them away, or run "
            f"the study in a folder of its own:{names}"
        )


def claim(path: Path, is_ours: Proof | None = None) -> None:
    """Fails unless the path is free, or holds what typetoken wrote."""
    refuse(foreign_files(path, is_ours))


def is_empty(path: Path) -> bool:
    """The proof for locks and other files that never have any content."""
    return not path.stat().st_size


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def drafts_in(folder: Path, pattern: str = "**/.*.part") -> list[Path]:
    """What killed writers left behind."""
    named = re.compile(r"\..+\.[0-9a-f]{8}\.part")
    return [path for path in folder.glob(pattern) if named.fullmatch(path.name)]


def _drafts_of(target: Path) -> list[Path]:
    return drafts_in(target.parent, f".{glob.escape(target.name)}.*.part")


def _new_draft(target: Path) -> Path:
    """Its name is random, so no file of the user's has it."""
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")


def resumable_draft(target: Path) -> Path:
    """The draft that an earlier attempt left, or else the path for a new one."""
    return next(iter(_drafts_of(target)), _new_draft(target))


def remove_drafts(target: Path) -> None:
    for draft in _drafts_of(target):
        remove(draft)


@contextmanager
def atomic(target: Path, is_ours: Proof | None = None) -> Iterator[Path]:
    """A path to write a file or folder to. It becomes `target` if the block succeeds.

    An existing file is replaced only if `is_ours` holds for it.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _new_draft(target)
    try:
        yield draft
        if draft.is_file():
            with draft.open("rb") as file:  # some file systems report a full disk only now
                os.fsync(file.fileno())
        _commit(draft, target, is_ours)
    finally:
        remove(draft)


def _commit(draft: Path, target: Path, is_ours: Proof | None) -> None:
    if draft.is_dir() and target.is_dir() and not target.is_symlink():  # it may hold others' files
        for entry in draft.iterdir():
            _commit(entry, target / entry.name, is_ours)
    else:
        claim(target, is_ours)
        draft.replace(target)


def move(file: Path, target: Path) -> None:
    """Moves a file to a free path, which may be on another file system."""
    claim(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        file.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with atomic(target) as draft:
            shutil.copy2(file, draft)
        file.unlink()


def fresh_file(named: Path, ending: str = "") -> Path:
    """The absolute path, with that ending, for a file to write. Fails at once if it is taken."""
    path = Path(os.path.abspath(named).removesuffix(ending) + ending)
    if foreign_files(path) or path.is_dir():
        raise InputError(f"{path} exists and is left as it is. Delete it, or give another name.")
    return path
