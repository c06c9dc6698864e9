"""Earlier releases, from the repository's history, as baselines."""

import subprocess
import sys
from pathlib import Path
from types import ModuleType

COMMITS = {"0.2.0": "498a91e", "0.3.0": "0be79cf"}
CHECKOUT = Path(__file__).resolve().parents[1]


def _from_history(*command: str) -> bytes:
    done = subprocess.run(["git", *command], cwd=CHECKOUT, capture_output=True)
    if done.returncode:
        sys.exit("The baseline needs a clone with the history of the releases.")
    return done.stdout


def unpacked(version: str) -> Path:
    folder = Path(f"release-{version}").absolute()
    if not (folder / "Snakefile").exists():
        archive = _from_history("archive", COMMITS[version])
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    return folder


def use_release(version: str) -> None:
    """From now on, this process imports that release."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "typetoken"]:
        del sys.modules[name]
    sys.path.insert(0, str(unpacked(version) / "src"))


def module_of_0_3_0(path: str) -> ModuleType:
    """One that imports nothing else of typetoken."""
    module = ModuleType(path)
    exec(_from_history("show", f"{COMMITS['0.3.0']}:src/typetoken/{path}"), vars(module))
    return module
