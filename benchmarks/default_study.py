"""The whole default study, beside that of release 0.2.0."""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Timing, require, row
from benchmarks.release import CHECKOUT, OLD, unpack_release


def _run(checkout: Path, folder: Path, *targets: str) -> Timing:
    """The processor time of Snakemake and all its jobs, which compile their kernels anew."""
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        str(checkout / "Snakefile"),
        "-c1",
        *targets,
    ]
    variables = {"PYTHONPATH": str(checkout / "src"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    with (folder / "run.log").open("a") as log:
        child = subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=log, stderr=log
        )
        _, status, used = os.wait4(child.pid, 0)
    require(status == 0, f"see {folder / 'run.log'}")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Timing([used.ru_utime + used.ru_stime], peak_mb=megabytes)


def default_study() -> Iterator[str]:
    """Side by side on a core each, so that both meet the same machine. Downloads do not count."""
    unpack_release()
    checkouts = OLD.absolute(), CHECKOUT
    folders = [Path(name).absolute() for name in ("default-0.2.0", "default")]
    for checkout, folder in zip(checkouts, folders, strict=True):
        folder.mkdir()
        _run(checkout, folder, "fetch")
    with ThreadPoolExecutor(2) as pool:
        yield row("the default study, in processor time", *pool.map(_run, checkouts, folders))
