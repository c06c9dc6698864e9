"""The commands that run, check and prune a study."""

import os
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from pathlib import Path

from typetoken.cli.terminal import show
from typetoken.core.progress import say
from typetoken.files.workspace import Workspace
from typetoken.runner.launch import ROOT, STUDY, configs_in, snakemake_arguments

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


def run_arguments(parser: ArgumentParser) -> None:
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


def run(options: Namespace) -> int:
    """Run the study, and end with its answer and the path of its report."""
    from typetoken.runner import settled

    folder, rest = options.directory, options.for_snakemake
    given = for_snakemake(options, rest)
    request = settled.request_of(folder, configs_in(folder, options.configfile), rest)
    if request and settled.is_settled(folder, request):
        say("Nothing to be done: no file has changed since the last run.")
        _show_answer(folder)
        return 0
    from typetoken.runner.snakemake_hooks import run_snakemake  # Snakemake is slow to import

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


def check(options: Namespace) -> int:
    """Tokenise the corpus, then show what was read, the coverage, and the cost to expect."""
    from typetoken.plan.check.as_read import as_read, is_read
    from typetoken.plan.check.outlook import outlook
    from typetoken.plan.study import Study
    from typetoken.runner import asked
    from typetoken.runner.snakemake_hooks import INTERRUPTED, command_line, run_snakemake

    named = asked.named_in(command_line(options.for_snakemake).targets)  # to estimate, not to run
    rest = [argument for argument in options.for_snakemake if not asked.names_extra(argument)]
    folder = options.directory.absolute()
    failed, session = run_snakemake(for_snakemake(options, ["prepare", *rest]), options.verbose)
    if failed == INTERRUPTED or not session:
        return failed
    os.chdir(folder)
    study = Study(asked.switched_on(session.study.config, sorted(named)), ROOT)
    if is_read(study.corpus):  # also after a failure, which it may explain
        show(as_read(study.corpus, study.config.language))
    if not failed and session.running:
        show(["", *outlook(study)])
    return failed


def prune_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--dry-run", action="store_true", help="only list them")
    parser.add_argument("--states", action="store_true", help="delete all encoder states")


def prune(options: Namespace) -> None:
    """Delete the stored files and states that no study here uses."""
    from typetoken.core.progress import size
    from typetoken.runner.launch import lock
    from typetoken.runner.prune import Pruner

    os.chdir(options.directory)
    pruner = Pruner(options.dry_run)
    lock()
    total = 0
    for path, freed in pruner.prune(options.states):
        show([f"{size(freed):>10}  {path}"])
        total += freed
    print(f"{size(total):>10}  {'would be ' if options.dry_run else ''}freed")
