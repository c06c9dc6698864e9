"""Files that a user asks for by name, and that never replace one."""

import os
from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.files.atomic import foreign_files


def fresh_file(named: Path, ending: str = "") -> Path:
    """The absolute path, with that ending, for a file to write. Fails at once if it is taken."""
    path = Path(os.path.abspath(named).removesuffix(ending) + ending)
    if foreign_files(path) or path.is_dir():
        raise InputError(f"{path} exists and is left as it is. Delete it, or give another name.")
    return path
