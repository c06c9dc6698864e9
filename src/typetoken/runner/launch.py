"""What a run needs to start: Snakemake's arguments, and the folder's lock."""

import fcntl
import os
import tempfile
from pathlib import Path
from typing import IO

from typetoken.config.load import read_config
from typetoken.core.errors import InputError
from typetoken.core.progress import say
from typetoken.files.atomic import claim, is_empty
from typetoken.files.workspace import Workspace

PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries the workflow; a checkout has it at its root.
ROOT = PACKAGE / "study" if (PACKAGE / "study").is_dir() else PACKAGE.parents[1]
STUDY = "study.yaml"

_held: list[IO[str]] = []


def _find_writable_cache(folder: Path) -> None:
    """Moves the libraries' cache into the study if the home folder is read-only."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError:
        os.environ["XDG_CACHE_HOME"] = str(folder.absolute() / Workspace.CACHE)


def configs_in(folder: Path, named: list[Path]) -> list[Path]:
    return named or [path for path in [folder / STUDY] if path.exists()]


def snakemake_arguments(folder: Path, configs: list[Path], rest: list[str]) -> list[str]:
    configs = configs_in(folder, configs)
    for path in configs:
        read_config(path)  # Snakemake's own message for a slip in the YAML names no line
    _find_writable_cache(folder)
    command = ["--snakefile", str(ROOT / "Snakefile")]
    if configs:
        command += ["--configfile", *map(str, configs)]
    if not any(
        option.startswith(("--cores", "-c", "--jobs", "-j", "--profile")) for option in rest
    ):
        command += ["--cores", "all"]
    return [*command, "--directory", str(folder), *rest]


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
