"""One run at a time in a folder."""

import fcntl
from pathlib import Path
from typing import IO

from typetoken.core.errors import InputError
from typetoken.core.printable import say
from typetoken.files.atomic import claim, is_empty
from typetoken.files.workspace import Workspace

_held: list[IO[str]] = []


def lock() -> None:
    """Unlike Snakemake's own lock, this one ends with its process, so a killed run can go on."""
    claim(Path(Workspace.LOCK), is_empty)
    Path(Workspace.WORK).mkdir(exist_ok=True)
    file = Path(Workspace.LOCK).open("a")  # noqa: SIM115
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"Another run is at work in {Path.cwd()}. Wait for it, or stop it."
        ) from None
    except OSError:
        say("warning: this file system has no locks; start one run at a time.")
    _held.append(file)


def is_locked() -> bool:
    try:
        with Path(Workspace.LOCK).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
