"""What each finished study in the folder uses, and freeing the disk of what none does."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pydantic import BaseModel

from typetoken.core.errors import DamagedFileError, InputError
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.embeddings.states.store import PartWriter, Store, parts_in
from typetoken.files import older_releases, records, retired
from typetoken.files.arrow import read_facts, read_table, write_table
from typetoken.files.atomic import drafts_in, foreign_files, remove
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace
from typetoken.runner.freshness import InputPaths

MIN_UNUSED_SHARE = 0.1  # of a part, for it to be worth rewriting
Freed = Iterator[tuple[Path, int]]


class Sampled(BaseModel):
    sample: Path
    summary: Path


def note_usage(
    passes: dict[str, Sampled],
    results: list[Path],
    usage: Path,
    configs: list[str],
    given: list[str],
) -> None:
    """Writes down the files, recipes and stored occurrences that the study's results rest on."""
    ids = [Sample.read(sampled.sample).ids for sampled in passes.values()]
    summaries = [sampled.summary for sampled in passes.values()]
    stores = [read_stored(summary)["store"] for summary in summaries]
    columns = {"store": pa.array(stores, pa.string()), "ids": pa.array(ids, pa.list_(pa.uint64()))}
    used = records.provenance([*results, *summaries], set(given))
    recipes = sorted({record.recipe for record in used.values() if record.recipe})
    write_table(
        usage, "usage", columns, configs=configs, files=list(used), recipes=recipes, given=given
    )


class StudyFootprint(BaseModel):
    note: Path
    configs: list[str]
    files: list[str]  # or their folders
    recipes: list[str]
    given: list[str]


def read_footprints() -> list[StudyFootprint]:
    """Those of the latest study, which comes first, and of all whose configs still exist."""
    notes = records.named_by_hash(Workspace.USAGE.format(study="*"))
    footprints: list[StudyFootprint] = []
    for note in sorted(notes, key=os.path.getmtime, reverse=True):
        facts = older_releases.USAGE_DEFAULTS | read_facts(note, "usage")
        footprint = StudyFootprint(note=note, **facts)
        if not footprints or all(map(os.path.exists, footprint.configs)):
            footprints.append(footprint)
    return footprints


def _size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def _is_part(file: Path) -> bool:
    """A killed job leaves a part without a record, which is known by its random name alone."""
    return not records.read(file) or records.is_recorded(file)


class Pruner:
    """Each finished run notes what it uses. Anything newer than the last note is kept too."""

    def __init__(self, dry_run: bool) -> None:
        if not (footprints := read_footprints()):
            raise InputError(f"No study has finished in {Path.cwd()}, so nothing is pruned.")
        self._dry_run, self._noted = dry_run, footprints[0].note.stat().st_mtime
        self._files = {name for footprint in footprints for name in footprint.files}
        self._recipes = {recipe for footprint in footprints for recipe in footprint.recipes}
        self._given = InputPaths(path for footprint in footprints for path in footprint.given)
        self._ids: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        for table in (read_table(footprint.note, "usage") for footprint in footprints):
            for store, ids in zip(table["store"].to_pylist(), table["ids"], strict=True):
                self._ids[store].append(ids.values.to_numpy())

    def prune(self, all_states: bool = False) -> Freed:
        """Deletes what is unused, and yields each path with the bytes that it freed."""
        for record in list(filter(self._is_unused, records.all_records())):
            yield record.top, _size(record.intact.values())
            if not self._dry_run:
                records.delete_files(record)
                records.forget(record.output)
        for record in retired.all_retired():
            if record.recipe not in self._recipes and not self._given.any_at(record.top):
                if record.intact:
                    yield record.top, _size(record.intact.values())
                if not self._dry_run:
                    retired.delete(record)
        for draft in drafts_in(Path(Workspace.WORK)):
            yield draft, self._remove(draft)
        for folder in sorted(Path(Workspace.STORES).glob("*/")):
            yield from self._prune_store(folder, all_states)

    def _is_unused(self, record: records.Record) -> bool:
        output = Path(record.output)
        return (
            any(map(output.is_relative_to, Workspace.PRUNABLE))
            and self._files.isdisjoint(map(str, (output, *output.parents)))
            and not self._given.any_at(record.output)
            and any(path.stat().st_mtime <= self._noted for path in record.intact.values())
        )

    def _remove(self, path: Path) -> int:
        size = _size(records.files_below(path))
        if not self._dry_run:
            remove(path)
            records.forget(path)
        return size

    def _prune_store(self, folder: Path, all_states: bool) -> Freed:
        used = np.concatenate([np.empty(0, np.uint64), *self._ids[folder.name]])
        for part in parts_in(folder, ".states"):
            data, listing = folder / f"{part}.states", folder / f"{part}.arrow"
            if foreign_files(data, _is_part) or foreign_files(listing, _is_part):
                continue
            if all_states or not listing.exists():  # without a listing, its job was killed
                yield data, self._remove(listing) + self._remove(data)
            elif data.stat().st_mtime <= self._noted:
                store = Store(**read_facts(listing, "part")["store"])
                entries = store.entries(part)
                kept = entries[np.isin(entries["id"], used)]
                left = int(kept["pieces"].sum()) * store.row_bytes
                if not len(kept) or left < (1 - MIN_UNUSED_SHARE) * data.stat().st_size:
                    if not self._dry_run:
                        _copy_states(store, data, kept)
                    self._remove(listing)
                    yield data, self._remove(data) - left


def _copy_states(store: Store, data: Path, entries: np.ndarray) -> None:
    with data.open("rb") as file, PartWriter(store, store.libraries(data.stem)) as writer:
        for entry in entries:
            file.seek(int(entry["row"]) * store.row_bytes)
            raw = file.read(int(entry["pieces"]) * store.row_bytes)
            if zlib.crc32(raw) != entry["crc"]:
                raise DamagedFileError(data, "its states fail their checksum")
            rows = np.frombuffer(raw, np.uint8).reshape(-1, store.row_bytes)
            writer.add([(int(entry["id"]), int(entry["pieces"]))], rows)
