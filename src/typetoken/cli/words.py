"""The commands that look up one word in a finished study."""

import itertools
from argparse import ArgumentParser, Namespace

from typetoken.cli.search import conditions_in, where_argument
from typetoken.cli.terminal import aligned, quoted, results_of, show, word_arguments, wrapped

TYPICAL = 3  # sentences of each sense


def neighbours_arguments(parser: ArgumentParser) -> None:
    word_arguments(parser, "neighbours (default: 10)")
    parser.add_argument("--content", action="store_true", help="leave out function words and names")
    parser.add_argument("--group", help="in this one of the groups that 'change' compares")
    parser.set_defaults(count=10)


def _cell(word: str, cosine: float, share: float | None) -> str:
    return f"{cosine:.2f}{'' if share is None else f' {share:4.0%}'} {word}"


def neighbours(options: Namespace) -> None:
    """Show a word's nearest neighbours in all models."""
    from typetoken.explore.neighbours import OWN_WORDS

    results = results_of(options)
    word = results.term(options.word)
    by_model = results.neighbours(word, options.count, options.content, options.group)
    columns = [
        [model, *([_cell(*n) for n in near] or ["no vector"])] for model, near in by_model.items()
    ]
    show(aligned(list(itertools.zip_longest(*columns, fillvalue=""))))
    occurrences = results.count(word)
    show(["", f"'{word}' occurs {occurrences:,} time(s) in all. The numbers are cosines."])
    if any(other.share is not None for near in by_model.values() for other in near):
        show(["Per cent: the runs on resampled text in which the neighbour returns."])
    if not results.whole_vocabulary and options.group is None:
        show([OWN_WORDS])
    show(wrapped(results.caution(model for model, near in by_model.items() if near)))


def contexts_arguments(parser: ArgumentParser) -> None:
    word_arguments(parser, "sentences (default: the encoder's)")
    where_argument(parser)
    parser.add_argument("--group", help="only from this one of the groups that 'change' compares")


def contexts(options: Namespace) -> None:
    """Show the sentences behind a word's vector."""
    where = conditions_in(options.where)
    show(quoted(results_of(options).contexts(options.word, options.count, where, options.group)))


def senses_arguments(parser: ArgumentParser) -> None:
    word_arguments(parser, "occurrences (default: 100)")
    parser.set_defaults(count=100)


def senses(options: Namespace) -> None:
    """Cluster a word's occurrences and show typical ones."""
    clusters = results_of(options).senses(options.word, options.count)
    for number, sense in enumerate(clusters, 1):
        show([f"Sense {number}: {sense.share:.0%} ({len(sense.contexts)} occurrences)"])
        show(quoted(sense.contexts[:TYPICAL], "  "))
    apart = f"Silhouette: {clusters[0].silhouette:.2f}"
    show([apart if len(clusters) > 1 else "No clusters lie clearly apart."])
