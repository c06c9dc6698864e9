"""What a static algorithm is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from typetoken.config.schema import StaticModel
from typetoken.core.vectors import Vectors
from typetoken.embeddings.static.algorithms import epochs_of
from typetoken.embeddings.static.text import Sentences


@dataclass(frozen=True)
class Training:
    text: Path | Sentences  # as the model's engine reads it
    frequent: Mapping[str, int]  # the counts that reach min_count, commonest first
    words: int  # in the whole text
    model: StaticModel
    seed: int
    threads: int
    subwords: Path | None = None  # where to keep what unseen words need
    start: Vectors | None = None
    saved: Path | None = None  # a folder for the state, which no other training uses

    @property
    def file(self) -> Path:
        assert isinstance(self.text, Path), "this engine reads a file"
        return self.text

    @property
    def sentences(self) -> Sentences:
        assert not isinstance(self.text, Path), "this engine reads the shards"
        return self.text

    @property
    def epochs(self) -> int:
        return epochs_of(self.model, self.words)

    def share_at(self, epoch: int, words: float) -> float:
        """How much is done after so many whole epochs and words of the next."""
        return (epoch + min(words / self.words, 1)) / self.epochs
