"""Retrofitting (Faruqui et al. 2015): each word moves towards its synonyms."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from typetoken.core.vectors import Vectors, unit

ROUNDS = 10
Thesaurus = Sequence[Sequence[str]]


def synonym_graph(words: Sequence[str], thesaurus: Thesaurus) -> sparse.csr_array:
    """True where two different words share an entry."""
    row = {word: number for number, word in enumerate(words)}
    pairs = [(row[w], n) for n, entry in enumerate(thesaurus) for w in entry if w in row]
    cells = tuple(np.array(pairs, np.int64).reshape(-1, 2).T)
    member = sparse.csr_array((np.ones(len(pairs)), cells), shape=(len(words), len(thesaurus)))
    above = sparse.triu(member @ member.T, 1, format="csr")
    return (above + above.T) > 0


def retrofitted(vectors: Vectors, thesaurus: Thesaurus, strength: float) -> Vectors:
    """The synonyms' mean weighs `strength` times as much as the word's own first vector."""
    linked = synonym_graph(vectors.words, thesaurus).astype(np.float32)
    degrees = linked.sum(axis=1)[:, None]
    original = moved = unit(vectors.matrix)
    for _ in range(ROUNDS):
        pull = np.where(degrees > 0, linked @ moved / np.maximum(degrees, 1), original)
        moved = (original + strength * pull) / (1 + strength)
    return Vectors(vectors.words, moved)
