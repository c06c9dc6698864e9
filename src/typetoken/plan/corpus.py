"""The corpus as shards, each named after the content that it comes from."""

import math
import posixpath
from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from typetoken.config.schema import MAX_SHARDS, CorpusSource, Reading, Source
from typetoken.core.errors import InputError, suggestion
from typetoken.core.hashing import fingerprint
from typetoken.corpus.formats.table import FORMATS
from typetoken.corpus.side_table import SideTable
from typetoken.files.inputs import InputFile
from typetoken.plan.bundling import Member, bundled
from typetoken.plan.folders import folders_below, made_distinct, whole_folders
from typetoken.sources.locate import Located, Locator, slug

SHARD_BYTES = 100_000_000
BUNDLE_BYTES = 5_000_000_000
BUNDLE_SHARDS = 2000


@dataclass(frozen=True)
class CorpusFile:
    """What one job reads: a file, or a bundle of small ones."""

    members: Sequence[Member]
    reading: Reading
    side_tables: tuple[Located, ...] = ()

    @property
    def paths(self) -> list[str]:
        return [member.located.path for member in self.members]

    @property
    def side_table_paths(self) -> list[str]:
        return [table.path for table in self.side_tables]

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
    name: str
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
            side = [
                locator.locate_one(Source(path=p), config_key)
                for p in filter(None, [source.metadata])
            ]
            part, new_files = source.model_dump_json(include={"member", "field", "where"}), []
            tables = [table.real_file for table in side]
            for located in locator.locate(source, config_key):
                file = located.real_file  # entries may overlap, also through links
                if (file, part) not in seen and file not in tables:
                    seen.add((file, part))
                    new_files.append(located)
            left_out = locator.left_out.get(source.path or "", [])
            self.sources.append(PlannedSource(source, new_files, tuple(side), left_out))
        if all(file.size == 0 for planned in self.sources for file in planned.located):
            raise InputError("config, corpus: every file is empty. Name the files with the text.")
        folders = made_distinct(
            dict(ChainMap(*(_folders(planned, language) for planned in self.sources)))
        )
        for planned in self.sources:
            members = [Member(located, folders[located.path]) for located in planned.located]
            split = (planned.source.shards or 1) > 1
            for bundle in ([member] for member in members) if split else bundled(members):
                shards = self._shards(self._add(bundle, planned))
                self.shards |= {shard.name: shard for shard in shards}
                planned.shards.extend(shard.name for shard in shards)
        self.bundles = _bundles(self.shards.values())

    def _add(self, members: list[Member], planned: PlannedSource) -> str:
        source, side = planned.source, planned.side_tables
        reading = Reading(**{key: getattr(source, key) for key in Reading.model_fields})
        if not reading.shards:
            size = 0 if members[1:] else CorpusFile(members, reading).text_bytes
            shards = min(max(math.ceil(size / SHARD_BYTES), 1), MAX_SHARDS)
            reading = reading.model_copy(update={"shards": shards})
        stem = "bundle" if members[1:] else slug(Path(source.member or members[0].name).name)
        identities = [file.identity for file in (*(member.located for member in members), *side)]
        names = "\n".join(posixpath.join(member.folder, member.name) for member in members)
        name = f"{stem.replace('.', '_')}-{fingerprint(identities, names, source.member)}"
        while name in self.files:  # the same file with another 'where' or 'field'
            name += "_"
        self.files[name] = CorpusFile(members, reading, side)
        return name

    def _shards(self, name: str) -> list[Shard]:
        file = self.files[name]
        count = file.reading.shards or 1
        if count == 1:
            return [Shard(name, name, None, file.text_bytes)]
        return [Shard(f"{name}.{n}", name, n, file.text_bytes // count) for n in range(count)]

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
    if planned.source.path and planned.side_tables:
        table = InputFile(Path(planned.side_tables[0].path), language=language)
        # Then a file's row depends on where it lies, and so must its shard.
        if SideTable(table).tells_folders_apart:
            return whole_folders(paths)
    return folders_below(planned.source, paths)


def _bundles(shards: Iterable[Shard]) -> dict[str, list[str]]:
    """Shards in groups that are worth one job of sampling."""
    groups: list[list[str]] = [[]]
    size = 0
    for shard in shards:
        if size >= BUNDLE_BYTES or len(groups[-1]) >= BUNDLE_SHARDS:
            groups.append([])
            size = 0
        groups[-1].append(shard.name)
        size += shard.text_bytes
    return {fingerprint(group): group for group in groups}
