"""The command that packs a study for publication."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from typetoken.files.workspace import Workspace
from typetoken.runner.launch import ROOT

DEFAULT = "study.zip"


def archive_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, help=f"default: {DEFAULT} in the study's folder"
    )
    parser.add_argument(
        "--sentences", action="store_true",
        help="keep the sentences that the report and the tables quote from the corpus",
    )  # fmt: skip
    parser.add_argument("--vectors", action="store_true", help="add the word vectors")
    parser.add_argument(
        "--field", action="append", default=[], metavar="NAME",
        help="also publish this field of the documents' metadata; may be repeated",
    )  # fmt: skip


def archive(options: Namespace) -> None:
    """Write a finished study into one file for a data repository."""
    from typetoken.core.progress import size
    from typetoken.files.atomic import fresh_file
    from typetoken.publish.archive import Contents, write_archive
    from typetoken.runner.launch import lock

    target = fresh_file(options.file or options.directory / DEFAULT, ".zip")
    os.chdir(options.directory)
    if Path(Workspace.LOCK).exists() and os.access(Workspace.LOCK, os.W_OK):
        lock()  # a run would change the results meanwhile
    written = write_archive(
        target, ROOT, Contents(options.sentences, options.vectors, options.field)
    )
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
