"""What the searches start from: the models, as they are and in disguise, and the items."""

import itertools
from collections.abc import Collection, Container, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from typetoken.config.derived import Derived
from typetoken.core.hashing import seeded_rank
from typetoken.corpus.disguise import Disguise
from typetoken.evaluation.disguise.models import DisguisedModels
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.extras.recommend.recipes import WIDE_COUNTS, Entry
from typetoken.files.vectors import read_vectors

TestSets = dict[str, Items]


def _pair(item: Item) -> tuple[str, ...]:
    return tuple(sorted(item.words[:2]))


def divided(
    testsets: Mapping[str, Items], choose_on: Collection[str], seed: int
) -> tuple[TestSets, TestSets]:
    """Halves or, with `choose_on`, those test sets against the rest.

    A pair of words is on one side only, in whichever test sets and order it occurs.
    """
    if choose_on:
        kept = {
            _pair(i) for n, items in testsets.items() if n not in choose_on for i in items.items
        }
    else:
        pairs = {_pair(item) for items in testsets.values() for item in items.items}
        kept = {pair for pair in pairs if seeded_rank(seed, "reported", pair) % 2}
    sides: tuple[TestSets, TestSets] = ({}, {})
    for name, items in testsets.items():
        for reported, side in enumerate(sides):
            part = replace(items, items=[i for i in items.items if (_pair(i) in kept) == reported])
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
