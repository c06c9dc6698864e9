"""The corpus as shards, each named after the content that it comes from."""

import glob
import itertools
import math
import os
import posixpath
import re
from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from typetoken.config.sources import MAX_SHARDS, CorpusSource, Reading, Source
from typetoken.core.errors import InputError, suggestion
from typetoken.core.hashing import fingerprint, seeded_rank
from typetoken.corpus.formats.table import FORMATS
from typetoken.corpus.formats.tei import TEI_SUFFIXES
from typetoken.corpus.reading.user_tables import SideTable
from typetoken.files.inputs import InputFile
from typetoken.sources.local import relative
from typetoken.sources.locate import Located, Locator, slug

FEW_FILES = 10  # up to this many small ones get a job each
SMALL_BYTES, TYPICAL_BYTES, MAX_BYTES = 2_000_000, 25_000_000, 100_000_000
OPENING_BYTES = 3000  # opening a file takes as long as reading this much
_PACKED = (
    ".gz", ".bz2", ".xz", ".zst", ".zstd", ".parquet", ".zip", ".whl", ".tgz", ".epub", ".docx",
    ".odt", ".xlsx", ".ods",
)  # fmt: skip
_CAST_LIST = re.compile(r"list(Person|Org)\.xml$")  # as ParlaMint names them

SHARD_BYTES = 100_000_000
BUNDLE_BYTES = 5_000_000_000
BUNDLE_SHARDS = 2000


def folders_below(source: Source, paths: list[str]) -> dict[str, str]:
    """From the folder that the source names, so that moving all of it changes nothing."""
    root = relative(os.path.expanduser(source.path or ""))
    if not source.path or os.path.isfile(root):
        return dict.fromkeys(paths, "")
    if not os.path.isdir(root):
        root = "/".join(itertools.takewhile(lambda part: not glob.has_magic(part), root.split("/")))
    folders = set(map(os.path.dirname, paths))
    below = {folder: os.path.relpath(folder or ".", root or ".") for folder in folders}
    return {path: _as_text(below[os.path.dirname(path)]) for path in paths}


def made_distinct(folders: Mapping[str, str]) -> dict[str, str]:
    """Files of several sources that would pass for one get as many outer folders as it takes."""
    alike, distinct = defaultdict(list), dict(folders)
    for path, folder in folders.items():
        alike[folder, os.path.basename(path)].append(path)
    for paths in (paths for paths in alike.values() if len(paths) > 1):
        for depth in itertools.count(1):
            outer = ["/".join(path.split("/")[-depth - 1 : -1]) for path in paths]
            if len(set(outer)) == len(paths) or depth > max(path.count("/") for path in paths):
                break
        distinct.update(zip(paths, map(_as_text, outer), strict=True))
    return distinct


def _as_text(folder: str) -> str:
    return "" if folder == "." else os.fsencode(folder).decode(errors="backslashreplace")


class Member(NamedTuple):
    located: Located
    folder: str  # tells it from other files of its name

    @property
    def name(self) -> str:
        return self.located.path.rpartition("/")[2]

    @property
    def text_bytes(self) -> int | None:
        """A guess at the size of the text."""
        size = self.located.size
        return size and size * (3 if self.name.lower().endswith(_PACKED) else 1)

    @property
    def is_small(self) -> bool:
        return self.text_bytes is not None and self.text_bytes < SMALL_BYTES


def bundled(members: Sequence[Member]) -> Iterator[list[Member]]:
    """A file's own name and size decide whether a bundle ends with it, so others stay the same."""
    if sum(member.is_small for member in members) <= FEW_FILES:
        yield from ([member] for member in members)
        return
    bundle, size = [], 0
    for member in members:
        if not member.is_small:
            yield [member]
            continue
        # Rounded, so that correcting a text hardly ever moves a bundle's end.
        weight = 2 ** round(math.log2((member.text_bytes or 0) + OPENING_BYTES))
        bundle.append(member)
        size += weight
        if seeded_rank(0, member.folder, member.name) % TYPICAL_BYTES < weight or size > MAX_BYTES:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle


@dataclass(frozen=True)
class CorpusFile:
    """What one job reads: a file, or a bundle of small ones."""

    members: Sequence[Member]
    reading: Reading
    side_table_paths: list[str]

    @property
    def paths(self) -> list[str]:
        return [member.located.path for member in self.members]

    @property
    def folders(self) -> list[str]:
        return [member.folder for member in self.members]

    @cached_property
    def text_bytes(self) -> int:
        """A guess at the size of the text; that of one shard where a file's is unknown."""
        unknown = SHARD_BYTES * (self.reading.shards or 1)
        sizes = (member.text_bytes for member in self.members)
        return sum(unknown if size is None else size for size in sizes)


