"""What the study needs to know about a fetched encoder."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from typetoken.files.older_releases import upgrade_card
from typetoken.files.versioned_json import read_stored


class Card(BaseModel):
    model: str
    folder: str
    revision: str  # the hub's commit, or a hash of a local folder's files
    family: str  # as the model calls its architecture
    depth: int
    width: int
    reader: str  # its entry in FAMILIES

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**upgrade_card(read_stored(path)))
