"""The corpus as the folder's latest check or run left it, for commands that read it at once."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from typetoken.config.text import TextSettings
from typetoken.corpus.shards import Shard
from typetoken.files import records
from typetoken.files.versioned_json import Note
from typetoken.files.workspace import Workspace


class PreparedNote(Note):
    VERSION = 2
    text: dict[str, Any]
    seed: int
    shards: list[Any]
    terms: str | None
    recipes: list[str | None]
    deduplicate: bool = False
    config: dict[str, Any] | None = None  # of the study that read it; version 1 lacks that


class Prepared(BaseModel):
    text: TextSettings
    seed: int
    shards: list[Shard]  # of word forms, in which the words of a listed phrase still stand apart
    terms: Path | None
    of_terms: list[Shard] = []
    deduplicate: bool = False

    @property
    def term_shards(self) -> list[Shard]:
        """Those that were made from these, or without terms the same."""
        return self.shards if not self.terms else self.of_terms

    @classmethod
    def of(cls, shards: list[str], text: TextSettings, seed: int, deduplicate: bool) -> Self:
        def files(*kinds: str) -> list[Shard]:
            return [Shard(*(Path(kind.format(shard=name)) for kind in kinds)) for name in shards]

        return cls(
            text=text,
            seed=seed,
            shards=files(Workspace.SENTENCES, Workspace.TYPES),
            terms=Path(Workspace.TERMS) if text.has_terms else None,
            of_terms=files(Workspace.TERM_SENTENCES, Workspace.TERM_TYPES),
            deduplicate=deduplicate,
        )

    def _recipes(self) -> list[str | None]:
        files = [*(path for shard in self.shards for path in shard), *filter(None, [self.terms])]
        recorded = (records.read(path) if path.exists() else None for path in files)
        return [record.recipe if record else None for record in recorded]

    def note(self, config: dict[str, Any]) -> None:
        facts = self.model_dump(mode="json", exclude={"of_terms"})
        note = PreparedNote(**facts, recipes=self._recipes(), config=config)
        note.write(Path(Workspace.PREPARED))

    @classmethod
    def read(cls) -> tuple[Self, dict[str, Any] | None] | None:
        """With its study's config. None if the corpus has not been read, or not to its end."""
        if not (note := PreparedNote.read(Path(Workspace.PREPARED))):
            return None
        names = [Path(file).name.removesuffix(".sentences.arrow") for file, _ in note.shards]
        prepared = cls.of(names, TextSettings(**note.text), note.seed, note.deduplicate)
        recipes = prepared._recipes()  # a run that was stopped may have replaced some files
        return (prepared, note.config) if all(recipes) and recipes == note.recipes else None
