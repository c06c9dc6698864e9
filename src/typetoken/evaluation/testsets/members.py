"""The files of a licensed source, from its archive or from the folder it was unpacked to."""

import re
import zipfile

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile


def members(source: InputFile, pattern: str, expected: str) -> list[InputFile]:
    """The files whose path matches. `expected` describes them if there is none."""
    if source.path.is_dir():
        paths = sorted(path for path in source.path.rglob("*") if path.is_file())
        files = [InputFile(path) for path in paths if re.search(pattern, path.as_posix())]
    elif zipfile.is_zipfile(source.path):
        with zipfile.ZipFile(source.path) as archive:
            names = sorted(name for name in archive.namelist() if re.search(pattern, f"/{name}"))
        files = [InputFile(source.path, name) for name in names]
    else:
        files = []
    if not (files := [file for file in files if not file.name.startswith("._")]):
        raise InputError(f"{source} does not hold {expected}. Name the archive or its folder.")
    return files
