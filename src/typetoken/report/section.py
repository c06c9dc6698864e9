"""An extra's results: its folder of tables and figures, and its section of the report."""

import copy
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.report.drawing import Drawing, draw_and_save, label_boxes
from typetoken.report.tables import words_of, write_frame

ROWS_SHOWN = 200
VERSION = 3  # the first had no questions, words and links; the second no caveats


class Section:
    """Collects the blocks of an extra's section, and writes its tables and figures to a folder.

    Each word that it shows gets a page. report/tables.py says which columns hold words.
    """

    def __init__(self, name: str, title: str, folder: Path) -> None:
        folder.mkdir()
        self._folder, self._heading = folder, {"name": name, "title": title}
        self._blocks: list[dict[str, Any]] = []
        self._questions: list[dict[str, Any]] = []
        self._words: dict[str, None] = {}
        self._prefix = ""

    def part(self, name: str | None) -> "Section":
        """A view that adds to this section; with a name, under a heading and in a subfolder."""
        part = copy.copy(self)
        if name:
            (self._folder / name).mkdir(exist_ok=True)
            self.heading(name)
            part._prefix = f"{name}/"
        return part

    def mention(self, words: Iterable[str]) -> list[str]:
        self._words |= dict.fromkeys(words := list(words))
        return words

    def asks(
        self,
        question: str,
        answer: str,
        words: Iterable[str] = (),
        models: Iterable[str] = (),
        about: Mapping[str, str] | None = None,
        caveats: Iterable[str] = (),
    ) -> None:
        """Add a question to the report's opening, linked to the next block. It uses `models`.

        `about` has a sentence for each word that the user named, which follows that word.
        """
        question += f" ({self._prefix[:-1]})" if self._prefix else ""
        asked: dict[str, Any] = {
            "question": question,
            "answer": answer,
            "words": self.mention(words),
        }
        asked |= {"about": {word: (about or {})[word] for word in self.mention(about or ())}}
        asked |= {"caveats": list(caveats), "models": list(models)}
        self._questions.append(asked | {"block": len(self._blocks)})

    def rests_on(self, models: Iterable[str]) -> None:
        """Mark where the page warns if one of these models fails in disguise, which it looks up."""
        self.data("models", list(models))

    def heading(self, text: str) -> None:
        self._blocks.append({"kind": "heading", "text": text})

    def say(self, text: str, words: Iterable[str] = ()) -> None:
        """Add a paragraph, followed by the words as links."""
        self._blocks.append({"kind": "text", "text": text, "words": self.mention(words)})

    def warn(self, text: str) -> None:
        self._blocks.append({"kind": "warning", "text": text})

    def table(self, name: str, title: str, rows: pd.DataFrame, shown: int = ROWS_SHOWN) -> None:
        """Add a table. A word's rows also go on its page, unless they hold neighbours."""
        if rows.empty:
            return
        name = self._prefix + name
        write_frame(self._folder / f"{name}.tsv", rows)
        by_word = "word" in rows and not {"neighbour", "neighbours"} & set(rows)
        kept = (rows if by_word else rows.head(shown)).to_dict("records")
        self.mention(words_of(kept[:shown]))
        self._blocks.append(
            {"kind": "table", "name": name, "title": title, "rows": kept[:shown]}
            | {"total": len(rows), "by_word": kept if by_word else []}
        )

    def figure(self, name: str, caption: str, draw: Drawing) -> None:
        """Add a figure and write its table, which a later table of the same name replaces."""
        name = self._prefix + name
        figure, rows = draw_and_save(draw, self._folder, name)
        links = label_boxes(set(words_of(rows.to_dict("records"))), figure)
        self.mention(link["word"] for link in links)
        self._blocks.append({"kind": "figure", "name": name, "caption": caption, "links": links})

    def data(self, kind: str, value: Any) -> None:
        """Add a block of a special kind, such as "methods" or "code", for the templates."""
        self._blocks.append({"kind": kind, "data": value})

    def write(self, path: Path) -> None:
        parts = {"blocks": self._blocks, "questions": self._questions, "words": list(self._words)}
        write_stored(path, self._heading | parts, VERSION, indent=None)


def read_section(path: Path) -> dict[str, Any]:
    section: dict[str, Any] = {"questions": [], "words": []} | read_stored(path, VERSION)
    blocks = [{"words": [], "links": [], "by_word": []} | block for block in section["blocks"]]
    defaults: dict[str, Any] = {"models": [], "about": {}, "caveats": []}
    return section | {"blocks": blocks, "questions": [defaults | q for q in section["questions"]]}
