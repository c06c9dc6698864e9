"""An encoder's passes: each is its reading of one sample of occurrences."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from typetoken.config.encoders import Encoder
from typetoken.core.cells import LAST_LAYER, Cell, available, kept_planes, planes_of
from typetoken.core.errors import InputError, located_at
from typetoken.embeddings.encoders.families import Card
from typetoken.files.workspace import Workspace

# These read only sentences that are written for them: the test words in disguise, at a mask, and
# without a sentence; and all frequent words without a sentence.
Rewritten = Literal["disguised", "masked", "alone", "lexicon"]
# The others read the corpus: a sample of the test words, or an extra's.
Kind = Literal["main", "vocabulary", "stability", "change", "evidence"] | Rewritten


@dataclass(frozen=True)
class Pass:
    encoder: Encoder
    kind: Kind
    scores_grid: bool = False
    reach: int | None = None  # where comparisons name one
    comparisons: tuple[str, ...] = ()  # those that it is for

    @property
    def name(self) -> str:
        """No name in a config has a plus."""
        kind = f"+{self.kind}{self.reach or ''}"
        return self.encoder.name + ("" if self.kind == "main" else kind)

    @property
    def keep(self) -> list[str]:
        """The vectorizations that its store must serve. An empty list stands for all."""
        if self.kind == "main" or self.scores_grid:
            return self.encoder.keep
        if self.kind == "lexicon":
            return ["inputemb"]
        if self.kind == "masked":  # from there the encoder has learnt to guess the word
            return [LAST_LAYER]
        of_cells = [Cell.parse(cell).vectorization for cell in self.encoder.cells]
        return [*of_cells, LAST_LAYER] if self.kind == "change" else of_cells  # for senses

    @property
    def keyed_by(self) -> Literal["word list", "disguise"] | None:
        """What its folder is named after, unless it chooses its words itself."""
        if self.kind in ("change", "lexicon"):
            return None
        return "disguise" if self.kind in ("disguised", "masked") else "word list"

    @property
    def reads_corpus(self) -> bool:
        return self.kind not in get_args(Rewritten)

    @property
    def has_own_sentences(self) -> bool:
        """Those of a comparison are its planted ones."""
        return self.kind == "change" or not self.reads_corpus

    @property
    def card(self) -> str:
        return Workspace.CARD.format(encoder=self.encoder.name)

    def check_cells(self) -> None:
        """Refuses cells that need other layers than the fetched encoder has and keeps."""
        depth = Card.read(Path(self.card)).depth
        with located_at(f"config, encoders, {self.encoder.name}"):
            served = available(kept_planes(self.encoder.keep, depth), depth)
            for cell in map(Cell.parse, self.encoder.cells):
                if planes_of(cell.vectorization, depth) and cell.vectorization not in served:
                    raise InputError(f"the cell {cell} needs '{cell.vectorization}' in 'keep'.")

    def path(self, pattern: str, key: str, **wildcards: str) -> str:
        return pattern.format(encoder_pass=self.name, key=key, **wildcards)

    def word_list(self, key: str) -> str | None:
        if self.keyed_by != "word list":
            return None
        pattern = Workspace.FURTHER_WORDS if self.kind == "vocabulary" else Workspace.WORDS
        return pattern.format(word_list=key)


class Passes(dict[str, Pass]):
    """A study's passes by their names."""

    def of_kind(self, kind: Kind) -> dict[str, Pass]:
        """By their encoders. Only for change can one have several."""
        return {each.encoder.name: each for each in self.values() if each.kind == kind}

    def names(self, *kinds: Kind) -> list[str]:
        return [name for name, encoder_pass in self.items() if encoder_pass.kind in kinds]
