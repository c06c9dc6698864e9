"""Measures each stage beside its peer, and checks that the two agree."""

import argparse
import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from benchmarks import (
    extraction,
    grid,
    harness,
    inputs,
    lookups,
    reading,
    runtimes,
    scale,
    sense_encoder,
    studies,
    text,
    training,
    training_scores,
)
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.files.inputs import InputFile
from typetoken.files.versioned_json import write_words

STAGES: dict[str, Callable[[], Iterator[str]]] = {
    "letters": reading.letters,
    "tagged-tei": reading.tagged_tei,
    "refusal": reading.refusal,
    "tokenising": text.tokenising,
    "sampling": text.sampling,
    "extraction": extraction.extraction,
    "int8": runtimes.runtimes,
    "grid": grid.distilling,
    "scoring": grid.scoring,
    "pairs": lookups.large_test_set,
    "neighbours": lookups.large_model,
    "training": training.training,
    "small-study": studies.small_study,
}
# These need data of the user's, which the option of their name gives.
WITH_DATA = {
    "plays": (studies.comparison, "a folder of TEI plays, to compare three periods of"),
    "usages": (studies.agreement, "German usage graphs, to rank change in"),
    "large": (sense_encoder.against_large, "German usage graphs, for the sense encoder to read"),
}
GROWTH = ("scale", "training-growth")
SIZES = {"small": 2_200_000, "large": 22_000_000}  # the default corpus, and ten times that


def main() -> None:
    parser = argparse.ArgumentParser(prog="run-benchmarks", description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[], help="default: the default study's")
    parser.add_argument(
        "--words", type=Path, help="the words to sample (default: drawn from the corpus)"
    )
    for name, (_, description) in WITH_DATA.items():
        parser.add_argument(f"--{name}", type=lambda path: Path(path).absolute(), help=description)
    names = [*STAGES, "default-study", *WITH_DATA, *GROWTH]
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--tokens", action="store_true", help="only compare all tokens with NLTK's")
    parser.add_argument("--scores", action="store_true", help="only compare the engines' scores")
    parser.add_argument(
        "--folder", type=Path, help="keep the prepared inputs here, to profile with"
    )
    options = parser.parse_args()
    corpus = list(map(os.path.abspath, options.corpus))
    words = options.words and read_word_list(InputFile(options.words))
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        with contextlib.chdir(folder):
            harness.apart(inputs.download, corpus)
            if words:
                write_words(Path("given-words.json"), words)
            if options.tokens:
                print(*text.identical_tokens())
            elif options.scores:
                for row in training_scores.scores():
                    print(row, flush=True)
            else:
                given = {n: getattr(options, n) for n in WITH_DATA if getattr(options, n)}
                further = {name: partial(WITH_DATA[name][0], path) for name, path in given.items()}
                _measure(options.only, {"default-study": studies.default_study} | further)


def _measure(stages: list[str], long: Mapping[str, Callable[[], Iterator[str]]]) -> None:
    tokenised = []
    if "scale" in stages or not inputs.COUNTS.exists():
        tokenised = harness.race(*([scale.tokeniser, *size] for size in SIZES.items()), rounds=1)
        harness.apart(inputs.count, "small")
    print(harness.HEADER)
    for name, stage in STAGES.items():
        for row in stage() if name in stages else ():
            print(row, flush=True)
    if chosen := [stage for name, stage in long.items() if name in stages]:
        print(*studies.together(chosen), sep="\n", flush=True)
    if set(GROWTH) & set(stages):
        print(f"\n{scale.HEADER}")
    for name, rows in zip(GROWTH, (scale.scale(tokenised), training.growth()), strict=True):
        for row in rows if name in stages else ():
            print(row, flush=True)


if __name__ == "__main__":
    main()
