"""Scoring a large test set and a look-up in a large model, beside release 0.2.0.

A contender imports only when it runs, so that it gets its own release's modules. The inputs are
random: neither side's work depends on the values.
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import apart, race, require, row
from benchmarks.release import use_release

PAIRS, WORDS, SIZE = 100_000, 500_000, 300


def _write_study(folder: Path, words: int, pairs: int) -> None:
    """As much of a finished study as the two need, with Zipf's counts."""
    from typetoken.core.vectors import write_vectors
    from typetoken.files.arrow import write_table
    from typetoken.files.versioned_json import write_stored
    from typetoken.files.workspace import Workspace

    random, names = np.random.default_rng(1), [f"wort{number}" for number in range(words)]
    config = {
        "seed": 1, "language": "german", "corpus": [{"path": "text.txt"}], "testsets": ["men"],
        "static": [{"name": "m", "algorithm": "word2vec"}], "encoders": [], "grid": "none",
    }  # fmt: skip
    write_stored(folder / Workspace.MANIFEST, {"config": config, "jobs": []})
    vectors, index = (folder / p.format(model="m") for p in (Workspace.VECTORS, Workspace.OFFSETS))
    for path in (vectors, index):
        path.parent.mkdir(parents=True, exist_ok=True)
    rows = ((name, random.standard_normal(SIZE, np.float32)) for name in names)
    write_vectors(vectors, words, SIZE, rows)
    counts = 5 * words // np.arange(1, words + 1)
    write_table(folder / Workspace.COUNTS, "counts", {"word": names, "count": counts})
    items = [
        [[names[a], names[b]], round(random.uniform(0, 10), 2)]
        for a, b in (words * random.random((pairs, 2)) ** 3).astype(int)
    ]
    listed = {"task": "similarity", "items": items, "total": pairs, "phrases": 0}
    (folder / "items.json").write_text(json.dumps(listed))


def _index(folder: Path) -> None:
    from typetoken.files.vectors import index_vectors
    from typetoken.files.workspace import Workspace

    index_vectors(*(folder / p.format(model="m") for p in (Workspace.VECTORS, Workspace.OFFSETS)))


def scorer(folder: Path, old: bool) -> Callable[[], Any]:
    from pkgutil import resolve_name

    if old:
        use_release("0.2.0")
    evaluate = resolve_name(f"typetoken.{'' if old else 'evaluation.'}scoring.evaluate:evaluate")
    model = sys.modules[evaluate.__module__].ModelInfo(name="m", algorithm="word2vec")
    items, result = folder / "items.json", folder / "evaluation.json"
    vectors, index = folder / "results/vectors/m.bin", folder / "work/static/m.offsets.arrow"
    files = [[vectors], []] if old else [{"m": vectors}, {"m": index}, {}]

    def work() -> list[float]:
        if not old:
            _index(folder)
        evaluate(items, items, *files, folder / "work/counts.arrow", result, [model], 1, False)
        (score,) = json.loads(result.read_text())["models"]["m"]["scores"]
        parts = [score, *score["bands"].values()]
        return [value for part in parts for value in (part["value"], *part["bootstrap"])]

    return work


def finder(folder: Path, old: bool) -> Callable[[], Any]:
    if old:
        use_release("0.2.0")
    from typetoken import Results

    return lambda: [(n.word, n.cosine) for n in Results(folder).neighbours("wort7")["m"]]


def large_test_set(pairs: int = PAIRS) -> Iterator[str]:
    """With the intervals of the score and of each frequency band. Indexing is timed too."""
    apart(_write_study, folder := Path("large-test-set"), 50_000, pairs)
    (theirs,) = race([scorer, folder, True], rounds=1)
    (ours,) = race([scorer, folder, False])
    require(np.allclose(theirs.result, ours.result, rtol=0, atol=1e-9), "bootstrap scores")
    yield row(f"scoring {pairs:,} pairs, with intervals", theirs, ours)


def large_model(words: int = WORDS) -> Iterator[str]:
    """From opening the study to the first word's neighbours."""
    apart(_write_study, folder := Path("large-model"), words, 0)
    (folder / "work/static/m.offsets.arrow").unlink(missing_ok=True)
    theirs, unindexed = race([finder, folder, True], [finder, folder, False])
    apart(_index, folder)
    (indexed,) = race([finder, folder, False])
    for note, ours in (("", indexed), (", without an index", unindexed)):
        names, cosines = zip(*theirs.result, strict=True)
        require(names == tuple(name for name, _ in ours.result), "neighbours")
        require(np.allclose(cosines, [value for _, value in ours.result], atol=1e-6), "cosines")
        yield row(f"`neighbours` in {words:,} × {SIZE}{note}", theirs, ours)
