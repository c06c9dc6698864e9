"""Tokenise the corpus, then show what was read, the coverage and the time and disk to expect."""

import os
from argparse import ArgumentParser, Namespace

from typetoken.cli import run
from typetoken.cli.terminal import show


def arguments(parser: ArgumentParser) -> None:
    run.arguments(parser)


def main(options: Namespace) -> int:
    from typetoken.plan.as_read import as_read, is_read
    from typetoken.plan.outlook import outlook
    from typetoken.plan.study import Study
    from typetoken.runner import asked
    from typetoken.runner.engine import INTERRUPTED, command_line, run_snakemake
    from typetoken.runner.launch import ROOT

    named = asked.named_in(command_line(options.for_snakemake).targets)  # to estimate, not to run
    rest = [argument for argument in options.for_snakemake if not asked.names_extra(argument)]
    folder = options.directory.absolute()
    failed, session = run_snakemake(run.for_snakemake(options, ["prepare", *rest]), options.verbose)
    if failed == INTERRUPTED or not session:
        return failed
    os.chdir(folder)
    study = Study(asked.switched_on(session.study.config, sorted(named)), ROOT)
    if is_read(study.corpus):  # also after a failure, which it may explain
        show(as_read(study.corpus, study.config.language))
    if not failed and session.running:
        show(["", *outlook(study)])
    return failed
