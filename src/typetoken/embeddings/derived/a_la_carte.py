"""À la carte vectors: a word is the weighted sum of its neighbours' (Khodak et al. 2018).

The encoder gives only the vectors of a word's neighbours, never the word's own.
"""

from collections.abc import Container
from pathlib import Path

import numpy as np
from scipy import sparse

from typetoken.core.errors import InputError
from typetoken.core.pca import PcaProjection
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.disguise import Disguise
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.embeddings.distil.distiller import CellDistiller
from typetoken.embeddings.distil.variants import PassFiles
from typetoken.embeddings.states.store import WordStates
from typetoken.embeddings.static.ppmi import cooccurrences, positive_pmi

CELL = "inputemb-mean-mean"  # later layers do no better, and cost a forward pass
SIZE = 300
MIN_WORDS = 10


def _half_whitened(rows: np.ndarray, remove: int, size: int) -> np.ndarray:
    """Principal components, with the differences in their strength halved, at length 1."""
    space = PcaProjection(rows, standardize=bool(remove))
    components = space(rows, remove, max(min(size, space.rank - remove - 1), 1))
    return unit(components / np.sqrt(np.maximum(components.std(axis=0), 1e-12)))


def a_la_carte_vectors(
    counts: sparse.csr_array, words: list[str], known: Vectors, hidden: Container[str]
) -> Vectors:
    """Sums the `known` vectors of each word's neighbours, weighted by the PPMI of `counts`.

    What the encoder knows of the `hidden` words is not used. As neighbours they count with the
    vectors that they get from their own neighbours.
    """
    weights = positive_pmi(counts, smoothing=0.75, shift=1)
    weights = weights - sparse.diags_array(weights.diagonal())
    usable = np.array([word in known.row and word not in hidden for word in words])
    if usable.sum() < MIN_WORDS:  # all are test words, so each stands for itself
        return Vectors(words, _half_whitened(unit(weights[:, :SIZE].toarray()), 0, SIZE))
    embeddings = known.of(word for word, wanted in zip(words, usable, strict=True) if wanted)
    embeddings = _half_whitened(embeddings, 3, embeddings.shape[1])
    neighbours = np.zeros((len(words), embeddings.shape[1]), np.float32)
    neighbours[usable] = embeddings
    first = unit(weights @ neighbours)
    neighbours[~usable] = unit(first[~usable] - first.mean(axis=0))
    return Vectors(words, _half_whitened(unit(weights @ neighbours), 0, SIZE))


def place_words(
    text: Path,
    lexicon: PassFiles,
    vectors: Path,
    window: int,
    disguise: Path | None = None,
) -> None:
    """`lexicon` is the encoder's pass over each frequent word alone."""
    words, states = Sample.read(lexicon.sample).words, WordStates(lexicon.index)
    if len(words) < MIN_WORDS:
        raise InputError(f"Only {len(words)} words are frequent enough for 'through'. Add text.")
    distil = CellDistiller(states.store, CELL)
    known = Vectors(states.words, np.array([distil(*states(word)) for word in states.words]))
    hidden = Disguise.read(disguise).spellings if disguise else {}
    a_la_carte_vectors(cooccurrences(text, words, window), words, known, hidden).write(vectors)
