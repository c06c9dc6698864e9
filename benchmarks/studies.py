"""Whole commands beside those of release 0.3.0, in processor time with all their jobs.

Two run at a time, on a core each, so that all meet a machine that is equally busy. Downloads do not
count.
"""

import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import inputs
from benchmarks.harness import Timing, require, row
from benchmarks.release import CHECKOUT, unpacked
from typetoken.evaluation.analysis.ranking import AXES, is_centroid
from typetoken.files.atomic import remove
from typetoken.files.workspace import Workspace

GBERT = {"name": "gbert", "model": "deepset/gbert-base"}
RUN, RATED = ("run", "--cores", "1"), ["schm280", "gur350", "simlex999"]
_CORES = threading.Semaphore(2)


def _typetoken(checkout: Path, folder: Path, *arguments: str) -> Timing:
    """Its result is what it printed. Each folder compiles its kernels once."""
    kernels = Path("kernels", folder.name).absolute()
    variables = {"PYTHONPATH": str(checkout / "src"), "NUMBA_CACHE_DIR": str(kernels)}
    with _CORES, (log := folder / "run.log").open("w") as file:
        child = subprocess.Popen(
            [sys.executable, "-m", "typetoken", *arguments],
            cwd=folder,
            env=os.environ | variables | {"OMP_NUM_THREADS": "1"},
            stdout=file,
            stderr=file,
        )
        _, status, used = os.wait4(child.pid, 0)
    require(status == 0, f"see {log}")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Timing([used.ru_utime + used.ru_stime], log.read_text(), megabytes)


def _both(name: str, config: dict[str, Any], *arguments: str) -> list[Timing]:
    """In the new folders `name`-0.3.0 and `name`."""
    checkouts = unpacked("0.3.0"), CHECKOUT
    folders = Path(f"{name}-0.3.0").absolute(), Path(name).absolute()
    for checkout, folder in zip(checkouts, folders, strict=True):
        remove(folder)
        folder.mkdir()
        if config:
            (folder / "study.yaml").write_text(json.dumps(config))
        if arguments[0] == "run":
            _typetoken(checkout, folder, "run", "fetch")
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda *both: _typetoken(*both, *arguments), checkouts, folders))


def together(stages: Iterable[Callable[[], Iterator[str]]]) -> Iterator[str]:
    """Their rows, while no core waits for a baseline."""
    unpacked("0.3.0")
    with ThreadPoolExecutor() as pool:
        yield from itertools.chain.from_iterable(pool.map(lambda stage: list(stage()), stages))


def small_study() -> Iterator[str]:
    """One count model and a table of pairs. A first round, which compiles, does not count."""
    lines = [passage.text for passage in itertools.islice(inputs.passages(), 40)]
    Path("lines.txt").write_text("\n".join(lines), encoding="utf-8")
    words = [word for word, _ in Counter(re.findall(r"\w+", " ".join(lines))).most_common(9)]
    lot = random.Random(1)
    pairs = (f"{a}\t{b}\t{lot.random():.2f}\n" for a, b in itertools.combinations(words, 2))
    Path("pairs.tsv").write_text("".join(pairs), encoding="utf-8")
    config = {
        "corpus": [{"path": "../lines.txt"}],
        "testsets": [{"name": "pairs", "task": "relatedness", "path": "../pairs.tsv"}],
        "static": [{"name": "counts", "algorithm": "ppmi", "dim": 10, "min_count": 1}],
        "encoders": [],
    }
    rounds = [_both("small", config, *RUN) for _ in range(4)][1:]
    theirs, ours = (
        Timing([one.typical for one in side], peak_mb=side[0].peak_mb)
        for side in zip(*rounds, strict=True)
    )
    yield row("a study of 40 lines", theirs, ours)


def default_study() -> Iterator[str]:
    yield row("the default study", *_both("default", {}, *RUN))
    folder = Path("default").absolute()
    fast = _scores(folder)
    # With 0.3.0's states, only what that release did not read is left to encode in float32.
    shutil.copytree(
        Path("default-0.3.0", Workspace.STORES), folder / Workspace.STORES, dirs_exist_ok=True
    )
    encoders = json.dumps([GBERT | {"contexts": 5, "precision": "float32"}])
    targets = Workspace.SCORES, Workspace.GRID_SCORES
    _typetoken(CHECKOUT, folder, "run", *targets, "--config", f"encoders={encoders}")
    for (name, scores), exact in zip(fast.items(), _scores(folder).values(), strict=True):
        moved = (scores - exact).abs()
        yield f"| {name} against float32 | | | {moved.max():.4f} at most, of {moved.count()} | |"


def _scores(folder: Path) -> dict[str, pd.Series]:
    scores = pd.read_table(folder / Workspace.SCORES)
    grid = pd.read_table(folder / Workspace.GRID_SCORES).set_index(["testset", *AXES], drop=False)
    is_main = grid["testset"].isin(RATED) & is_centroid(grid)
    return {
        "its encoder's scores": scores["score"][scores["model"].str.startswith("gbert")],
        "its centroid cells on the rated sets": grid["score"][is_main],
        "the rest of its grid": grid["score"][~is_main],
    }


def comparison(plays: Path) -> Iterator[str]:
    """By GBERT and `collocates`. 0.3.0 insists on a test set, which this target does not score."""
    config = {
        "corpus": [{"path": str(plays), "where": {"year": "1750-1899"}}],
        "testsets": ["gur65"],
        "static": [],
        "encoders": [GBERT],
        "change": {"by": "year", "width": 50, "max_words": 60},
    }
    timings = _both("comparison", config, "run", "results/change", *RUN[1:])
    yield row("comparing 60 words in three periods of the plays", *timings)


def agreement(graphs: Path) -> Iterator[str]:
    timings = _both("agreement", {}, "benchmark", str(graphs), "--encoder", "deepset/gbert-base")
    theirs, ours = (re.findall(r"correlation: (\S+)", timing.result)[0] for timing in timings)
    yield row(f"ranking change in {graphs.stem}: ρ = {theirs} and {ours}", *timings)
