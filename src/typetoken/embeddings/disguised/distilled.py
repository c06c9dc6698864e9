"""The step that writes a distilled model with the vectors that its test words get in disguise."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from typetoken.core.vectors import write_vectors
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.distil.one_cell import CellDistiller
from typetoken.embeddings.states.index import WordStates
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
