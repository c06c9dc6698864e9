"""The senses that a scholar has given some usages. These files are inputs, and never change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.progress import harmless
from typetoken.explore.questions.occurrences import Found
from typetoken.files.atomic import atomic, is_clutter
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import write_tsv
from typetoken.files.tables import MAX_TITLE_ROWS, read_rows, tidied
from typetoken.files.workspace import Workspace

COLUMNS = ("usage", "label", "sentence")
MAX_LABELS, LONGEST_LABEL = 20, 60
MAX_SEARCHED = 100_000  # occurrences whose sentences are read to find one without a known `usage`
EXAMPLES = 10  # of each cluster, which are kept when one is named
_SHIFT = 16  # an id leaves out that many bits of its sentence's hash


class Label(NamedTuple):
    usage: str
    label: str
    sentence: str
    location: str


def usage_ids(rows: pd.DataFrame) -> list[str]:
    """By the sentence and the place in it. No spreadsheet takes one for a number."""
    return [
        f"u{own >> _SHIFT:012x}-{start}"
        for own, start in zip(rows["own"], rows["start"], strict=True)
    ]


def folder_of(word: str) -> Path:
    return Path(Workspace.LABELS.format(word=re.sub(r"[^\w-]", "_", word)[:100]))


def label_files(word: str, named: str | None) -> list[Path]:
    """The later ones overrule the earlier."""
    kept = sorted(file for file in folder_of(word).glob("*") if not is_clutter(file.name))
    if named and not Path(named).expanduser().is_file():
        raise InputError(
            f"The table of labels {named} does not exist. --export writes one to fill."
        )
    return [*filter(Path.is_file, kept), *([Path(named).expanduser()] if named else [])]


def _columns(cells: Sequence[str]) -> dict[str, int]:
    names = [cell.casefold() for cell in cells]
    found = {name: names.index(name) for name in COLUMNS if name in names}
    return found if "label" in found and len(found) > 1 else {}


def read_labels(path: Path) -> Iterator[Label]:
    rows = read_rows(InputFile(path), 2, lambda rows: any(map(_columns, rows)))
    headers = ((n, _columns(row.cells)) for n, row in enumerate(rows[:MAX_TITLE_ROWS]))
    header, columns = next((entry for entry in headers if entry[1]), (0, {}))
    if not columns:
        raise InputError(
            f"{path} needs a column 'label', and one of 'usage' and 'sentence'. "
            "'typetoken senses' writes such a table with --export."
        )
    seen: dict[str, str] = {}
    for line, cells in rows[header + 1 :]:
        given = {name: cells[n] for name, n in columns.items() if n < len(cells)}
        usage, label, sentence = (given.get(name, "") for name in COLUMNS)
        location = f"{path}, line {line}"
        if label := re.sub(r"^'(?=[-=+@])", "", " ".join(harmless(tidied(label)).split())):
            if len(label) > LONGEST_LABEL or not (usage or sentence):
                raise InputError(f"{location}: expected a usage, and a short name as its label.")
            if seen.setdefault(usage or sentence, label.casefold()) != label.casefold():
                raise InputError(f"{location}: this usage has another label above. Keep one.")
            yield Label(usage.lower(), label, sentence, location)
    if not seen:
        raise InputError(f"{path} has no label. Write senses' names into its column 'label'.")


def _letters(sentence: str) -> str:
    return "".join(re.findall(r"[\w\[\]]", sentence.casefold()))


def labelled(labels: Sequence[Label], found: Found) -> tuple[pd.DataFrame, list[Label]]:
    """Their rows with a column `label`, and those that the corpus lacks.

    A usage's id changes if its text is read otherwise, and then its sentence finds it.
    """
    hashes = {int(m[1], 16) for each in labels if (m := re.match(r"u([\da-f]{12})-", each.usage))}
    rows = found.rows[pd.Index(found.rows["own"].to_numpy() >> _SHIFT).isin(hashes)]
    place = dict(zip(usage_ids(rows)[::-1], rows.index[::-1], strict=True))
    if any(label.sentence and label.usage not in place for label in labels):
        rows = found.rows[:MAX_SEARCHED]
        for number, context in reversed(list(zip(rows.index, found.contexts(rows), strict=True))):
            place |= dict.fromkeys(map(_letters, (context.sentence, str(context))), number)
        place.pop("", None)
    given, lacking, spelt = dict[int, str](), [], dict[str, str]()
    for label in labels:
        if (number := place.get(label.usage, place.get(_letters(label.sentence)))) is None:
            lacking.append(label)
        else:
            given[number] = spelt.setdefault(label.label.casefold(), label.label)
    if (count := len(set(given.values()))) > MAX_LABELS:
        raise InputError(f"The labels name {count} senses, but at most {MAX_LABELS} can be taught.")
    return found.rows.loc[list(given)].assign(label=list(given.values())), lacking


def keep_labels(word: str, usages: pd.DataFrame) -> Path:
    """Adds a new file to the word's folder, so that no one's edits are overwritten."""
    path = folder_of(word) / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.tsv"
    with atomic(path) as draft:
        write_tsv(draft, COLUMNS, usages[list(COLUMNS)].itertuples(index=False))
    return path


def named(usages: pd.DataFrame, marked: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """Labels that give these senses new names: the marked usages, or else the most typical."""
    senses = list(map(str, usages["sense"].unique()))
    for old, new in names.items():
        if old not in senses or not 0 < len(new) <= LONGEST_LABEL:
            raise InputError(
                f"--name {old}={new}: name one of {', '.join(senses)}, as in {senses[0]}=NAME."
            )
    if marked["label"].nunique() > 1:
        taken = marked.assign(sense=marked["label"])
    else:
        taken = usages.groupby("sense", sort=False).head(EXAMPLES)
    return taken.assign(label=[names.get(str(sense), str(sense)) for sense in taken["sense"]])
