"""What to say beside a result about the corpus, if its model fails in disguise."""

import csv
from collections.abc import Container, Iterable
from pathlib import Path

from typetoken.core.errors import listing
from typetoken.files.workspace import Workspace


def failing_models(*folders: Path) -> list[str]:
    """The models that the folders' tables of disguised scores, if any, mark as failing."""
    failing: list[str] = []
    for table in filter(Path.exists, (folder / Workspace.DISGUISED_TABLE for folder in folders)):
        with table.open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t")
            failing += [row["model"] for row in rows if row["fails"] == "True"]
    return list(dict.fromkeys(failing))


def caution(models: Iterable[str], failing: Container[str]) -> str:
    """The warning for a result that rests on these models, or "" if none of them fails."""
    if not (names := [model for model in models if model in failing]):
        return ""
    fails, goes, its = ("fail", "they go", "their") if names[1:] else ("fails", "it goes", "its")
    return (
        f"{listing(names)} {fails} in disguise: {goes} by how a word is spelled more than by how "
        f"these texts use it. Read {its} results as facts about the language, not about this "
        "corpus."
    )
