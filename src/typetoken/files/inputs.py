"""An input file, which may be compressed or lie inside a zip or tar archive."""

import bz2
import dataclasses
import fnmatch
import gzip
import io
import lzma
import os
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, Self

from backports import zstd

from typetoken.core.errors import DISK_FULL, InputError
from typetoken.core.hashing import file_sha256
from typetoken.core.progress import log
from typetoken.files.atomic import is_clutter

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zstd")
# Text shrinks to between a third and a twentieth. A file that unpacks to more is a trap.
MAX_EXPANSION, FREE_BYTES = 200, 50_000_000
WINDOW_BYTES = 4_000_000
UNPACKING_ERRORS = (
    EOFError,
    OSError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zstd.ZstdError,
)

_TAR_MARKS = (b"ustar\0", b"ustar  \0")


class _ExpansionWatcher(io.RawIOBase):
    """Calls `check_size` if a stretch unpacks to too much. Ordinary text is unpacked only once."""

    def __init__(self, stream: Any, packed: Any, check_size: Callable[[], None]) -> None:
        self._stream, self._packed = stream, packed
        self._check_size: Callable[[], None] | None = check_size
        self._window = self._window_start = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = int(self._stream.readinto(memoryview(buffer)[:WINDOW_BYTES]))
        self._window += size
        if self._check_size and self._window >= min(WINDOW_BYTES, FREE_BYTES):
            position = self._packed.tell()
            if self._window > MAX_EXPANSION * (position - self._window_start):
                self._check_size()
                self._check_size = None
            self._window, self._window_start = 0, position
        return size


def _decompressed(file: Any) -> Any:
    magic = file.peek(10)[:10]
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if magic.startswith(b"BZh") and magic[4:] == b"1AY&SY":
        return bz2.open(file)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(file)
    if magic.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return zstd.open(file, options={zstd.DecompressionParameter.window_log_max: 31})
    return file


@lru_cache(maxsize=2)
def _opened(path: Path, *state: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def zip_archive(path: Path) -> zipfile.ZipFile:
    """The archive, kept open: reading its directory for each member can take minutes."""
    state = path.stat()
    return _opened(path.absolute(), state.st_ino, state.st_size, state.st_mtime_ns)


@lru_cache(maxsize=2)
def _ambiguous_names(archive: zipfile.ZipFile) -> set[str]:
    """Names that members of different content share. zipfile would open only the last of them."""
    members = archive.infolist()
    return {
        member.filename for member in members if archive.getinfo(member.filename).CRC != member.CRC
    }


def ambiguous_member(archive: object, name: str) -> InputError:
    return InputError(
        f"{archive} has several members called '{name}', which differ. They may be versions of one "
        "text or separate texts. Save or pack it again with one member of each name."
    )


@dataclass(frozen=True)
class InputFile:
    path: Path
    member: str | None = None
    encoding: str | None = None
    language: str = ""  # whose code pages it may be in
    copy: Path | None = None  # of the member, if it had to be taken out of its archive
    sheet: str | None = None  # of a workbook
    # Of a METS file in an archive: the members that it may list, by name.
    siblings: Mapping[str, "InputFile"] | None = dataclasses.field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.path} ({self.member})" if self.member else str(self.path)

    @cached_property
    def name(self) -> str:
        """The file's name without its compression suffix."""
        # A name from an older system may hold bytes that are no text here.
        file_name = os.fsencode(self.path.name).decode(errors="backslashreplace")
        name = PurePosixPath(self.member or file_name)
        return name.stem if name.suffix.lower() in COMPRESSED_SUFFIXES else name.name

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def check_expansion(self, unpacked: int) -> None:
        if unpacked > FREE_BYTES and unpacked > MAX_EXPANSION * self.path.stat().st_size:
            raise InputError(
                f"{self} unpacks to over {MAX_EXPANSION} times its size, which no text does. "
                "If it is genuine, unpack it yourself."
            )

    @contextmanager
    def _packed(self) -> Iterator[Any]:
        with (self.copy or self.path).open("rb") as file:
            if self.copy or not self.member or not file.peek(2).startswith(b"PK"):
                yield file
                return
        archive = zip_archive(self.path)
        if self.member not in archive.NameToInfo:
            raise _no_member(self)
        if self.member in _ambiguous_names(archive):
            raise ambiguous_member(self.path, self.member)
        self.check_expansion(archive.getinfo(self.member).file_size)
        try:
            member = archive.open(self.member)
        except RuntimeError as error:  # encrypted, or packed in a rare way
            raise InputError(f"{self}: {error}. Unpack it yourself.") from None
        with member:
            yield member

    def _check_size(self) -> None:
        """Refuses a file that unpacks to too much, in a hundredth of the time of reading it."""
        with self._packed() as file, _decompressed(file) as stream:
            size = 0
            while block := stream.read(1 << 20):
                self.check_expansion(size := size + len(block))

    @contextmanager
    def open(self) -> Iterator[Any]:
        """The file's bytes, unpacked. Compression is told by content, not by name."""
        with self.explaining_errors(), self._packed() as file, _decompressed(file) as stream:
            if stream is file:
                yield file
            else:
                yield io.BufferedReader(_ExpansionWatcher(stream, file, self._check_size))

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turns a failure to read or unpack the file into an InputError."""
        try:
            yield
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            raise InputError(f"{self}: {error.strerror}. Check the path.") from None
        except UNPACKING_ERRORS as error:
            if getattr(error, "errno", None) in DISK_FULL:
                raise  # from what the caller writes meanwhile
            raise InputError(
                f"{self} is cut short or damaged ({error}). Copy or download it again."
            ) from None

    @contextmanager
    def open_zipped(self, kind: str) -> Iterator[zipfile.ZipFile]:
        """A document that is a zip archive inside, as those of office programs and e-books are."""
        with self.open() as stream:
            content = stream if stream.seekable() else io.BytesIO(stream.read())
            if not zipfile.is_zipfile(content):
                raise InputError(f"{self} is no whole {kind}. Save or download it again.")
            with zipfile.ZipFile(content) as archive:
                self.check_expansion(sum(member.file_size for member in archive.infolist()))
                if names := _ambiguous_names(archive):
                    raise ambiguous_member(self, min(names))
                yield archive


def unpacked(file: InputFile) -> Iterator[InputFile]:
    """The file itself or, of an archive, the members that `member` matches.

    Each can be read only until the next is asked for.
    """
    with dataclasses.replace(file, member=None).open() as stream:
        start = stream.read(265)
    is_named_tar = file.path.name.lower().endswith((".tar", ".tar.gz", ".tgz"))
    if is_named_tar or start[257:].startswith(_TAR_MARKS):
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
