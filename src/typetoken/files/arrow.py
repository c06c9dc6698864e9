"""Stored tables: compressed Arrow files that state their kind and format version."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from typetoken.core.errors import DamagedFileError
from typetoken.files.versioned_json import check_version

FORMAT_VERSION = 1
_LATER_VERSIONS = {"sentences": 2, "groups": 2, "terms": 2}


def _version(kind: str) -> int:
    return _LATER_VERSIONS.get(kind, FORMAT_VERSION)


@contextmanager
def table_writer(
    path: Path, kind: str, schema: pa.Schema, mapped: bool = False, **facts: Any
) -> Iterator[Any]:
    """A table that is to be `mapped` into memory, and not read, is not compressed."""
    header = json.dumps({"kind": kind, "version": _version(kind), **facts})
    options = pa.ipc.IpcWriteOptions(compression=None if mapped else "zstd", use_threads=False)
    schema = schema.with_metadata({"typetoken": header})
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, schema, options=options) as out:
        yield out


def write_table(path: Path, kind: str, columns: Mapping[str, Any] | pa.Table, **facts: Any) -> None:
    table = columns if isinstance(columns, pa.Table) else pa.table(dict(columns))
    with table_writer(path, kind, table.schema, **facts) as writer:
        writer.write_table(table.combine_chunks() if facts.get("mapped") else table)


@contextmanager
def _reader(
    path: Path, kind: str, columns: Sequence[str] | None, mapped: bool = False
) -> Iterator[Any]:
    with (pa.memory_map if mapped else pa.OSFile)(str(path)) as file:
        try:
            schema = pa.ipc.open_file(file).schema
            header = json.loads((schema.metadata or {}).get(b"typetoken", b"{}"))
            if header.get("kind") != kind:
                raise DamagedFileError(path, f"it holds no {kind}")
            check_version(path, header.get("version"), _version(kind))
            fields = columns and [
                schema.get_field_index(name) for name in columns if name in schema.names
            ]
            options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
            yield pa.ipc.open_file(file, options=options)
        except (pa.ArrowInvalid, OSError) as error:
            raise DamagedFileError(path, error) from None


def read_batches(
    path: Path, kind: str, columns: Sequence[str] | None = None, mapped: bool = False
) -> Iterator[pa.RecordBatch]:
    with _reader(path, kind, columns, mapped) as reader:
        for index in range(reader.num_record_batches):
            yield reader.get_batch(index)


def read_batch(path: Path, kind: str, number: int, columns: Sequence[str]) -> pa.RecordBatch:
    with _reader(path, kind, columns) as reader:
        return reader.get_batch(number)


def read_table(
    path: Path, kind: str, columns: Sequence[str] | None = None, mapped: bool = False
) -> pa.Table:
    with _reader(path, kind, columns, mapped) as reader:
        return reader.read_all()


def read_facts(path: Path, kind: str) -> dict[str, Any]:
    """What the writer noted beside the table."""
    with _reader(path, kind, None) as reader:
        return dict(json.loads(reader.schema.metadata[b"typetoken"]))
