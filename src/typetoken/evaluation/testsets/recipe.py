"""What a builder of a test set is given, and how it finds files in an archive."""

import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from typetoken.config.sources import Packing
from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile
from typetoken.sources.local import without_aliases


class RecipeFile(Packing):
    """One of a test set's files. Its role tells the builder what it holds."""

    role: str

    def at(self, path: Path, language: str) -> InputFile:
        return InputFile(path, self.member, self.encoding, language, sheet=self.sheet)


class Recipe(BaseModel):
    builder: str
    task: str
    files: list[RecipeFile]
    min_count: int | None = None
    sample: int | None = None
    min_pairs: int = 1


@dataclass(frozen=True)
class Ingredients:
    task: str
    files: Mapping[str, InputFile]
    seed: int = 1
    counts: Mapping[str, int] = field(default_factory=dict)  # of words that reach min_count

    @property
    def source(self) -> InputFile:
        return self.files["source"]


def members(source: InputFile, pattern: str, expected: str) -> list[InputFile]:
    """The files whose path matches, each once. `expected` describes them if there is none."""
    if source.path.is_dir():
        paths = (path.as_posix() for path in source.path.rglob("*") if path.is_file())
        matching = without_aliases(path for path in paths if re.search(pattern, path))
        files = [InputFile(path) for path in sorted(map(Path, matching))]
    elif zipfile.is_zipfile(source.path):
        with zipfile.ZipFile(source.path) as archive:
            names = sorted(name for name in archive.namelist() if re.search(pattern, f"/{name}"))
        files = [InputFile(source.path, name) for name in names]
    else:
        files = []
    if not (files := [file for file in files if not file.name.startswith("._")]):
        raise InputError(f"{source} does not hold {expected}. Name the archive or its folder.")
    return files
