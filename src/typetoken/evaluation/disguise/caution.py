"""Which model to take for a question about the corpus, and what to say of one that fails."""

import csv
from collections.abc import Container, Iterable
from pathlib import Path

from typetoken.core.errors import listing
from typetoken.files import older_releases
from typetoken.files.workspace import Workspace


def _rows(table: Path) -> list[dict[str, str]]:
    if not table.exists():
        return []
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def most_faithful(tables: Path) -> str | None:
    """The model that the report advises for questions about these texts, if it advises one."""
    rows = (row for row in _rows(tables / "two_answers.tsv") if row["question"] == "corpus")
    return next((older_releases.upgrade_answer(row)["advised"] or None for row in rows), None)


def failing_models(*folders: Path) -> list[str]:
    """The models that the folders' tables of disguised scores, if any, mark as failing."""
    rows = (row for folder in folders for row in _rows(folder / Workspace.DISGUISED_TABLE))
    return list(dict.fromkeys(row["model"] for row in rows if row["fails"] == "True"))


def caution(models: Iterable[str], failing: Container[str]) -> str:
    """The warning for a result that rests on these models, or "" if none of them fails."""
    if not (names := [model for model in models if model in failing]):
        return ""
    fails, them, its = ("fail", "them", "Their") if names[1:] else ("fails", "it", "Its")
    return (
        f"{listing(names)} {fails} in disguise: a word's spelling can mislead {them}, whatever the "
        f"sentences say. {its} results may owe more to the language at large than to these texts, "
        "so check them against the sentences."
    )
