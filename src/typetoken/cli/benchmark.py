"""The command that scores an encoder on usage graphs."""

import logging
import math
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from typetoken.cli.terminal import show

if TYPE_CHECKING:
    from typetoken.explore.meaning.agreement import Estimate

SEED = 1


def benchmark_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("graphs", type=Path, help="a folder or zip file of usage graphs in DWUG's layout")
    add(
        "--encoder",
        default="deepset/gbert-base",
        help="a hub name or folder (default: %(default)s)",
    )
    add("--language", default="german", help="that of the usages (default: %(default)s)")
    add("--variant", help="the judgements' folder in stats/ (default: opt, or else the last)")
    add("--precision", default="float32", help="float32 (the default), bfloat16 or float16")
    add("--device", default="auto", choices=["auto", "cpu", "cuda", "mps"], help="default: auto")
    add("--allow-pickle", action="store_true", help="load a pytorch_model.bin that you trust")


def benchmark(options: Namespace) -> None:
    """Score an encoder against people's judgements of change and senses."""
    from typetoken.explore.meaning.agreement import change_agreement, sense_agreement
    from typetoken.explore.meaning.usage_graphs import read_usage_graphs
    from typetoken.explore.meaning.usages import EncodedUsages

    logging.basicConfig(format="%(message)s")
    logging.getLogger("typetoken").setLevel(logging.INFO)
    graphs = read_usage_graphs(options.directory / options.graphs, options.variant)
    settings = options.language, options.precision, options.device, options.allow_pickle
    encoded = EncodedUsages(graphs.usages, options.encoder, *settings)
    words = [usage.word for usage in graphs.usages]
    show([f"{len(words):,} usages of {len(set(words)):,} words, read by {options.encoder}"])
    if graphs.change:
        estimate = change_agreement(encoded.change(), graphs.change, SEED)
        show([f"Change, Spearman's correlation: {_shown(estimate)}"])
    if any(graphs.senses):
        several, single, split = sense_agreement(words, encoded.senses(), graphs.senses, SEED)
        show([f"Several senses, mean adjusted Rand index: {_shown(several)}"])
        show([f"One sense, split all the same: {split} of {single} words"])


def _shown(estimate: "Estimate") -> str:
    if math.isnan(estimate.value):
        return f"none, with {estimate.words} word(s)"
    return "{1:.2f} (95 % interval {2:.2f} to {3:.2f}) on {0} words".format(*estimate)
