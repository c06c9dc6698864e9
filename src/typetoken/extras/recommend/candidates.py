"""The models that the searches start from, as they are and in disguise."""

import itertools
from collections.abc import Container
from pathlib import Path

from pydantic import BaseModel

from typetoken.config.derived import Derived
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.disguised.reading import DisguisedModels
from typetoken.extras.recommend.recipes import WIDE_COUNTS, Entry
from typetoken.files.vectors import read_vectors


class DisguiseFiles(BaseModel):
    disguise: Path
    models: dict[str, Path]
    wide: Path
    placed: dict[str, Path]  # by encoder


def free_name(name: str, taken: Container[str]) -> str:
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


class Candidates:
    def __init__(self, sources: dict[str, Path]) -> None:
        self.plain = {name: read_vectors(path) for name, path in sources.items()}
        self.added: dict[str, Entry] = {}

    def add_disguised(self, files: DisguiseFiles, imported: list[str], min_count: int) -> None:
        """With them come candidates that are blind to spelling."""
        self.disguise = Disguise.read(files.disguise)
        models = DisguisedModels(self.disguise, files.models, imported)
        self.disguised = {name: models.read(name) for name in files.models}
        for encoder, path in [(None, files.wide), *files.placed.items()]:
            name = free_name(f"through-{encoder[:40]}" if encoder else WIDE_COUNTS.name, self.plain)
            self.plain[name] = self.disguised[name] = vectors = read_vectors(path)
            settings = {"name": name, "dim": vectors.matrix.shape[1], "min_count": min_count}
            self.added[name] = (
                Derived(name=name, through=encoder)
                if encoder
                else WIDE_COUNTS.model_copy(update=settings)
            )
