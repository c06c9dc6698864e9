"""Time and memory at ten times the text, and at ten times the words."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import extraction, grid, inputs, text
from benchmarks.harness import Timing, apart, race
from typetoken.embeddings.states.store import WordStates
from typetoken.files.arrow import read_facts

HEADER = "| stage | from, to | seconds | peak MB |\n|---|---|---|---|"
WORDS = (1000, 10_000)


def tokeniser(name: str, words: int) -> Callable[[], Any]:
    return lambda: inputs.tokenise(name, words)


def _requests(number: int) -> None:
    # Half precision halves the wait; the way that time and memory grow is the same.
    precision = "bfloat16" if extraction.has_bfloat16() else "float32"
    inputs.request(f"scale{number}", inputs.some_words(number, 2), 1, precision)


def _items(number: int) -> Path:
    words = WordStates(Path(f"scale{number}/index")).words
    grid.made_up_items("similarity", words, number).write(Path(f"scale{number}/items"))
    return Path(f"scale{number}/items")


def grid_job(number: int) -> Callable[[], Any]:
    from typetoken.evaluation.grid.score import score_grid

    items = _items(number)
    return lambda: score_grid(items.with_name("index"), items, items.with_name("grid"), "all")


def scoring_job(number: int) -> Callable[[], Any]:
    from typetoken.core.outline import ModelInfo
    from typetoken.embeddings.distil.distiller import export_cell
    from typetoken.evaluation.scoring.evaluate import evaluate

    items, model = _items(number), ModelInfo(name="m", algorithm="distilled")
    vectors = items.with_name("vectors")

    def work() -> None:
        export_cell(items.with_name("index"), vectors, "sum-median-median")
        evaluate(
            items,
            items,
            {"m": vectors},
            {},
            {},
            inputs.COUNTS,
            items.with_name("evaluation"),
            [model],
            1,
            False,
        )

    return work


def _row(stage: str, sizes: str, small: Timing, large: Timing) -> str:
    seconds = f"{small.typical:.3g}, {large.typical:.3g}"
    return f"| {stage} | {sizes} | {seconds} | {small.peak_mb:,.0f}, {large.peak_mb:,.0f} |"


def scale(tokenised: list[Timing]) -> Iterator[str]:
    sentences = [
        sum(read_facts(p, "counts")["sentences"] for _, p in inputs.shards(n))
        for n in ("small", "large")
    ]
    sizes = "{:,} to {:,} sentences".format(*sentences)
    yield _row("tokenising", sizes, *tokenised)
    yield _row(
        "sampling", sizes, *race(*([text.sampler, name, WORDS[1]] for name in ("small", "large")))
    )
    sizes = "{:,} to {:,} words".format(*WORDS)
    yield _row("sampling", sizes, *race(*([text.sampler, "large", number] for number in WORDS)))
    for number in WORDS:
        apart(_requests, number)
    yield _row(
        "extraction", sizes, *race(*([extraction.tuned, f"scale{n}"] for n in WORDS), rounds=1)
    )
    for number in WORDS:
        inputs.index(f"scale{number}")
    yield _row("grid", sizes, *race(*([grid_job, number] for number in WORDS), rounds=1))
    yield _row("export and scoring", sizes, *race(*([scoring_job, n] for n in WORDS), rounds=1))
