"""The typetoken command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from typetoken import __version__
from typetoken.cli import archive, axes, benchmark, init, search, study, words
from typetoken.core.errors import STOPPED, InputError
from typetoken.core.progress import harmless, say

# A command has its function's name and docstring, and imports what is slow only when it runs.
COMMANDS = {
    init.init: init.init_arguments,
    study.check: study.run_arguments,
    search.concordance: search.concordance_arguments,
    search.frequency: search.frequency_arguments,
    study.run: study.run_arguments,
    words.neighbours: words.neighbours_arguments,
    words.contexts: words.contexts_arguments,
    words.senses: words.senses_arguments,
    axes.axis: axes.axis_arguments,
    axes.association: axes.association_arguments,
    archive.archive: archive.archive_arguments,
    benchmark.benchmark: benchmark.benchmark_arguments,
    study.prune: study.prune_arguments,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="typetoken", description="Static or distilled word vectors: which suit your corpus?"
    )
    parser.add_argument("--version", action="version", version=f"typetoken {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for command, add_arguments in COMMANDS.items():
        name, summary = command.__name__, command.__doc__
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.add_argument(
            "-d", "--directory", type=Path, default=Path(),
            help="the study's folder (default: here)",
        )  # fmt: skip
        added.set_defaults(main=command)
        add_arguments(added)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and "for_snakemake" not in options:
        parser.error(harmless(f"unrecognized arguments: {' '.join(rest)}"))
    options.for_snakemake = rest
    try:
        return options.main(options) or 0
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say(STOPPED)
        return 130
