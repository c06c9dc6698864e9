"""The commands that run, check and prune a study."""

import os
from argparse import Namespace
from pathlib import Path

from typetoken.cli.terminal import show
from typetoken.core.progress import say, size
from typetoken.files.workspace import Workspace
from typetoken.runner import settled
from typetoken.runner.launch import ROOT, configs_in, lock, snakemake_arguments


def for_snakemake(options: Namespace, rest: list[str]) -> list[str]:
    debugging = ["--verbose"] if options.verbose > 1 else []
    return [*debugging, *snakemake_arguments(options.directory, options.configfile, rest)]


def run(options: Namespace) -> int:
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
        has_report = Workspace.REPORT in session.agenda.outputs
        if not session.has_worked:
            say("Nothing to be done: all is up to date.")
        elif not has_report:
            say("Done.")
        if has_report:
            _show_answer(folder)
    return status


def _show_answer(folder: Path) -> None:
    if (answer := folder / Workspace.ANSWER).exists():
        show(["", *answer.read_text(encoding="utf-8").splitlines()])
    show(["", f"The report: {os.path.abspath(folder / Workspace.REPORT)}"])


def check(options: Namespace) -> int:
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


def prune(options: Namespace) -> None:
    from typetoken.runner.prune import Pruner

    os.chdir(options.directory)
    if Path(Workspace.USAGE).parent.exists():  # leave no lock in a folder without a study
        lock()  # first, or a run could finish after its notes were read
    total = 0
    for path, freed in Pruner(options.dry_run).prune(options.states):
        show([f"{size(freed):>10}  {path}"])
        total += freed
    print(f"{size(total):>10}  {'would be ' if options.dry_run else ''}freed")
