"""Delete the stored files and states that no study here uses."""

import os
from argparse import ArgumentParser, Namespace

from typetoken.cli.terminal import show


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--dry-run", action="store_true", help="only list them")
    parser.add_argument("--states", action="store_true", help="delete all encoder states")


def main(options: Namespace) -> None:
    from typetoken.core.progress import size
    from typetoken.runner.lock import lock
    from typetoken.runner.prune import Pruner

    os.chdir(options.directory)
    pruner = Pruner(options.dry_run)
    lock()
    total = 0
    for path, freed in pruner.prune(options.states):
        show([f"{size(freed):>10}  {path}"])
        total += freed
    print(f"{size(total):>10}  {'would be ' if options.dry_run else ''}freed")
