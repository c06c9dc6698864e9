"""The commands that start, run, check, archive and prune a study.

Each imports its own machinery, so that a run with nothing to do ends at once.
"""

import os
import shutil
from argparse import Namespace
from pathlib import Path

from typetoken.cli.arguments import ARCHIVE
from typetoken.cli.terminal import show
from typetoken.core.errors import InputError, amount
from typetoken.core.progress import say, size
from typetoken.files.atomic import atomic, fresh_file
from typetoken.files.workspace import Workspace
from typetoken.runner import settled
from typetoken.runner.launch import ROOT, configs_in, lock, snakemake_arguments

INDEXED = 500_000_000  # words; a larger corpus is indexed only if a question is asked


def init(options: Namespace) -> None:
    from typetoken.cli.starter import language_of, starter_config
    from typetoken.sources.local import find_texts

    options.directory.mkdir(parents=True, exist_ok=True)
    os.chdir(options.directory)
    texts, config = options.texts, options.configfile
    fresh_file(config)
    files, _ = find_texts(texts, "The folder of texts")
    if Path(texts).is_dir() and Path.cwd().is_relative_to(Path(texts).resolve()):
        raise InputError(
            f"The study would lie inside '{texts}' and read its own results as text. "
            "Run this beside that folder, or give a pattern such as '*.txt'."
        )
    if not (language := options.language):
        language, share = language_of(files)
        print(
            f"The texts seem to be {language.title()}, as {share:.0%} of a sample is. "
            "If not, remove the config and name the language with --language."
        )
    with atomic(config) as draft:
        draft.write_text(starter_config(texts, language, options.slurm), encoding="utf-8")
    if options.slurm and not os.path.lexists("slurm"):
        with atomic(Path("slurm")) as draft:
            shutil.copytree(ROOT / "profiles/slurm", draft)
    texts = f"{amount(len(files), 'file')} in {language.title()}"
    print(f"Wrote {config} for {texts}. Next: typetoken check")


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
    from typetoken.corpus.index.tokens import TokenIndex
    from typetoken.corpus.prepared import Prepared
    from typetoken.files.arrow import read_facts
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
        if (read := Prepared.read()) and read_facts(Path(Workspace.COUNTS), "counts")[
            "words"
        ] <= INDEXED:
            TokenIndex(read[0])  # so that the first question is as quick as the others
    return failed


def archive(options: Namespace) -> None:
    from typetoken.publish.archive import Contents, write_archive

    target = fresh_file(options.file or options.directory / ARCHIVE, ".zip")
    os.chdir(options.directory)
    if Path(Workspace.LOCK).exists() and os.access(Workspace.LOCK, os.W_OK):
        lock()  # a run would change the results meanwhile
    contents = Contents(options.sentences, options.vectors, options.field)
    written = write_archive(target, ROOT, contents)
    print(
        f"Wrote {target} ({size(target.stat().st_size)}): the report, {written.tables} tables "
        f"and {written.figures} figures."
    )
    if not options.sentences:
        print("It quotes no sentence of the corpus; --sentences keeps those.")
    if written.fields:
        print(f"It lists the compared documents with these fields: {', '.join(written.fields)}.")
    if written.withheld_fields:
        print(f"Left out, unless --field names them: {', '.join(written.withheld_fields)}.")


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
