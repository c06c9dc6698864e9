"""The senses that a scholar has given some usages. These files are inputs, and never change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from typetoken.config.questions import kept_label_files, label_folder
from typetoken.core.errors import InputError
from typetoken.core.progress import harmless
from typetoken.explore.questions.occurrences import Found
from typetoken.files.atomic import atomic
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import write_tsv
from typetoken.files.tables import MAX_TITLE_ROWS, read_rows, tidied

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


def label_files(word: str, named: str | None) -> list[Path]:
    """The later ones overrule the earlier."""
    if named and not Path(named).expanduser().is_file():
        raise InputError(
            f"The table of labels {named} does not exist. --export writes one to fill."
        )
    return [*kept_label_files(word), *([Path(named).expanduser()] if named else [])]


def _columns(cells: Sequence[str]) -> dict[str, int]:
    names = [cell.casefold() for cell in cells]
    found = {name: names.index(name) for name in COLUMNS if name in names}
    return found if "label" in found and len(found) > 1 else {}


def _plain(label: str) -> str:
    return " ".join(harmless(tidied(label)).split())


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
        if label := re.sub(r"^'(?=[-=+@])", "", _plain(label)):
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
    given, lacking = dict[int, str](), []
    spelt = {label.label.casefold(): label.label for label in labels}  # as it was last written
    for label in labels:
        if (number := place.get(label.usage, place.get(_letters(label.sentence)))) is None:
            lacking.append(label)
        else:
            given[number] = spelt[label.label.casefold()]
    if (count := len(set(given.values()))) > MAX_LABELS:
        raise InputError(f"The labels name {count} senses, but at most {MAX_LABELS} can be taught.")
    return found.rows.loc[list(given)].assign(label=list(given.values())), lacking


def keep_labels(word: str, usages: pd.DataFrame) -> Path:
    """Adds a new file to the word's folder, so that no one's edits are overwritten."""
    name = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.tsv"
    if (last := max((file.name for file in kept_label_files(word)), default="")) > name:
        name = f"{re.sub(r'~[-0-9]+.tsv$', '', last)}~{name}"  # so that it comes last, and holds
    path = label_folder(word) / name
    with atomic(path) as draft:
        write_tsv(draft, COLUMNS, usages[list(COLUMNS)].itertuples(index=False))
    return path


def checked_label(name: str) -> str:
    if not 0 < len(label := _plain(name)) <= LONGEST_LABEL:
        raise InputError(f"Give the sense a name of up to {LONGEST_LABEL} characters.")
    return label


def _examples(usages: pd.DataFrame, marked: pd.DataFrame) -> pd.DataFrame:
    """Labels that keep each sense as it is: the marked usages, and of clusters the most typical."""
    if marked["label"].nunique() > 1:
        return marked
    typical = usages.groupby("sense", sort=False).head(EXAMPLES)
    examples = pd.concat([marked, typical.assign(label=typical["sense"].astype(str))])
    return examples.drop_duplicates("usage")


def _new(labels: pd.DataFrame, marked: pd.DataFrame) -> pd.DataFrame:
    """Without what is kept already, so that the scholar's own tables keep their say on that."""
    if labels["label"].str.casefold().nunique() > MAX_LABELS:
        raise InputError(f"At most {MAX_LABELS} senses can be taught. Give two the same name.")
    return labels[labels["label"] != labels["usage"].map(marked.set_index("usage")["label"])]


def named(usages: pd.DataFrame, marked: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """The labels to keep, so that these senses get new names."""
    examples = _examples(usages, marked)
    senses = list(examples["label"].unique())
    for old, new in names.items():
        if old not in senses or not 0 < len(new) <= LONGEST_LABEL:
            raise InputError(
                f"--name {old}={new}: name one of {', '.join(senses)}, as in {senses[0]}=NAME."
            )
    return _new(examples.assign(label=[names.get(old, old) for old in examples["label"]]), marked)


def moved(usages: pd.DataFrame, marked: pd.DataFrame, usage: str, label: str) -> pd.DataFrame:
    """The labels to keep, so that one usage has this sense, which may be a new one."""
    if (row := usages[usages["usage"] == usage]).empty:
        raise InputError("That sentence is not among these usages any more. Reload the page.")
    labels = pd.concat([row.assign(label=label), _examples(usages, marked)])
    return _new(labels.drop_duplicates("usage"), marked)
