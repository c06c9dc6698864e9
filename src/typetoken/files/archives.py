"""The files inside a zip or tar archive."""

import dataclasses
import fnmatch
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from typetoken.core.errors import InputError
from typetoken.core.hashing import file_sha256
from typetoken.core.progress import log
from typetoken.files.clutter import is_clutter
from typetoken.files.inputs import InputFile, ambiguous_member, zip_archive

_TAR_MARKS = (b"ustar\0", b"ustar  \0")


def unpacked(file: InputFile) -> Iterator[InputFile]:
    """The file itself or, of an archive, the members that `member` matches.

    Each can be read only until the next is asked for.
    """
    with dataclasses.replace(file, member=None).open() as stream:
        start = stream.read(265)
    if start[257:].startswith(_TAR_MARKS) or file.path.name.lower().endswith(
        (".tar", ".tar.gz", ".tgz")
    ):
        yield from _tar_members(file)
    elif file.member or file.path.suffix.lower() == ".zip":
        yield from (dataclasses.replace(file, member=name) for name in _zip_names(file))
    else:
        yield file


def _matches(name: str, pattern: str | None) -> bool:
    hidden = any(map(is_clutter, name.split("/")))
    return name == pattern or (not hidden and fnmatch.fnmatch(name, pattern or "*"))


def _no_member(file: InputFile) -> InputError:
    return InputError(f"{file.path} has no member '{file.member or '*'}'. Correct 'member'.")


def _zip_names(file: InputFile) -> list[str]:
    if not zipfile.is_zipfile(file.path):
        raise InputError(f"{file.path} is no whole zip archive. Copy or download it again.")
    try:
        members = [member for member in zip_archive(file.path).infolist() if not member.is_dir()]
    except zipfile.BadZipFile as error:
        raise InputError(f"{file.path} is damaged ({error}). Get it again.") from None
    file.check_expansion(sum(member.file_size for member in members))
    names = sorted({member.filename for member in members})
    if file.member in names:
        return [file.member]
    if not (matching := [name for name in names if _matches(name, file.member)]):
        raise _no_member(file)
    return matching


class _WholeHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None


def _tar_members(file: InputFile) -> Iterator[InputFile]:
    """Yields a copy of each member, since a packed tar archive can only be read in order."""
    whole, size = dataclasses.replace(file, member=None), 0
    digests: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as folder, whole.open() as stream:
        copy = Path(folder, "member")
        with tarfile.open(
            fileobj=stream, mode="r|", tarinfo=_WholeHeader, errors="backslashreplace"
        ) as archive:
            for member in archive:
                file.check_expansion(size := size + member.size)
                name = posixpath.normpath(member.name).lstrip("/")
                if member.isdir() or not _matches(name, file.member):
                    continue
                if not (member.isfile() and (content := archive.extractfile(member))):
                    log.warning(f"warning: {whole} ({name}) is only a link, and is left out.")
                    continue
                with copy.open("wb") as target:
                    shutil.copyfileobj(content, target)
                if name not in digests:
                    digests[name] = file_sha256(copy)
                    yield dataclasses.replace(file, member=name, copy=copy)
                elif digests[name] != file_sha256(copy):
                    raise ambiguous_member(whole, name)
        while stream.read(1 << 20):  # the checksum comes last
            pass
    if not digests:
        raise _no_member(file)
