"""A record of each output: the files that typetoken wrote, and what they were made from.

Only a file that a record vouches for is ever moved or deleted.
"""

import os
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field

from typetoken.core.errors import DamagedFileError, InputError
from typetoken.core.hashing import file_sha256, fingerprint
from typetoken.files import older_releases
from typetoken.files.atomic import claim, foreign_files, is_empty
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.files.workspace import Workspace

VERSION = 2
MAX_REHASHED_BYTES = 20_000_000  # a result up to this size is checked by content, not by size
_TIMESTAMP = ".snakemake_timestamp"  # which Snakemake puts into each folder that is an output


class Record(BaseModel):
    output: str
    files: dict[str, tuple[int, str | None]]  # size and sha256, by the path below `output`
    recipe: str | None = None  # stands for the step, its settings and its inputs' content
    inputs: list[str] = []
    outputs: list[str] = []  # all of its job's
    needs: list[str] = []  # stored files that it points to
    disposable: bool = False  # large and quickly made, so not worth keeping once it is replaced
    retired_to: str | None = Field(default=None, alias="place")  # where its files lie meanwhile
    step: str | None = None
    release: str | None = None  # of typetoken; 0.3.0 and earlier did not note it
    threads: int = 1
    seconds: float = 0
    core_seconds: float = 0
    peak_mb: int = 0
    packages: dict[str, str] = {}

    @property
    def digest(self) -> str | None:
        hashes = {name: sha256 for name, (_, sha256) in self.files.items()}
        return hashes.get(".", fingerprint(hashes)) if all(hashes.values()) else None

    @property
    def top(self) -> Path:
        """The file or folder, where it lies now."""
        return Path(self.retired_to or self.output)

    @property
    def paths(self) -> dict[str, Path]:
        return {name: self.top / name for name in self.files}

    def damage(self, name: str) -> str | None:
        """How one of its files, which exists, differs from what was written."""
        path, (size, sha256) = self.top / name, self.files[name]
        if (actual := path.stat().st_size) != size:
            return f"has {actual:,} bytes instead of {size:,}"
        checked = sha256 and Workspace.is_result(self.output) and size <= MAX_REHASHED_BYTES
        return "has been altered" if checked and file_sha256(path) != sha256 else None

    @property
    def intact(self) -> dict[str, Path]:
        """Those of its files that are there as they were written, and not behind a link."""
        real_top = Path(os.path.realpath(self.top.parent), self.top.name)
        return {
            name: path
            for name, path in self.paths.items()
            if path.is_file() and path.resolve() == real_top / name and not self.damage(name)
        }

    @property
    def is_whole(self) -> bool:
        return len(self.intact) == len(self.files)


def files_below(path: Path) -> list[Path]:
    if not os.path.lexists(path):
        return []
    paths = path.rglob("*") if path.is_dir() else [path]
    return sorted(file for file in paths if not file.is_dir() and file.name != _TIMESTAMP)


def describe_files(path: Path, hashed: bool = True) -> dict[str, tuple[int, str | None]]:
    return {
        str(file.relative_to(path)): (file.stat().st_size, file_sha256(file) if hashed else None)
        for file in files_below(path)
    }


def locations(output: str | Path) -> list[Path]:
    """The paths that the output's record may have. It is written to the first."""
    folders = [Workspace.RECORDS.get(Path(output).parts[0]), older_releases.RECORDS]
    name = f"{fingerprint(str(output))}.json"
    return [Path(folder, name) for folder in dict.fromkeys(folders) if folder]


def read_file(path: Path) -> Record | None:
    try:
        facts = read_stored(path, VERSION)
    except FileNotFoundError:
        return None
    try:
        return Record(**older_releases.upgrade_record(facts))
    except (ValueError, KeyError, AttributeError):
        raise DamagedFileError(path, "it is no record of an output") from None


def _is_record(path: Path) -> bool:
    return read_file(path) is not None


def write_file(path: Path, record: Record) -> None:
    facts = record.model_dump(exclude_defaults=True, by_alias=True)
    write_stored(path, facts, VERSION, is_ours=_is_record)


def delete_file(path: Path) -> None:
    claim(path, _is_record)
    path.unlink(missing_ok=True)


def read(output: str | Path, folder: Path = Path()) -> Record | None:
    return next(filter(None, (read_file(folder / path) for path in locations(output))), None)


def write(record: Record) -> None:
    current, *older = locations(record.output)
    write_file(current, record)
    for path in older:
        delete_file(path)


def register(path: Path) -> None:
    """Records a file that a step writes beside its outputs, under a name that is never reused."""
    write(Record(output=str(path), files=describe_files(path, hashed=False)))


def forget(output: str | Path) -> None:
    for path in locations(output):
        delete_file(path)


def is_recorded(file: Path) -> bool:
    """The proof that typetoken wrote a file which is an output by itself, or registered."""
    record = read(file)
    return bool(record and record.intact)


def in_the_way(output: str) -> list[Path]:
    """What lies at an output's path, and its record does not vouch for."""
    record = read(output)
    vouched = set(record.intact.values()) if record else set()
    timestamps = foreign_files(Path(output, _TIMESTAMP), is_empty)
    return foreign_files(Path(output), vouched.__contains__) + timestamps


def named_by_hash(pattern: str) -> list[Path]:
    return sorted(path for path in Path().glob(pattern) if re.fullmatch("[0-9a-f]{12}", path.stem))


def records_in(*tops: str) -> list[Record]:
    paths = (path for top in tops for path in named_by_hash(f"{Workspace.RECORDS[top]}/*.json"))
    return list(filter(None, map(read_file, paths)))


def all_records() -> list[Record]:
    return records_in(Workspace.RESULTS, Workspace.RESOURCES, Workspace.WORK)


def provenance(outputs: Iterable[str | Path], given: Container[str]) -> dict[str, Record]:
    """The records of some outputs and of all that they were made from, up to the given files."""
    records: dict[str, Record | None] = {}
    waiting = list(map(str, outputs))
    while waiting:
        if (path := waiting.pop()) not in records and path not in given:
            records[path] = record = read(path)
            waiting += [*record.inputs, *record.outputs, *record.needs] if record else []
    return {path: record for path, record in sorted(records.items()) if record}


def delete_files(record: Record) -> None:
    for path in record.intact.values():
        path.unlink()
    remove_empty(record.top)


def remove_empty(folder: Path) -> None:
    if folder.is_dir() and not folder.is_symlink():
        if not foreign_files(folder / _TIMESTAMP, is_empty):
            (folder / _TIMESTAMP).unlink(missing_ok=True)
        for path in [*sorted(folder.rglob("*/"), reverse=True), folder]:
            with suppress(OSError):
                path.rmdir()


def check_for_damage() -> None:
    """Name every recorded file that has since been cut short or altered."""
    faults = [
        str(DamagedFileError(path, f"it {damage}"))
        for record in all_records()
        for name, path in record.paths.items()
        if path.is_file() and (damage := record.damage(name))
    ]
    if faults:
        raise InputError("\n".join(faults))
