"""The hashes of files that typetoken did not write, remembered while they are untouched."""

import os
from pathlib import Path

from pydantic import Field

from typetoken.core.errors import InputError
from typetoken.core.hashing import file_sha256
from typetoken.core.progress import Progress
from typetoken.files.versioned_json import Note
from typetoken.files.workspace import Workspace


def stamp(path: str) -> tuple[int, int, int]:
    """A file's size and dates, which change with every write, also with one that is undone."""
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def changed_meanwhile(path: str) -> InputError:
    return InputError(f"{path} was changed during the run. Run again to use it as it is now.")


class DigestsNote(Note):
    VERSION, BARE = 2, "files"
    files: dict[str, tuple[str, int, int, int]] = Field(min_length=1)  # the hash, then the stamp


class Digests:
    def __init__(self) -> None:
        note = DigestsNote.read(Path(Workspace.DIGESTS))
        self._known, self._changed = note.files if note else {}, False
        self._progress = Progress("MB of input hashed")

    def planned(self, path: str) -> str | None:
        """The file's hash when the run was planned."""
        return self._known[path][0] if path in self._known else None

    def is_input(self, path: Path) -> bool:
        """Whether a study here has read this very file, be it through a link."""
        now = stamp(str(path))
        return any(known[1:] == now for known in self._known.values())

    def __call__(self, path: str) -> str:
        try:
            now = stamp(path)
            if path not in self._known or self._known[path][1:] != now:
                self._known[path], self._changed = (file_sha256(Path(path)), *now), True
                self._progress.advance(now[0] / 1e6)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the file.") from None
        return self._known[path][0]

    def save(self) -> None:
        if self._changed:
            DigestsNote(files=self._known).write(Path(Workspace.DIGESTS))
            self._changed = False
