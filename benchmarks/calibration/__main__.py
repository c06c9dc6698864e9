"""Runs every kind of test and interval on real plays between which nothing differs.

Prints the tables that docs/results.md sums up, and fails if a test or an interval does not hold.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from scipy.stats import binom

from benchmarks.calibration import occurrences, scores, shares, trained
from benchmarks.calibration.dealing import RATE, SETTINGS
from benchmarks.calibration.plays import Plays
from typetoken.config.encoders import SENSE_ENCODER

PARTS = {
    "encoder": occurrences.encoder,
    "collocates": occurrences.collocates,
    "senses": shares.senses,
    "frequencies": shares.frequencies,
    "static": trained.static,
}
LEAST_COVERAGE, LEVEL = 0.92, 0.01


def _table(outcomes: pd.DataFrame, title: str, form: str, last: str) -> Iterator[str]:
    yield from ("", f"| {title} | {' | '.join(SETTINGS)} | {last} |", "|---" * 6 + "|")
    for measure, rows in outcomes.groupby("measure", sort=False):
        cells = [rows["value"][rows["setting"] == setting] for setting in SETTINGS]
        shown = [
            form.format(sum=c.sum(), count=c.count(), mean=c.mean()) if len(c) else ""
            for c in (*cells, rows["value"])
        ]
        yield f"| {measure} | {' | '.join(shown)} |"


def faults(outcomes: pd.DataFrame) -> Iterator[str]:
    totals = outcomes.groupby(["measure", "kind"])["value"].agg(["sum", "count", "mean"])
    for (measure, kind), (total, count, mean) in totals.iterrows():
        if kind == "flags" and total > binom.ppf(1 - LEVEL, count, RATE):
            yield f"{measure}: a false flag in {total:.0f} of {count:.0f} draws"
        if kind == "covers" and mean < LEAST_COVERAGE:
            yield f"{measure}: its intervals cover {mean:.1%}"
        if kind == "power" and mean < totals.loc[(measure, "power in 0.3.0"), "mean"]:
            yield f"{measure}: less power than in 0.3.0"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("plays", nargs="+", type=Path, help="GerDraCor, with author and year")
    parser.add_argument("--folder", type=Path, help="keep the prepared plays and their states here")
    parser.add_argument("--study", type=Path, help="a finished default study, for the scores too")
    parser.add_argument("--encoder", default=SENSE_ENCODER)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--draws", type=int, default=200, help="a fifth of it where models train")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.folder or Path(scratch)).mkdir(exist_ok=True)
        plays = Plays(options.plays, folder, options.encoder)
        each = (PARTS[part](plays, options.draws, options.seed) for part in options.only)
        outcomes = pd.DataFrame(outcome for part in each for outcome in part)
    outcomes = outcomes.astype({"value": float})
    of_kind = {kind: outcomes[outcomes["kind"] == kind] for kind in ("flags", "covers")}
    power = outcomes[outcomes["kind"].str.startswith("power")]
    power = power.assign(measure=power["measure"] + power["kind"].str.removeprefix("power"))
    for table in (
        _table(of_kind["flags"], "draws with a false flag", "{sum:.0f} of {count}", "in all"),
        _table(of_kind["covers"], "95 % intervals that cover", "{mean:.0%}", "in all"),
        _table(power, "planted changes that are flagged", "{mean:.1%}", "in all"),
    ):
        print(*table, sep="\n")
    if options.study:
        print(*scores.table(options.draws, options.study, options.seed), sep="\n")
    if failed := list(faults(outcomes)):
        sys.exit("\n".join(failed))


if __name__ == "__main__":
    main()
