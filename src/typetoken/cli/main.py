"""The typetoken command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from typetoken import __version__
from typetoken.cli import (
    archive,
    association,
    axis,
    benchmark,
    check,
    concordance,
    contexts,
    frequency,
    init,
    neighbours,
    prune,
    run,
    senses,
)
from typetoken.core.errors import STOPPED, InputError
from typetoken.core.printable import harmless, say

# Each has `arguments` and `main`, and imports what is slow only when it runs.
COMMANDS = (
    init,
    check,
    concordance,
    frequency,
    run,
    neighbours,
    contexts,
    senses,
    axis,
    association,
    archive,
    benchmark,
    prune,
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="typetoken", description="Static or distilled word vectors: which suit your corpus?"
    )
    parser.add_argument("--version", action="version", version=f"typetoken {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for module in COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], module.__doc__
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.add_argument(
            "-d", "--directory", type=Path, default=Path(),
            help="the study's folder (default: here)",
        )  # fmt: skip
        added.set_defaults(main=module.main)
        module.arguments(added)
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
