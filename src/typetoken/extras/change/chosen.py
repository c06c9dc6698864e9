"""The stored list of a comparison's words."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from typetoken.files.stored import read_stored, write_stored

VERSION = 2


class Presence(BaseModel):
    """How often, in how many documents and by how many authors each group has a word."""

    count: list[int]
    documents: list[int]
    authors: list[int]


class ComparedWords(BaseModel):
    totals: list[int]  # each group's words
    words: dict[str, Presence]
    context: list[str]  # the commonest content words, which describe the others
    donors: dict[int, int]  # by index: words with a planted change, and whose sentences they get
    named: list[str] = []  # the terms that the config asks for

    def write(self, path: Path) -> None:
        write_stored(path, self.model_dump(), VERSION, indent=None)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**read_stored(path, VERSION))
