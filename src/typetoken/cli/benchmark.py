"""The command that scores an encoder on usage graphs."""

import math
from argparse import Namespace

from typetoken.cli.terminal import log_plainly, show
from typetoken.core.errors import amount
from typetoken.explore.meaning.agreement import Estimate, change_agreement, sense_agreement
from typetoken.explore.meaning.usage_graphs import read_usage_graphs
from typetoken.explore.meaning.usages import EncodedUsages


def benchmark(options: Namespace) -> None:
    log_plainly()
    graphs = read_usage_graphs(options.directory / options.graphs, options.variant)
    settings = options.language, options.precision, options.device, options.allow_pickle
    encoded = EncodedUsages(graphs.usages, options.encoder, *settings, options.reach)
    words = [usage.word for usage in graphs.usages]
    show([f"{len(words):,} usages of {len(set(words)):,} words, read by {options.encoder}"])
    if graphs.change:
        estimate = change_agreement(encoded.change(), graphs.change)
        show([f"Change, Spearman's correlation: {_shown(estimate)}"])
    if any(graphs.senses):
        several, single, split = sense_agreement(words, encoded.senses(), graphs.senses)
        show([f"Several senses, mean adjusted Rand index: {_shown(several)}"])
        show([f"One sense, split all the same: {split} of {single} words"])


def _shown(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return f"none, with {amount(estimate.words, 'word')}"
    if math.isnan(estimate.low):
        return f"{estimate.value:.2f} on {amount(estimate.words, 'word')}, too few for an interval"
    return "{1:.2f} (95 % interval {2:.2f} to {3:.2f}) on {0} words".format(*estimate)
