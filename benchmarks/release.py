"""Earlier releases, from the repository's history, as baselines."""

import subprocess
import sys
from pathlib import Path
from types import ModuleType

RELEASE, OLD = "498a91e", Path("release-0.2.0")
CHECKOUT = Path(__file__).resolve().parents[1]


def _from_history(*command: str) -> bytes:
    done = subprocess.run(["git", *command], cwd=CHECKOUT, capture_output=True)
    if done.returncode:
        sys.exit("The baseline needs a clone with the history of the releases.")
    return done.stdout


def unpack_release() -> None:
    if not (OLD / "Snakefile").exists():
        archive = _from_history("archive", RELEASE)
        OLD.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x"], cwd=OLD, input=archive, check=True)


def module_of_0_3_0(path: str) -> ModuleType:
    """One that imports nothing else of typetoken."""
    module = ModuleType(path)
    exec(_from_history("show", f"0be79cf:src/typetoken/{path}"), vars(module))
    return module
