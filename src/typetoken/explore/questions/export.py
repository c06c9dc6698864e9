"""A reply as files that are fit to print: a titled figure, tables with few digits, and its text."""

import tempfile
import textwrap
from pathlib import Path

import pandas as pd

from typetoken.core.rounding import DIGITS, rounded_rows
from typetoken.explore.questions.reply import Reply
from typetoken.files.atomic import fresh_file, move
from typetoken.report.drawing import Drawn, draw_and_save, headed
from typetoken.report.tables import write_frame

FEW_DIGITS = 3


def printable(rows: pd.DataFrame) -> pd.DataFrame:
    """Rates keep a further digit, which tells 1.04 per million from 0.996."""
    digits = DIGITS if "per_million" in rows and "ratio" not in rows else FEW_DIGITS
    return pd.DataFrame(rounded_rows(rows, digits), columns=rows.columns).astype(rows.dtypes)


def drawn(reply: Reply) -> Drawn:
    assert reply.draw
    return headed(reply.draw(), reply.title, reply.size), printable(reply.table)


def export(reply: Reply, name: Path) -> list[str]:
    """Writes all files or none, and returns their endings."""
    name.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=name.parent, prefix=".") as folder:
        drafts = Path(folder)
        if reply.draw:
            draw_and_save(lambda: drawn(reply), drafts, name.name)
        tables = {"": reply.table} | {f"-{key}": rows for key, rows in reply.further.items()}
        for ending, rows in (
            tables | ({} if reply.whole is None else {"-all": reply.whole})
        ).items():
            write_frame(drafts / f"{name.name}{ending}.tsv", printable(rows))
        paragraphs = map(
            textwrap.fill, (reply.title, reply.size, *reply.said, *reply.notes, *reply.caveats)
        )
        text = "\n\n".join(paragraphs) + "\n"
        (drafts / f"{name.name}.txt").write_text(text, "utf-8", "backslashreplace")
        targets = {file: fresh_file(name.with_name(file.name)) for file in sorted(drafts.iterdir())}
        for file, target in targets.items():
            move(file, target)
    return [target.name.removeprefix(name.name) for target in targets.values()]
