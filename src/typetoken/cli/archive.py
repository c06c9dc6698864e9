"""The command that packs a study for publication."""

import os
from argparse import Namespace
from pathlib import Path

from typetoken.cli.arguments import ARCHIVE
from typetoken.core.progress import size
from typetoken.files.atomic import fresh_file
from typetoken.files.workspace import Workspace
from typetoken.publish.archive import Contents, write_archive
from typetoken.runner.launch import ROOT, lock


def archive(options: Namespace) -> None:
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
