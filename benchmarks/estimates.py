"""Sets what a finished study's jobs took beside their requests, and beside `typetoken check`.

    python -m benchmarks.estimates FOLDER...

The requests come from Snakemake's logs in the folder. The status is 1 if a job exceeded one.
"""

import contextlib
import re
import sys
from collections import defaultdict
from pathlib import Path

from typetoken.config.load import validate
from typetoken.files import records
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace
from typetoken.plan.check.outlook import outlook
from typetoken.plan.study import Study
from typetoken.runner.launch import ROOT

HEADER = (
    "| rule | jobs | core-seconds | most MB, its request | most seconds, its request |\n"
    "|---|---|---|---|---|"
)
_JOB = re.compile(r"^(?:local)?(?:rule|checkpoint) (\w+):\n((?:    .*\n)+)", re.MULTILINE)
_UNITS = {"s": 1, "min": 60, "h": 3600}
# `check` has done these by the time it speaks.
_PREPARING = ("sources.", "encoder.fetch", "corpus.", "testsets.")


def _requests() -> dict[str, tuple[str, int, int]]:
    """By a job's first output: its rule, and the megabytes and seconds that it last asked for."""
    requests = {}
    for log in sorted(Path(".snakemake/log").glob("*.log")):
        for rule, lines in _JOB.findall(log.read_text(errors="replace")):
            patterns = (r"output: ([^,\n]+)", r"\bmem_mb=(\d+)", r"\bruntime=(\d+)")
            output, megabytes, minutes = (re.search(pattern, lines) for pattern in patterns)
            if output and megabytes and minutes:
                requests[output[1]] = rule, int(megabytes[1]), 60 * int(minutes[1])
    return requests


def _within_requests() -> bool:
    by_rule, within = defaultdict(list), True
    for output, (rule, megabytes, seconds) in _requests().items():
        if record := records.read(output):
            usage = (record.peak_mb, megabytes), (record.seconds, seconds)
            by_rule[rule].append((record.core_seconds, *usage))
    print(HEADER)
    for rule, jobs in sorted(by_rule.items()):
        core_seconds, *measures = zip(*jobs, strict=True)
        cells = []
        for used, asked in (max(pairs, key=lambda pair: pair[0] / pair[1]) for pairs in measures):
            within &= used <= asked
            note = " (too little)" if used > asked else ""
            cells.append(f"{used:,.0f}, {asked:,}{note}")
        print(f"| {rule} | {len(jobs)} | {sum(core_seconds):,.0f} | {' | '.join(cells)} |")
    return within


def _beside_check() -> None:
    manifest = read_stored(Path(Workspace.MANIFEST))
    made = filter(None, (records.read(job["output"]) for job in manifest["jobs"]))
    jobs = {r.recipe: r.core_seconds for r in made if not str(r.step).startswith(_PREPARING)}
    lines = [line for line in outlook(Study(validate(manifest["config"]), ROOT)) if "core," in line]
    number, unit = lines[-1].split(": ")[1].split()[:2]
    expected, taken = float(number) * _UNITS[unit], sum(jobs.values())
    print("", *lines, sep="\n")
    print(f"\ncheck expects {expected:,.0f} core-seconds, and the jobs took {taken:,.0f}.\n")


def main(folders: list[str]) -> int:
    within = True
    for folder in folders:
        with contextlib.chdir(folder):
            within &= _within_requests()
            _beside_check()
    return int(not within)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
