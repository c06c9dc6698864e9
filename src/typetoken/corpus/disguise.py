"""Test words that have exchanged spellings, so that only the corpus can tell what they mean."""

from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from typetoken.core.vectors import Vectors
from typetoken.files.vectors import read_vectors
from typetoken.files.versioned_json import Stored

# A run of these in a sentence is read as the encoder's mask token. Unicode keeps it out of texts.
MASK = "\ufdd0"


class Disguise(Stored):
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

    def read_model(
        self, path: Path, imported: bool, wanted: Collection[str] | None = None
    ) -> Vectors:
        """A model in disguise, under the true names. An imported one goes by spelling alone."""
        if not imported:
            return read_vectors(path, wanted)
        return self.unmasked(read_vectors(path, None if wanted is None else self.written(wanted)))
