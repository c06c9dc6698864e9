"""The corpus as the folder's latest check or run left it, for commands that read it at once."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.shards import Shard
from typetoken.files import records
from typetoken.files.versioned_json import Note
from typetoken.files.workspace import Workspace


class PreparedNote(Note):
    text: dict[str, Any]
    seed: int
    shards: list[Any]
    terms: str | None
    recipes: list[str | None]
    deduplicate: bool = False


class Prepared(BaseModel):
    text: TextSettings
    seed: int
    shards: list[Shard]  # of word forms, in which the words of a listed phrase still stand apart
    terms: Path | None
    deduplicate: bool = False

    @classmethod
    def of(cls, shards: list[str], text: TextSettings, seed: int, deduplicate: bool) -> Self:
        kinds = (Workspace.SENTENCES, Workspace.TYPES)
        files = [Shard(*(Path(kind.format(shard=name)) for kind in kinds)) for name in shards]
        terms = Path(Workspace.TERMS) if text.has_terms else None
        return cls(text=text, seed=seed, shards=files, terms=terms, deduplicate=deduplicate)

    def _recipes(self) -> list[str | None]:
        files = [*(path for shard in self.shards for path in shard), *filter(None, [self.terms])]
        recorded = (records.read(path) if path.exists() else None for path in files)
        return [record.recipe if record else None for record in recorded]

    def note(self) -> None:
        note = PreparedNote(**self.model_dump(mode="json"), recipes=self._recipes())
        note.write(Path(Workspace.PREPARED))

    @classmethod
    def read(cls) -> Self:
        if note := PreparedNote.read(Path(Workspace.PREPARED)):
            prepared = cls(**note.model_dump())
            recipes = prepared._recipes()  # a run that was stopped may have replaced some files
            if all(recipes) and recipes == note.recipes:
                return prepared
        raise InputError(
            f"The corpus in {Path.cwd()} has not been read, or not to its end. "
            "Run 'typetoken check' first."
        )
