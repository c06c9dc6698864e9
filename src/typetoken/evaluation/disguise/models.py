"""Models as they would be if they were made from the text in disguise, under the true names."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from typetoken.config.schema import Derived
from typetoken.core.vectors import write_vectors
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.derived.derive import derived, read_thesaurus
from typetoken.embeddings.distil.distiller import CellDistiller
from typetoken.embeddings.states.store import WordStates
from typetoken.files.vectors import read_vectors


def distil_disguised(
    index_file: Path, plain: Path, disguise: Path, vectors: Path, cell: str
) -> None:
    """The other words keep their `plain` vectors, so that post-processing is fitted alike."""
    states, spellings = WordStates(index_file), Disguise.read(disguise).spellings
    one, known, model = CellDistiller(states.store, cell), set(states.words), read_vectors(plain)

    def rows() -> Iterator[tuple[str, np.ndarray]]:
        for word, vector in zip(model.words, model.matrix, strict=True):
            if word not in spellings:
                yield word, vector
            elif spellings[word] in known:
                yield word, one(*states(spellings[word]))

    write_vectors(vectors, None, one.size, rows())


def derive_disguised(
    sources: dict[str, Path],
    disguise: Path,
    vectors: Path,
    model: Derived,
    imported: list[str],
    thesaurus: Path | None = None,
) -> None:
    """A thesaurus goes by the spellings too."""
    exchange = Disguise.read(disguise)
    parts = [exchange.read_model(sources[name], name in imported) for name in model.of]
    derived(model, parts, list(map(exchange.meant, read_thesaurus(thesaurus)))).write(vectors)
