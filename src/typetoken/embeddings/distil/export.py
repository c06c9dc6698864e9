"""The step that writes one cell's vectors."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from typetoken.core.progress import Progress
from typetoken.core.vectors import write_vectors
from typetoken.corpus.counts import read_counts
from typetoken.embeddings.distil.one_cell import CellDistiller
from typetoken.embeddings.states.index import WordStates


def export_cell(
    index_file: Path,
    vectors: Path,
    cell: str,
    vocabulary: Path | None = None,
    counts: Path | None = None,
) -> None:
    """`vocabulary` is the index of all further words. With `counts`, the commonest come first."""
    indexes = [WordStates(path) for path in (index_file, vocabulary) if path]
    cells = [CellDistiller(states.store, cell) for states in indexes]
    index_of = {word: number for number, states in enumerate(indexes) for word in states.words}
    words = list(index_of)
    if counts:
        frequency = read_counts(counts, words)
        words.sort(key=lambda word: (-frequency.get(word, 0), word))
    progress = Progress("words", len(words))

    def rows() -> Iterator[tuple[str, np.ndarray]]:
        for word in words:
            yield word, cells[index_of[word]](*indexes[index_of[word]](word))
            progress.advance()

    write_vectors(vectors, len(words), cells[0].size, rows())
