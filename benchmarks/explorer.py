"""Times a word's page in a finished German study, and puts ten clients on the server."""

import argparse
import html
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import requests

from benchmarks.harness import require

WORDS = ["Ehre", "Freiheit", "Liebe", "Stadt", "Zeit", "Tugend", "Fluss", "Geld", "Herz"]
SCOPES = {"the whole corpus": "", "periods of 50 years": "&by=year&width=50"}
COMMANDS = ("concordance", "frequency", "collocates", "neighbours")
CLIENTS, ROUNDS = 10, (200, 1000)  # pages
_WAITING = re.compile(r'data-from="([^"]+)" aria-busy')
_KINDS = ("word", "concordance", "frequency", "collocates", "neighbours", "field", "passages")


def _fetched(address: str) -> str:
    """Asks again while the server sends its progress, as the page's script does."""
    while (response := requests.get(address, timeout=600)).status_code == 202:
        pass
    require(response.ok and 'role="alert"' not in response.text, f"{address} failed")
    return response.text


def _visit(root: str, address: str) -> tuple[float, float]:
    """The seconds until the first part has come, and until all have."""
    started = time.perf_counter()

    def arrival(part: str) -> float:
        _fetched(root + html.unescape(part))
        return time.perf_counter() - started

    page = _fetched(root + address)
    waiting, seconds = _WAITING.findall(page), time.perf_counter() - started
    with ThreadPoolExecutor(6) as connections:
        arrivals = list(connections.map(arrival, waiting))
    arrivals += [seconds] if page.count("data-from=") > len(waiting) or not waiting else []
    return min(arrivals), max(arrivals)


def _commands(study: Path, word: str) -> float:
    started = time.perf_counter()
    for command in COMMANDS:
        whole = [sys.executable, "-m", "typetoken", command, word]
        subprocess.run(whole, cwd=study, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def pages(root: str, study: Path) -> Iterator[str]:
    yield "| a word's page | first content | all parts |\n|---|---|---|"
    yield "| the very first | {:.2f} s | {:.2f} s |".format(*_visit(root, "word?q=Haus"))
    wholes = []
    for name, scope in SCOPES.items():
        columns = list(zip(*(_visit(root, f"word?q={w}{scope}") for w in WORDS), strict=True))
        wholes.append(statistics.median(columns[1]))
        cells = (f"{statistics.median(each):.2f} s (at most {max(each):.2f})" for each in columns)
        yield f"| of {len(WORDS)} new words in {name} | {' | '.join(cells)} |"
    yield "| of *der* | {:.2f} s | {:.2f} s |".format(*_visit(root, "word?q=der"))
    seconds = statistics.median(_commands(study, word) for word in WORDS[:3])
    yield f"\nIts four commands take {seconds:.1f} s, or {seconds / wholes[0]:.1f} times as long."


def _at_rest(server: psutil.Process) -> float:
    """Its megabytes, a few seconds after the last request."""
    time.sleep(3)
    return server.memory_info().rss / 1e6


def load(root: str, server: psutil.Process) -> Iterator[str]:
    """The first round fills the caches, so growth shows in the next."""
    words = re.findall(r'href="word\?q=([^"]+)"', _fetched(root))
    draw = random.Random(1)
    for count in ROUNDS:
        addresses = [
            f"{kind}?q={draw.choice(words)}&sentence={draw.randrange(100_000)}"
            for kind in draw.choices([*_KINDS, "document", ""], k=count)
        ]
        before, started = _at_rest(server), time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(lambda address: _visit(root, address), addresses))
        yield (
            f"{count:,} pages for {CLIENTS} clients in "
            f"{time.perf_counter() - started:.0f} s, and none failed. "
            f"Memory went from {before:,.0f} to {_at_rest(server):,.0f} MB."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--only-pages", action="store_true", help="leave out the ten clients")
    options = parser.parse_args()
    command = [sys.executable, "-m", "typetoken", "explore", "--no-browser"]
    with subprocess.Popen(command, cwd=options.study, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address = process.stdout.readline().split()[1]
            print(*pages(address, options.study), sep="\n", flush=True)
            for line in () if options.only_pages else load(address, psutil.Process(process.pid)):
                print(line, flush=True)
        finally:
            process.kill()
