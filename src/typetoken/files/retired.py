"""Outputs that were replaced or are no longer asked for, kept until they are pruned.

A config that asks for one again gets it back, so nothing that was made once is made twice.
"""

import itertools
import os
from pathlib import Path

from typetoken.core.hashing import fingerprint
from typetoken.files import records
from typetoken.files.atomic import move
from typetoken.files.digests import Digests
from typetoken.files.records import Record
from typetoken.files.workspace import Workspace


def location(output: str, recipe: str | None) -> Path:
    return Path(Workspace.RECORDS[Workspace.RETIRED], f"{fingerprint(output, recipe)}.json")


def find(output: str, recipe: str | None, folder: Path = Path()) -> Record | None:
    return records.read_file(folder / location(output, recipe))


def all_retired() -> list[Record]:
    return records.records_in(Workspace.RETIRED)


def _free_path(record: Record) -> Path:
    output = Path(record.output)
    below = "" if Workspace.is_result(output) else f"steps/{record.recipe}"
    numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (Path(Workspace.RETIRED, below, f"{output.stem}{n}{output.suffix}") for n in numbers)
    return next(path for path in paths if not os.path.lexists(path))


def _move(record: Record, to: Record) -> None:
    for name, path in record.intact.items():
        move(path, to.top / name)
    records.remove_empty(record.top)


def retire(output: str) -> None:
    """Moves what typetoken wrote at an output's path to work/retired/, unless it is disposable."""
    if not (record := records.read(output)):
        return
    if record.disposable or record.intact:
        twin = find(output, record.recipe)
        if twin and not any(map(Digests().is_input, twin.intact.values())):
            records.delete_files(twin)
        moved = record.model_copy(update={"retired_to": str(_free_path(record))})
        records.write_file(location(output, record.recipe), moved)
        if record.disposable:
            records.delete_files(record)
        else:
            _move(record, moved)
    records.forget(output)


def relabel(old: Record, new: Record) -> None:
    """Files a retired output under another recipe."""
    records.write_file(location(new.output, new.recipe), new)
    if new.recipe != old.recipe:
        records.delete_file(location(old.output, old.recipe))


def restore(record: Record) -> Record:
    retire(record.output)
    back = record.model_copy(update={"retired_to": None})
    records.write(back)
    _move(record, back)
    records.delete_file(location(record.output, record.recipe))
    return back


def delete(record: Record) -> None:
    records.delete_files(record)
    records.delete_file(location(record.output, record.recipe))
