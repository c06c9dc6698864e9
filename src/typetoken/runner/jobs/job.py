"""One call of a step: its recipe, and running it so that outputs appear whole or not at all."""

import json
import os
import pkgutil
import signal
import sys
import time
import traceback
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from typetoken import __version__
from typetoken.core.errors import DISK_FULL, InputError
from typetoken.core.hashing import fingerprint
from typetoken.core.process import collect_garbage_seldom, library_versions, peak_megabytes
from typetoken.core.progress import log, say
from typetoken.files import records
from typetoken.files.atomic import atomic, is_clutter, refuse, remove_drafts
from typetoken.files.checkpoints import discard_states, folder_of
from typetoken.files.digests import Digests, changed_meanwhile, stamp
from typetoken.files.records import Record, files_below
from typetoken.files.retired import retire
from typetoken.plan.steps import STEPS, Step
from typetoken.runner.jobs.job_log import BUG, JobLog, start_log, tell

# Inputs under this name count for the recipe, but the function finds them by itself.
INDIRECT = "indirect"


def _map_paths(function: Callable[[str], Any], files: Any) -> Any:
    if isinstance(files, str):
        return function(files)
    if isinstance(files, Mapping):  # as pairs, since the order matters
        return [(name, _map_paths(function, inner)) for name, inner in files.items()]
    return [_map_paths(function, inner) for inner in files]


def digest_of(path: str, record: Record | None, digests: Digests) -> str | None:
    """The hash of a file or folder, taken from its record if that has one."""
    if record and record.digest:
        return record.digest
    if os.path.isdir(path):
        files = [file for file in files_below(Path(path)) if not is_clutter(file.name)]
        return fingerprint([(str(f.relative_to(path)), digests(str(f))) for f in files])
    return digests(path) if os.path.exists(path) else None


@dataclass(frozen=True)
class Call:
    rule: str
    step: Step
    settings: dict[str, Any]
    input: dict[str, Any]
    output: dict[str, str]

    @classmethod
    def of(cls, rule: str, settings: dict[str, Any], files: dict[str, Any]) -> Self:
        return cls(rule, STEPS[rule], settings, **files)

    @property
    def inputs(self) -> list[str]:
        paths: list[str] = []
        _map_paths(paths.append, self.input)
        return list(dict.fromkeys(paths))

    def recipe(self, record_of: Callable[[str], Record | None], digests: Digests) -> str:
        """Inputs count by their content, never by their path or date."""
        content = _map_paths(lambda path: digest_of(path, record_of(path), digests), self.input)
        settings = {name: v for name, v in self.settings.items() if name not in self.step.hints}
        return fingerprint(self.rule, self.step.version or __version__, settings, content)


def call_with(function: str, values: Mapping[str, Any], **offered: Any) -> Any:
    """Converts the values to the annotated types. Of `offered` it gets those that it names."""
    called = pkgutil.resolve_name(f"typetoken.{function}")
    types = typing.get_type_hints(called, include_extras=True)
    values = {**values, **{name: value for name, value in offered.items() if name in types}}
    return called(
        **{name: TypeAdapter(types[name]).validate_python(v) for name, v in values.items()}
    )


def main(arguments: Sequence[str]) -> int:
    collect_garbage_seldom()
    return execute(Call.of(*json.load(sys.stdin)), int(arguments[0]), arguments[1])


def execute(call: Call, threads: int, log_path: str) -> int:
    """Runs it as this process's job, and returns the exit status."""
    log_file = Path(log_path)
    for stop in (signal.SIGINT, signal.SIGTERM):  # unwind, so that finished states are kept
        signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    terminal = os.fdopen(os.dup(2), "w", errors="replace")  # before the log takes its place
    try:
        start_log(log_file)
        run(call, threads)
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = f"{call.rule} ran out of memory. Run fewer jobs at once, or give it more."
    except OSError as error:
        full = error.errno in DISK_FULL
        remedy = "Free some disk space and run again." if full else "Mend that and run again."
        message = f"{call.rule}: {error}. {remedy}"
    except SystemExit:
        tell("stopped by a signal", stopped=True)
        raise
    except Exception:
        trace = traceback.format_exc().strip()
        log.error(f"{BUG}\n{trace}", extra={"status": {"traceback": trace}})
        return 1
    else:
        return 0
    tell(f"error: {message}", error=message)
    if not JobLog.read(log_file).error:  # the log cannot be written either
        say(f"error: {message}", terminal)
    return 1


def run(call: Call, threads: int) -> None:
    started, digests = time.monotonic(), Digests()
    stamps = _stamps_of_given_files(call, digests)
    recipe = call.recipe(records.read, digests)
    values = {name: files for name, files in call.input.items() if name != INDIRECT}
    for name, setting in call.settings.items():  # a `Corpus`, say, has both files and settings
        values[name] = values[name] | setting if name in values else setting
    saved = folder_of(recipe, call.output.values())
    with ExitStack() as stack:
        for name, output in call.output.items():
            remove_drafts(Path(output))
            values[name] = stack.enter_context(atomic(Path(output)))
        needs = call_with(call.step.function, values, threads=threads, saved=saved) or []
        for path, before in stamps.items():
            if not os.path.exists(path) or stamp(path) != before:
                raise changed_meanwhile(path)
        refuse(file for output in call.output.values() for file in records.in_the_way(output))
        seconds = time.monotonic() - started
        megabytes = round(peak_megabytes())
        for name, output in call.output.items():  # before they appear, so that none lacks a record
            retire(output)
            record = records.Record(
                output=output, files=records.describe_files(values[name]), recipe=recipe,
                inputs=call.inputs, outputs=list(call.output.values()), needs=list(map(str, needs)),
                disposable=call.step.disposable, step=call.rule, threads=threads,
                seconds=round(seconds, 1), peak_mb=megabytes, packages=library_versions(),
                core_seconds=round(time.process_time(), 1), release=__version__,
            )  # fmt: skip
            records.write(record)
    discard_states(saved)
    tell(f"done in {seconds:.1f} s with {megabytes} MB", done=True)


def _stamps_of_given_files(call: Call, digests: Digests) -> dict[str, tuple[int, int, int]]:
    """The stamps of the user's files among the inputs. Fails if one changed since the planning."""
    stamps = {}
    for path in (str(file) for given in call.inputs for file in records.files_below(Path(given))):
        if (planned := digests.planned(path)) and not records.read(path):
            stamps[path] = stamp(path)
            if digests(path) != planned:
                raise changed_meanwhile(path)
    return stamps
