"""What a scholar takes away from a page: a reply's files, and the labels of its senses."""

import threading
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from typetoken.core.errors import InputError
from typetoken.explore.questions.concordance import Lines
from typetoken.explore.questions.export import drawn, export, printable
from typetoken.explore.questions.labels import checked_label, keep_labels, moved, named
from typetoken.explore.questions.reply import Reply
from typetoken.explore.questions.senses import Divided
from typetoken.files.spreadsheets import write_tsv
from typetoken.report.drawing import draw_and_save
from typetoken.report.tables import write_frame

MAX_EXPORTED_LINES = 100_000
_DRAWING = threading.Lock()  # matplotlib's settings are global


def exported(reply: Reply, name: str, ending: str) -> bytes:
    """One of the files that --export writes, or all of them as a zip file."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        file = folder / f"{name}.{ending}"
        if ending == "tsv" and isinstance(reply, Lines):
            if sum(group.hits for group in reply.groups) > MAX_EXPORTED_LINES:
                raise InputError(
                    f"A page exports up to {MAX_EXPORTED_LINES:,} lines. "
                    "Run its command with --export NAME."
                )
            write_tsv(file, *reply.every_row())
        elif ending == "tsv":
            write_frame(file, printable(reply.table))
        elif ending == "zip":
            with _DRAWING:
                endings = export(reply, folder / name)
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                for each in endings:
                    archive.write(folder / f"{name}{each}", f"{name}{each}")
        elif reply.draw:
            with _DRAWING:
                draw_and_save(lambda: drawn(reply), folder, name)
        else:
            raise InputError("This reply has no figure.")
        return file.read_bytes()


def teach(reply: Divided, form: Mapping[str, str]) -> None:
    """Gives a `usage` a `sense` or a new `name`; without a usage, gives the sense that name.

    Another tab may have renamed the sense since. The form lists some of its usages, which find it
    if they are still together.
    """
    usages = reply.further["usages"]
    sense_of = dict(zip(usages["usage"], usages["sense"].astype(str), strict=True))
    senses = {*sense_of.values(), *reply.labels["label"]}
    members, _, sense = form.get("sense", "").partition(" ")
    if sense not in senses:
        now = [sense_of.get(member, "") for member in members.split(",")]
        sense = now[0] if len(now) > 1 and len(set(now)) == 1 else ""
    if not sense and "sense" in form:
        raise InputError("That sense is gone, perhaps through another tab. Reload the page.")
    if usage := form.get("usage"):
        labels = moved(usages, reply.labels, usage, sense or checked_label(form.get("name", "")))
    else:
        labels = named(usages, reply.labels, {sense: checked_label(form.get("name", ""))})
    if len(labels):
        keep_labels(reply.word, labels)
