"""Test words that have exchanged spellings, so that only the corpus can tell what they mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from typetoken.core.vectors import Vectors
from typetoken.files.versioned_json import read_stored, write_stored


@dataclass(frozen=True)
class Disguise:
    spellings: dict[str, str]  # each word, and how it is written

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return {written: word for word, written in self.spellings.items()}

    def written(self, words: Iterable[str]) -> list[str]:
        return [self.spellings.get(word, word) for word in words]

    def meant(self, written: Iterable[str]) -> list[str]:
        return [self._meanings.get(word, word) for word in written]

    def unmasked(self, vectors: Vectors) -> Vectors:
        """A model that goes by the spellings, under the true names."""
        return Vectors(self.meant(vectors.words), vectors.matrix)

    def write(self, path: Path) -> None:
        write_stored(path, {"spellings": self.spellings})

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(read_stored(path)["spellings"])
