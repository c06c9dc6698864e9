"""The files of a folder's finished study: only what typetoken wrote, and as it wrote it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from typetoken import __version__
from typetoken.core.errors import DamagedFileError, InputError
from typetoken.files import records
from typetoken.files.stored import read_stored
from typetoken.files.workspace import Workspace


def _unfinished(cause: str) -> InputError:
    return InputError(f"{cause}. Run the study in {Path.cwd()} to its end first.")


def read_manifest() -> dict[str, Any]:
    if not Path(Workspace.MANIFEST).exists():
        raise _unfinished(f"{Workspace.MANIFEST} does not exist")
    manifest = read_stored(Path(Workspace.MANIFEST))
    if manifest["typetoken"] != __version__:  # whose report may quote in ways unknown here
        raise _unfinished(f"The results are those of typetoken {manifest['typetoken']}")
    return manifest


def result_files(manifest: Mapping[str, Any]) -> dict[str, Path]:
    """The study's files by their paths below the results, each checked against its record."""
    made = {job["output"]: job["recipe"] for job in manifest["jobs"]}
    files = {}
    for output in [*filter(Workspace.is_result, made), Workspace.MANIFEST, Workspace.REPORT]:
        record = records.read(output)
        if not record or record.recipe != made.get(output, record.recipe):
            raise _unfinished(f"{output} is not the one that the manifest describes")
        for name, path in record.paths.items():
            if not path.is_file():
                raise _unfinished(f"{path} does not exist")
            if damage := record.damage(name):
                raise DamagedFileError(path, f"it {damage}")
            files[path.relative_to(Workspace.RESULTS).as_posix()] = path
    return dict(sorted(files.items()))
