"""Times whole commands in finished German studies of several sizes, and collocates beside NLTK."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import HEADER, race, require, row

GROUPS = ["--width", "50", "--where", "year=1750-1899"]
ENCODER = [*GROUPS, "--encoder", "builtin:senses"]
FIELD = ["Zorn", "Wut", "Hass", "Grimm", "Groll", "Ärger", "Rache", "Unmut", "Eifer", "Neid"]
AT_ONCE = {
    "`concordance`": ["concordance", "Ehre"],
    "`collocates`": ["collocates", "Ehre"],
    "`collocates` in three periods": ["collocates", "Ehre", *GROUPS],
    "`frequency` of a field of ten words": ["frequency", *FIELD, "--field", "anger"],
    "`neighbours` of three seeds": ["neighbours", *FIELD[:3]],
    "`passages`": ["passages", "Der Vater verstößt die Tochter, weil sie einen Armen liebt."],
    "`keywords` of three periods": ["keywords", *GROUPS],
}
# In this order, in a folder that has stored no states.
ENCODING = {
    "`senses` of a new word": ["senses", "Ehre", *ENCODER],
    "`compare`, the very first": ["compare", "Liebe", *ENCODER],
    "`compare` of a new word": ["compare", "Geist", *ENCODER],
}
AGAIN = {
    "`senses` again": ENCODING["`senses` of a new word"],
    "`compare` again": ["compare", "Geist", *ENCODER],
}
ROUNDS, WORD, WINDOW = 3, "Ehre", 5


def _timed(command: Sequence[str], study: Path, compiled: str) -> tuple[float, float]:
    """Seconds on the clock, and peak megabytes. The code is compiled, as an installed one is."""
    variables = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    variables |= {"PYTHONPYCACHEPREFIX": compiled} if sys.dont_write_bytecode else {}
    started, whole = time.perf_counter(), [sys.executable, "-m", "typetoken", *command]
    process = subprocess.Popen(whole, cwd=study, env=variables, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    require(not status, f"{command[0]} failed")
    return time.perf_counter() - started, used.ru_maxrss / 1000


def commands(studies: Sequence[Path], compiled: str) -> Iterator[str]:
    yield f"| seconds, and peak MB | {' | '.join(study.name for study in studies)} |"
    yield "|---" * (1 + len(studies)) + "|"
    _timed(["senses", "Tugend", "-n", "5", *ENCODER], studies[0], compiled)  # compiles the kernels
    for name, command in (AT_ONCE | ENCODING | AGAIN).items():
        cells = []
        for study in studies:
            runs = [
                _timed(command, study, compiled)
                for _ in range(1 if name in ENCODING else 1 + ROUNDS)
            ]
            seconds, megabytes = zip(*runs[-ROUNDS:], strict=True)
            cells.append(f"{statistics.median(seconds):.1f}, {max(megabytes):,.0f}")
        yield f"| {name} | {' | '.join(cells)} |"


def _nltk(study: Path) -> Callable[[], dict[str, int]]:
    from nltk.collocations import BigramCollocationFinder

    from typetoken.explore.opened import Finished
    from typetoken.explore.text.search import Search

    os.chdir(study)
    search, tokens = Search(Finished(study).index), list[str | None]()
    names = np.array([*search.lexicon.names.to_pylist(), None], object)
    for block in search.blocks():  # NLTK pairs no word with None, so that parts the sentences
        words = block.words(np.arange(len(names) - 1), search.lexicon.term_of)
        tokens += list(names[np.insert(words, np.cumsum(block.sizes).repeat(WINDOW), -1)])

    def count() -> dict[str, int]:
        together = Counter[str]()
        for (a, b), times in BigramCollocationFinder.from_words(
            tokens, WINDOW + 1
        ).ngram_fd.items():
            if a == WORD:
                together[b] += times
            if b == WORD:
                together[a] += times
        return dict(together)

    return count


def _ours(study: Path) -> Callable[[], dict[str, int]]:
    from typetoken import Results

    def count() -> dict[str, int]:
        return Results(study).collocates(WORD).set_index("collocate")["count"].to_dict()

    count()  # so that imports do not count, as NLTK's do not
    return count


def against_nltk(study: Path) -> str:
    peer, ours = race([_nltk, study], [_ours, study], rounds=1)
    require(peer.result == ours.result, "the collocates' counts")
    return row(f"collocates in {study.name}, against NLTK", peer, ours)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+", type=Path, help="the first also meets NLTK")
    studies = [study.absolute() for study in parser.parse_args().studies]
    with tempfile.TemporaryDirectory() as compiled:
        for line in commands(studies, compiled):
            print(line, flush=True)
    print("", HEADER, against_nltk(studies[0]), sep="\n")