@dataclass(frozen=True)
class PlannedSource:
    source: CorpusSource
    located: list[Located]
    side_tables: tuple[Located, ...]
    left_out: list[str]
    shards: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Shard:
    file: str
    portion: int | None
    text_bytes: int


class CorpusPlan:
    def __init__(
        self, sources: Sequence[CorpusSource], locator: Locator, language: str = ""
    ) -> None:
        self.files: dict[str, CorpusFile] = {}
        self.shards: dict[str, Shard] = {}
        self.sources: list[PlannedSource] = []
        seen: set[tuple[object, str]] = set()
        for number, source in enumerate(sources, 1):
            config_key = f"config, corpus, entry {number}"
            if source.format not in (formats := ["auto", *FORMATS]):
                raise InputError(
                    f"{config_key}: there is no format '{source.format}'. "
                    + suggestion(source.format, formats)
                )
            metadata = [source.metadata] if source.metadata else []
            side = tuple(locator.locate_one(Source(path=path), config_key) for path in metadata)
            files = locator.locate(source, config_key)
            if source.documents == "speakers":
                side += tuple(file for file in files if _CAST_LIST.search(file.path))
            part = source.model_dump_json(
                include={"member", "field", "sheet", "where", "documents"}
            )
            tables, new_files = [table.real_file for table in side], []
            for located in files:
                file = located.real_file  # entries may overlap, also through links
                if (file, part) not in seen and file not in tables:
                    seen.add((file, part))
                    new_files.append(located)
            left_out = locator.left_out.get(source.path or "", [])
            self.sources.append(PlannedSource(source, new_files, side, left_out))
        if all(file.size == 0 for planned in self.sources for file in planned.located):
            raise InputError("config, corpus: every file is empty. Name the files with the text.")
        by_source = [_folders(planned, language) for planned in self.sources]
        folders = made_distinct(dict(ChainMap(*by_source)))
        for planned in self.sources:
            members = [Member(located, folders[located.path]) for located in planned.located]
            split = (planned.source.shards or 1) > 1
            for bundle in ([member] for member in members) if split else bundled(members):
                self._add(bundle, planned)
        self.bundles = _bundles(self.shards)

    def _add(self, members: list[Member], planned: PlannedSource) -> None:
        source, side = planned.source, planned.side_tables
        reading = Reading(**{key: getattr(source, key) for key in Reading.model_fields})
        if not reading.shards:
            size = 0 if members[1:] else members[0].text_bytes or 0
            shards = min(max(math.ceil(size / SHARD_BYTES), 1), MAX_SHARDS)
            reading = reading.model_copy(update={"shards": shards})
        stem = "bundle" if members[1:] else slug(Path(source.member or members[0].name).name)
        identities = [file.identity for file in (*(member.located for member in members), *side)]
        names = "\n".join(posixpath.join(member.folder, member.name) for member in members)
        name = f"{stem.replace('.', '_')}-{fingerprint(identities, names, source.member)}"
        while name in self.files:  # the same file with another 'where' or 'field'
            name += "_"
        self.files[name] = file = CorpusFile(members, reading, [table.path for table in side])
        count = reading.shards or 1
        for portion in range(count) if count > 1 else [None]:
            shard = name if portion is None else f"{name}.{portion}"
            self.shards[shard] = Shard(name, portion, file.text_bytes // count)
            planned.shards.append(shard)

    def file_of(self, shard: str) -> CorpusFile:
        return self.files[self.shards[shard].file]

    @property
    def paths(self) -> list[str]:
        return [path for file in self.files.values() for path in file.paths]

    @property
    def text_bytes(self) -> int:
        return sum(file.text_bytes for file in self.files.values())


def _folders(planned: PlannedSource, language: str) -> dict[str, str]:
    paths = [located.path for located in planned.located]
    metadata = planned.source.metadata or ""
    if planned.source.path and metadata and not metadata.lower().endswith(TEI_SUFFIXES):
        table = InputFile(
            Path(planned.side_tables[0].path), language=language, sheet=planned.source.sheet
        )
        # Then a file's row depends on where it lies, and so must its shard.
        if SideTable(table).tells_folders_apart:
            return {path: _as_text(os.path.dirname(path)) for path in paths}
    return folders_below(planned.source, paths)


def _bundles(shards: Mapping[str, Shard]) -> dict[str, list[str]]:
    """Shards in groups that are worth one job of sampling."""
    groups: list[list[str]] = [[]]
    size = 0
    for name, shard in shards.items():
        if size >= BUNDLE_BYTES or len(groups[-1]) >= BUNDLE_SHARDS:
            groups.append([])
            size = 0
        groups[-1].append(name)
        size += shard.text_bytes
    return {fingerprint(group): group for group in groups}
