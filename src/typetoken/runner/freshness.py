"""Whether a job's outputs are current. Only their records can prove it, never their dates."""

import os
from collections.abc import Iterable
from pathlib import Path

from typetoken import __version__
from typetoken.files import records, retired
from typetoken.files.digests import Digests
from typetoken.files.records import Record, in_the_way
from typetoken.runner.jobs.job import Call, call_with


class InputPaths:
    """Files that a study reads, known by their real paths, so that no link hides one."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._real_paths = set(map(os.path.realpath, paths))

    def any_at(self, path: str | Path) -> bool:
        """Whether the path is one of them, or a folder with one."""
        files = records.files_below(Path(path))
        return not self._real_paths.isdisjoint(map(os.path.realpath, files))


def _is_adoptable(call: Call, name: str, file: str) -> bool:
    """Whether the step takes this file for what it would write as its output of that name."""
    assert call.step.adopts
    try:
        return os.path.isfile(file) and call_with(call.step.adopts, {name: file} | call.settings)
    except (ValueError, KeyError):  # it is no file of that kind
        return False


class Freshness:
    def __init__(self, digests: Digests, given: InputPaths, may_write: bool) -> None:
        """`given` are files that must stay where they are."""
        self._digests, self._given, self._may_write = digests, given, may_write
        self.restored: dict[str, Record] = {}  # also those that a dry run only would restore

    def record_of(self, output: str) -> Record | None:
        return (not self._may_write and self.restored.get(output)) or records.read(output)

    def is_current(self, call: Call, read_at_once: bool) -> bool:
        """Whether the outputs are what the call would write. Brings back retired ones that are.

        Outputs that are all gone count as current until something needs them, unless they are
        `read_at_once`, as a checkpoint's are.
        """
        recipe, outputs = call.recipe(self.record_of, self._digests), call.output.values()
        recorded = filter(None, map(self.record_of, outputs))
        live = [record for record in recorded if record.recipe == recipe]
        if others := sorted(set(outputs) - {record.output for record in live}):
            live += self._adopted(call, recipe) or self._restored(others, recipe, read_at_once)
        there = {os.path.exists(path) for record in live for path in record.paths.values()}
        if read_at_once:
            there |= {True, *(os.path.exists(need) for record in live for need in record.needs)}
        return len(live) == len(outputs) and len(there) < 2

    def lacks_needs(self, output: str) -> bool:
        record = self.record_of(output)
        return record is not None and not all(map(os.path.exists, record.needs))

    def _adopted(self, call: Call, recipe: str) -> list[Record]:
        """Gives today's recipe to a download or card of another release, if it still holds.

        A retired one is only relabelled here, so that it is found and restored like any other.
        """
        if not call.step.adopts:
            return []
        ((name, output),) = call.output.items()
        live = records.read(output)
        earlier = [record for record in retired.all_retired() if record.output == output]
        for old in [live or Record(output=output, files={}), *earlier]:
            file = str(old.top)
            if old.release == __version__ or not _is_adoptable(call, name, file):
                continue
            files = {".": (os.path.getsize(file), self._digests(file))}
            update = {"recipe": recipe, "files": files, "step": call.rule, "release": __version__}
            record = old.model_copy(update=update)
            if not old.retired_to:
                if live and self._may_write:  # without a record, the file may be the user's
                    records.write(record)
                return [record]
            if self._may_write:
                retired.relabel(old, record)
            break
        return []

    def _restored(self, outputs: list[str], recipe: str, read_at_once: bool) -> list[Record]:
        kept = [record for output in outputs if (record := retired.find(output, recipe))]
        is_whole = all(record.disposable or record.is_whole for record in kept)
        if len(kept) < len(outputs) or not is_whole or (read_at_once and not self._may_write):
            return []
        touched: list[str | Path] = [*outputs, *(record.top for record in kept)]
        if any(map(in_the_way, outputs)) or any(map(self._given.any_at, touched)):
            return []
        self.restored |= {record.output: record for record in kept}
        return list(map(retired.restore, kept)) if self._may_write else kept
