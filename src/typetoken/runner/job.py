"""Runs one step: outputs appear whole or not at all, and the user's faults get a plain message."""

import gc
import json
import os
import signal
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from typetoken import __version__
from typetoken.core.errors import DISK_FULL, InputError
from typetoken.core.libraries import library_versions
from typetoken.core.memory import peak_megabytes
from typetoken.core.printable import say
from typetoken.core.progress import log
from typetoken.files import records
from typetoken.files.atomic import atomic, refuse, remove_drafts
from typetoken.files.digests import Digests, changed_meanwhile, stamp
from typetoken.files.retired import retire
from typetoken.files.saved import discard_states, folder_of
from typetoken.runner.call import INDIRECT, Call, call_with
from typetoken.runner.job_log import BUG, JobLog, start_log, tell


def main(arguments: Sequence[str]) -> int:
    gc.set_threshold(100_000)  # by default, imports and large tables set off thousands of sweeps
    threads, log_file = int(arguments[0]), Path(arguments[1])
    call = Call.of(*json.load(sys.stdin))
    for stop in (signal.SIGINT, signal.SIGTERM):  # unwind, so that finished states are kept
        signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    terminal = os.fdopen(os.dup(2), "w", errors="replace")  # before the log takes its place
    try:
        start_log(log_file)
        run(call, threads)
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = f"{call.id} ran out of memory. Run fewer jobs at once, or give it more."
    except OSError as error:
        full = error.errno in DISK_FULL
        remedy = "Free some disk space and run again." if full else "Mend that and run again."
        message = f"{call.id}: {error}. {remedy}"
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
    values = {name: files for name, files in call.input.items() if name != INDIRECT} | call.settings
    saved = folder_of(recipe, call.output.values())
    with ExitStack() as stack:
        for name, output in call.output.items():
            remove_drafts(Path(output))
            values[name] = stack.enter_context(atomic(Path(output)))
        needs = call_with(call.function, values, threads=threads, saved=saved) or []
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
                disposable=call.disposable, step=call.id, threads=threads,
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
