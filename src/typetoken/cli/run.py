"""Run the study, and end with its answer and the path of its report."""

import os
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from pathlib import Path

from typetoken.cli.terminal import show
from typetoken.core.printable import say
from typetoken.files.workspace import Workspace
from typetoken.runner.launch import STUDY, configs_in, snakemake_arguments

HANDED_ON = """\
Anything else goes to Snakemake. These are the ones that you may need:
  --cores N             use at most N cores (default: all); fewer need less memory
  --config KEY=VALUE    overrule a key of the config, such as seed=2
  -n, --dry-run         only list the jobs
  -k, --keep-going      go on with other jobs when one fails
  --profile FOLDER      run on a cluster, with the profile of 'init --slurm'
  --sdm conda           run each job in a pinned conda environment
  TARGET                an extra to add, such as curves; 'fetch' to download only;
                        or one result, such as results/terms.tsv
Write targets before --configfile and --config, which take several values."""


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--configfile", "--configfiles", type=Path, nargs="+", action="extend", default=[],
        metavar="FILE", help=f"default: {STUDY} if it exists, else the default study",
    )  # fmt: skip
    parser.add_argument(
        "--verbose", action="count", default=0,
        help="show Snakemake's own account of every job; twice, also its debugging output",
    )  # fmt: skip
    parser.epilog, parser.formatter_class = HANDED_ON, RawDescriptionHelpFormatter
    parser.set_defaults(for_snakemake=[])


def for_snakemake(options: Namespace, rest: list[str]) -> list[str]:
    debugging = ["--verbose"] if options.verbose > 1 else []
    return [*debugging, *snakemake_arguments(options.directory, options.configfile, rest)]


def main(options: Namespace) -> int:
    from typetoken.runner import settled

    folder, rest = options.directory, options.for_snakemake
    given = for_snakemake(options, rest)
    request = settled.request_of(folder, configs_in(folder, options.configfile), rest)
    if request and settled.is_settled(folder, request):
        say("Nothing to be done: no file has changed since the last run.")
        _show_answer(folder)
        return 0
    from typetoken.runner.engine import run_snakemake  # Snakemake is slow to import

    os.environ[settled.WHOLE_RUN] = request
    status, session = run_snakemake(given, options.verbose)
    if not status and session and session.agenda:
        if not session.has_worked:
            say("Nothing to be done: all is up to date.")
        elif not session.agenda.has_report:
            say("Done.")
        if session.agenda.has_report:
            _show_answer(folder)
    return status


def _show_answer(folder: Path) -> None:
    if (answer := folder / Workspace.ANSWER).exists():
        show(["", *answer.read_text(encoding="utf-8").splitlines()])
    show(["", f"The report: {os.path.abspath(folder / Workspace.REPORT)}"])
