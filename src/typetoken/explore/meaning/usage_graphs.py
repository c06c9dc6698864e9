"""Usages with people's judgements, in the layout of the Diachronic Word Usage Graphs (DWUG)."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typetoken.core.errors import InputError, located_at
from typetoken.explore.meaning.usages import Usage
from typetoken.files.spreadsheets import parse_number

NOISE = "-1"
_PART_OF_SPEECH = re.compile(r"_(nn|vb|jj|rb)$")
_USES = ("identifier", "grouping", "context", "indexes_target_token")
Folder = Any  # a Path, or its like inside a zip file


@dataclass(frozen=True)
class UsageGraphs:
    usages: list[Usage]
    senses: list[str | None]  # of each usage; None where people gave it none
    change: dict[str, float]  # between the groups


def read_usage_graphs(path: Path, variant: str | None = None) -> UsageGraphs:
    """`variant` names a folder in `clusters` and in `stats`; by default `opt`, or else the last."""
    root = _root(path)
    variants = [entry.name for entry in _inside(root / "stats") if entry.is_dir()]
    if variant and variant not in variants:
        raise InputError(f"{path} has no stats/{variant}. Choose from: {', '.join(variants)}.")
    variant = variant or ("opt" if "opt" in variants or not variants else variants[-1])
    folders = [entry for entry in _inside(root / "data") if entry.is_dir()]
    words = _words([_nfc(folder.name) for folder in folders])
    clustered = {_nfc(file.name): file for file in _inside(root / "clusters" / variant)}
    usages, senses = [], []
    for folder, (name, word) in zip(folders, words.items(), strict=True):
        file = clustered.get(f"{name}.csv")
        labels = dict(cells for _, cells in _rows(file, "identifier", "cluster")) if file else {}
        for location, (identifier, group, text, span) in _rows(folder / "uses.csv", *_USES):
            with located_at(location):
                if not (offsets := re.fullmatch(r"(\d+):(\d+)", span)):
                    raise InputError(f"'{span}' is no span. Write it like 12:18.")
                usages.append(Usage(word, group, text, *map(int, offsets.groups())))
            senses.append(None if (label := labels.get(identifier, NOISE)) == NOISE else label)
    change, stats = {}, root / "stats" / variant / "stats_groupings.csv"
    graded_rows = _rows(stats, "lemma", "change_graded") if stats.exists() else ()
    for location, (name, graded) in graded_rows:
        with located_at(location):
            if _nfc(name) in words and graded.lower() not in ("", "nan"):
                change[words[_nfc(name)]] = parse_number(graded)
    if not change and not any(senses):
        raise InputError(f"{path} has no judgements in stats/{variant} or clusters/{variant}.")
    return UsageGraphs(usages, senses, change)


def _root(path: Path) -> Folder:
    if not path.is_dir() and not zipfile.is_zipfile(path):
        raise InputError(f"{path} is neither a folder nor a zip file. Name one with usage graphs.")
    top: Folder = path if path.is_dir() else zipfile.Path(path)
    for root in (top, *_inside(top)):
        if any((folder / "uses.csv").exists() for folder in _inside(root / "data")):
            return root
    raise InputError(f"{path} has no data/<word>/uses.csv. Name a folder or zip file that has.")


def _inside(folder: Folder) -> list[Folder]:
    return sorted(folder.iterdir(), key=lambda entry: entry.name) if folder.is_dir() else []


def _nfc(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _words(names: list[str]) -> dict[str, str]:
    """Each graph's lemma. Where two share one, spaces that no encoder sees keep them apart."""
    words: dict[str, str] = {}
    for name in names:
        word = _PART_OF_SPEECH.sub("", name)
        while word in words.values():
            word += " "
        words[name] = word
    return words


def _rows(file: Folder, *columns: str) -> Iterator[tuple[str, list[str]]]:
    """Separated by tabs and never quoted, whatever their names say."""
    try:
        header, *lines = re.split(r"\r?\n", file.read_bytes().decode("utf-8-sig"))
    except (UnicodeDecodeError, FileNotFoundError, KeyError) as error:
        raise InputError(f"{file} cannot be read as UTF-8 text ({error}).") from None
    names = header.split("\t")
    if missing := [column for column in columns if column not in names]:
        raise InputError(
            f"{file}, line 1: there is no column '{missing[0]}'. Separate them by tabs."
        )
    indices = list(map(names.index, columns))
    for number, line in enumerate(lines, 2):
        location, cells = f"{file}, line {number}", line.split("\t")
        if len(cells) > max(indices):
            yield location, [cells[index] for index in indices]
        elif line.strip():
            raise InputError(f"{location}: expected {len(names)} columns, not {len(cells)}.")
