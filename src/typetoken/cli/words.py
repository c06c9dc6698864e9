"""The commands that look up one word in a finished study."""

import itertools
from argparse import Namespace
from collections.abc import Iterable, Iterator

from typetoken.cli.search import conditions_in
from typetoken.cli.terminal import aligned, show, wrapped
from typetoken.explore.neighbours import OWN_WORDS
from typetoken.explore.results import Results
from typetoken.explore.text.contexts import Context

TYPICAL = 3  # sentences of each sense


def _cell(word: str, cosine: float, share: float | None) -> str:
    return f"{cosine:.2f}{'' if share is None else f' {share:4.0%}'} {word}"


def _quoted(contexts: Iterable[Context], indent: str = "") -> Iterator[str]:
    for context in contexts:
        yield f"{indent}{context}"
        yield f"{indent}    {context.source}"


def neighbours(options: Namespace) -> None:
    results = Results(options.directory)
    word = results.term(options.word)
    by_model = results.neighbours(word, options.count, options.content, options.group)
    columns = [
        [model, *([_cell(*n) for n in near] or ["no vector"])] for model, near in by_model.items()
    ]
    show(aligned(list(itertools.zip_longest(*columns, fillvalue=""))))
    occurrences = results.count(word)
    show(["", f"'{word}' occurs {occurrences:,} time(s) in all. The numbers are cosines."])
    show(wrapped(*results.forms(word).sentences(word)))
    if any(other.share is not None for near in by_model.values() for other in near):
        show(["Per cent: the runs on resampled text in which the neighbour returns."])
    if options.group is not None:
        show(["Neighbours come from the words that all groups have. An encoder has too few there."])
    elif results.has_distilled and not results.whole_vocabulary:
        show([OWN_WORDS])
    show(wrapped(results.caution(model for model, near in by_model.items() if near)))


def contexts(options: Namespace) -> None:
    results, where = Results(options.directory), conditions_in(options.where)
    show(_quoted(results.contexts(options.word, options.count, where, options.group)))


def senses(options: Namespace) -> None:
    clusters = Results(options.directory).senses(options.word, options.count)
    for number, sense in enumerate(clusters, 1):
        show([f"Sense {number}: {sense.share:.0%} ({len(sense.contexts)} occurrences)"])
        show(_quoted(sense.contexts[:TYPICAL], "  "))
    apart = f"Silhouette: {clusters[0].silhouette:.2f}"
    show([apart if len(clusters) > 1 else "No clusters lie clearly apart."])
