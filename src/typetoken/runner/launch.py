"""What Snakemake is told, to start it on the workflow."""

import os
import tempfile
from pathlib import Path

from typetoken.config.file import read_config
from typetoken.files.workspace import Workspace

PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries the workflow; a checkout has it at its root.
ROOT = PACKAGE / "study" if (PACKAGE / "study").is_dir() else PACKAGE.parents[1]
STUDY = "study.yaml"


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
