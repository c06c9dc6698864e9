"""What the searches start from: the models, as they are and in disguise, and the items."""

import itertools
from collections.abc import Collection, Container
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from typetoken.config.schema import Derived, StaticModel
from typetoken.core.hashing import seeded_rank
from typetoken.corpus.disguise import Disguise
from typetoken.evaluation.testsets.items import Items, TestSets
from typetoken.files.vectors import read_vectors

# A count model that joins the search, as does one model `through` each encoder.
WIDE_COUNTS = StaticModel(name="wide-counts", algorithm="ppmi", window=15)
Sides = tuple[TestSets, TestSets]  # the items to choose on, and those to report on
Entry = StaticModel | Derived


def divided(testsets: TestSets, choose_on: Collection[str], seed: int) -> Sides:
    """Halves or, with `choose_on`, those test sets against the rest.

    A pair of words is on one side only, in whichever test sets and order it occurs.
    """
    kept = {pair for name in testsets if name not in choose_on for pair in testsets[name].pairs}
    if not choose_on:
        kept = {pair for pair in kept if seeded_rank(seed, "reported", pair) % 2}
    sides: tuple[dict[str, Items], dict[str, Items]] = ({}, {})
    for name, items in testsets.items():
        for reported, side in enumerate(sides):
            on_side = [i for i in items.items if kept.issuperset(items.kind.pairs(i)) == reported]
            part = replace(items, items=on_side)
            if not part.why_unscored and (not choose_on or (name in choose_on) != reported):
                side[name] = part
    return sides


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
        self.disguised = {
            name: self.disguise.read_model(path, name in imported)
            for name, path in files.models.items()
        }
        for encoder, path in [(None, files.wide), *files.placed.items()]:
            name = free_name(f"through-{encoder[:40]}" if encoder else WIDE_COUNTS.name, self.plain)
            self.plain[name] = self.disguised[name] = vectors = read_vectors(path)
            if encoder:
                self.added[name] = Derived(name=name, through=encoder)
            else:
                settings = {"name": name, "dim": vectors.matrix.shape[1], "min_count": min_count}
                self.added[name] = WIDE_COUNTS.model_copy(update=settings)
