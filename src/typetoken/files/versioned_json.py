"""Stored JSON: each file states the version of its format, and each reader checks it."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ValidationError

from typetoken.core.errors import DamagedFileError, InputError
from typetoken.files import older_releases
from typetoken.files.atomic import Proof, atomic

VERSION = 2


def check_version(path: Path, version: object, newest: int) -> None:
    if not isinstance(version, int):
        raise DamagedFileError(path, "it states no format version")
    if version > newest:
        raise InputError(f"{path} was written by a newer typetoken. Upgrade to read it.")


def write_stored(
    path: Path,
    content: Mapping[str, Any],
    version: int = 1,
    indent: int | None = 1,
    is_ours: Proof | None = None,
) -> None:
    """Replaces only a file for which `is_ours` holds; by default one with the very same keys.

    Without an indent, large contents are written ten times as fast.
    """

    def has_same_keys(existing: Path) -> bool:
        try:
            return read_stored(existing, version).keys() == content.keys()
        except DamagedFileError:
            return False

    text = json.dumps({"version": version, **content}, ensure_ascii=False, indent=indent)
    with atomic(path, is_ours or has_same_keys) as draft:
        # Bytes of a file name that are no text become JSON escapes.
        draft.write_text(f"{text}\n", encoding="utf-8", errors="backslashreplace")


def read_stored(path: Path, version: int = 1, bare: str | None = None) -> dict[str, Any]:
    """The content of a file of up to that version. One that states none has version 1.

    Version 1 of some formats is one value alone. `bare` is its key in the later ones.
    """
    try:
        content = older_releases.with_key(json.loads(path.read_text(encoding="utf-8")), bare)
    except ValueError as error:
        raise DamagedFileError(path, error) from None
    if not isinstance(content, dict):
        raise DamagedFileError(path, "it holds no keys with values")
    check_version(path, content.pop("version", 1), version)
    return content


class Stored(BaseModel):
    """A job's output whose keys are its fields."""

    VERSION: ClassVar[int] = 1

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**read_stored(path, cls.VERSION))

    def write(self, path: Path) -> None:
        write_stored(path, self.model_dump(), self.VERSION, indent=None)


class Note(BaseModel, extra="forbid"):
    """A file that is no job's output, and so has no record. It is known as ours by its shape."""

    VERSION: ClassVar[int] = 1
    BARE: ClassVar[str | None] = None  # as in `read_stored`

    @classmethod
    def upgrade(cls, facts: dict[str, Any]) -> dict[str, Any]:
        """Turns the content of an earlier version into today's."""
        return facts

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if there is no file, or one that is not such a note."""
        if not path.is_file():
            return None
        try:
            return cls.model_validate(cls.upgrade(read_stored(path, cls.VERSION, cls.BARE)))
        except (DamagedFileError, ValidationError):
            return None

    @classmethod
    def is_ours(cls, path: Path) -> bool:
        return cls.read(path) is not None

    def write(self, path: Path) -> None:
        write_stored(path, self.model_dump(), self.VERSION, is_ours=self.is_ours)


def write_words(path: Path, words: Iterable[str]) -> None:
    write_stored(path, {"words": list(words)}, VERSION)


def read_words(path: Path) -> list[str]:
    return read_stored(path, VERSION, bare="words")["words"]


def write_key(path: Path, key: str) -> None:
    write_stored(path, {"key": key}, VERSION)


def read_key(path: Path) -> str:
    """The name of the study's current list."""
    return read_stored(path, VERSION, bare="key")["key"]
