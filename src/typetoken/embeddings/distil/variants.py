"""A model's vectors for variants of the corpus, distilled from some of the stored occurrences."""

from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel

from typetoken.core.cells import Cell
from typetoken.core.outline import ModelInfo
from typetoken.core.vectors import Vectors
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.sampling.variants import stretches_of
from typetoken.corpus.selections.selection import Corpus, Selection
from typetoken.corpus.selections.variants import VECTORS, Variant, read_variant, true_groups
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.distil.distiller import CellDistiller
from typetoken.embeddings.states.store import WordStates
from typetoken.files.arrow import read_table


class PassFiles(BaseModel):
    """Of one pass of an encoder. `members` is there if it has sampled variants."""

    index: Path
    sample: Path
    members: Path | None = None


class StoredSample:
    def __init__(self, files: PassFiles) -> None:
        self.sample, self._states = Sample.read(files.sample), WordStates(files.index)
        self.files = files
        self.store = self._states.store
        contents = self.store.contents()
        # The index leaves out occurrences with an unknown piece.
        self.known = contents.entries["pieces"][contents.find(self.sample.ids)] > 0
        self._entry = np.cumsum(self.known) - 1

    def members(self, variant: Variant) -> pd.DataFrame:
        """The rows of the table of members for a variant that was sampled."""
        return self._members[self._members["variant"] == variant.name]

    @cached_property
    def _members(self) -> pd.DataFrame:
        assert self.files.members, "this pass has sampled no variants"
        return read_table(self.files.members, "members").to_pandas()

    def distil(
        self, cell: str, chosen: np.ndarray, wanted: Collection[str] | None = None
    ) -> Vectors:
        """`chosen` has a truth value for each of the sample's occurrences."""
        distiller, bounds = CellDistiller(self.store, cell), self.sample.bounds
        usable, vectors = chosen & self.known, {}
        for word, first, last in zip(self.sample.words, bounds, bounds[1:], strict=False):
            entries = self._entry[first:last][usable[first:last]]
            if len(entries) and (wanted is None or word in wanted):
                vectors[word] = distiller(*self._states.read(entries))
        matrix = np.array(list(vectors.values()), np.float32).reshape(-1, distiller.size)
        return Vectors(list(vectors), matrix)

    def pooled(self, cell: str, occurrences: np.ndarray) -> np.ndarray:
        """One vector for each occurrence, by the cell's vectorization and pooling; 0 if unknown."""
        one = CellDistiller(self.store, str(Cell.parse(cell)._replace(aggregation="mean")))
        rows = np.zeros((len(occurrences), one.size), np.float32)
        for row in np.flatnonzero(self.known[occurrences]):
            rows[row] = one(*self._states.read(self._entry[occurrences[row : row + 1]]))
        return rows


class VariantVectors:
    """Gives any model's vectors for a variant.

    A static model's were trained, and lie in the folders of `trained`, by model and variant.
    A distilled model's come from the occurrences in its encoder's pass in `encoded`.
    """

    def __init__(
        self,
        corpus: Corpus,
        trained: Mapping[str, Mapping[str, Path]],
        encoded: Mapping[str, PassFiles],
        seed: int,
    ) -> None:
        self._corpus, self._trained, self._seed = corpus, trained, seed
        self.stored = {encoder: StoredSample(files) for encoder, files in encoded.items()}
        self._whole_samples: dict[str, pd.DataFrame] = {}

    def __call__(self, model: ModelInfo, variant: Variant, words: Collection[str]) -> list[Vectors]:
        """One set for each of the variant's selections."""
        if not model.distilled:
            return read_variant(self._trained[model.name][variant.name], words)
        stored = self.stored[str(model.encoder)]
        candidates, vectors = self._candidates(str(model.encoder), variant), []
        occurrences = candidates["occurrence"].to_numpy()
        sentences = stored.sample.hashes[occurrences], candidates["stretch"].to_numpy()
        for selection in variant.selections(self._corpus, self._seed):
            chosen = np.zeros(len(stored.known), bool)
            chosen[occurrences[selection.times(*sentences) > 0]] = True
            vectors.append(stored.distil(str(model.cell), chosen, words))
        return vectors

    def _candidates(self, encoder: str, variant: Variant) -> pd.DataFrame:
        """Shares, halves and shuffles choose among stored occurrences, so none is encoded."""
        stored = self.stored[encoder]
        if stored.files.members:
            sampled = true_groups(variant.comparison) if variant.comparison else variant
            return stored.members(sampled)
        if encoder not in self._whole_samples:
            (stretches,) = stretches_of(self._corpus, [Selection(self._seed)], [stored.sample])
            columns = {"occurrence": np.arange(len(stretches)), "stretch": stretches}
            self._whole_samples[encoder] = pd.DataFrame(columns)
        return self._whole_samples[encoder]


def distil_variants(
    corpus: Corpus,
    whole: dict[str, PassFiles],
    by_group: dict[str, PassFiles],
    folder: Path,
    model: ModelInfo,
    variants: list[Variant],
    words: list[str],
    seed: int,
    terms: Terms,
) -> None:
    """Stores a distilled model's variants like a static one's, so that reading needs no states."""
    wanted = set(terms.each(words))
    of_corpus, of_groups = (VariantVectors(corpus, {}, files, seed) for files in (whole, by_group))
    folder.mkdir()
    for variant in variants:
        vectors_of = of_groups if variant.comparison else of_corpus
        for number, vectors in enumerate(vectors_of(model, variant, wanted)):
            (selection := folder / variant.name / str(number)).mkdir(parents=True)
            vectors.write(selection / VECTORS)
