"""A word is the company it keeps, in an encoder's space (after Khodak et al. 2018).

The encoder gives only the vectors of a word's neighbours, never the word's own.
"""

from collections.abc import Container
from pathlib import Path

import numpy as np
from scipy import sparse

from typetoken.core.errors import InputError
from typetoken.core.pca import Space
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.disguise import Disguise
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.embeddings.distil.one_cell import OneCell
from typetoken.embeddings.distil.selected import PassFiles
from typetoken.embeddings.states.index import WordStates
from typetoken.embeddings.static.ppmi import cooccurrences, positive_pmi

CELL = "inputemb-mean-mean"  # later layers do no better, and cost a forward pass
SIZE = 300
LEAST_WORDS = 10


def _evened(rows: np.ndarray, remove: int, size: int) -> np.ndarray:
    """Principal components, with the differences in their strength halved, at length 1."""
    space = Space(rows, standardize=bool(remove))
    found = space(rows, remove, max(min(size, space.rank - remove - 1), 1))
    return unit(found / np.sqrt(np.maximum(found.std(axis=0), 1e-12)))


def placed(
    counts: sparse.csr_array, words: list[str], known: Vectors, hidden: Container[str]
) -> Vectors:
    """`counts` says how often each two of the words stand together.

    What the encoder knows of the `hidden` words is not used. As neighbours they count with the
    places that they get from their own neighbours.
    """
    weights = positive_pmi(counts, smoothing=0.75, shift=1)
    weights = weights - sparse.diags_array(weights.diagonal())
    usable = np.array([word in known.row and word not in hidden for word in words])
    if usable.sum() < LEAST_WORDS:  # all are test words, so each stands for itself
        return Vectors(words, _evened(unit(weights[:, :SIZE].toarray()), 0, SIZE))
    given = known.of(word for word, wanted in zip(words, usable, strict=True) if wanted)
    given = _evened(given, 3, given.shape[1])
    neighbours = np.zeros((len(words), given.shape[1]), np.float32)
    neighbours[usable] = given
    first = unit(weights @ neighbours)
    neighbours[~usable] = unit(first[~usable] - first.mean(axis=0))
    return Vectors(words, _evened(unit(weights @ neighbours), 0, SIZE))


def place_words(
    text: Path,
    lexicon: PassFiles,
    vectors: Path,
    window: int,
    disguise: Path | None = None,
) -> None:
    """`lexicon` is the encoder's pass over each frequent word alone."""
    words, states = Sample.read(lexicon.sample).words, WordStates(lexicon.index)
    if len(words) < LEAST_WORDS:
        raise InputError(f"Only {len(words)} words are frequent enough for 'through'. Add text.")
    one = OneCell(states.store, CELL)
    known = Vectors(states.words, np.array([one(*states(word)) for word in states.words]))
    hidden = Disguise.read(disguise).spellings if disguise else {}
    placed(cooccurrences(text, words, window), words, known, hidden).write(vectors)
