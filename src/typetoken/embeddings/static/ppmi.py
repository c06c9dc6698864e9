"""A count model: positive pointwise mutual information, reduced by SVD (Levy et al. 2015)."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, svds

from typetoken.core.errors import InputError
from typetoken.core.pca import with_fixed_signs
from typetoken.core.vectors import Vectors

if TYPE_CHECKING:  # steps outside the trainer's environment use this module too
    from typetoken.embeddings.static.training import Training

LINES_AT_ONCE = 100_000
SUBSPACE_ROUNDS = 20


def cooccurrences(text: Path, words: list[str], window: int) -> sparse.csr_array:
    """Neighbours weigh less with distance, as in word2vec. Other words are dropped first."""
    number = {word: n for n, word in enumerate(words)}
    total = sparse.csr_array((len(words), len(words)), dtype=np.float64)
    with text.open(encoding="utf-8") as file:
        while lines := list(itertools.islice(file, LINES_AT_ONCE)):
            sentences = [[number[w] for w in line.split() if w in number] for line in lines]
            flat = np.fromiter(itertools.chain.from_iterable(sentences), np.int32)
            owner = np.repeat(np.arange(len(lines)), list(map(len, sentences)))
            for gap in range(1, window + 1):
                inside = owner[gap:] == owner[:-gap]
                weights = np.full(inside.sum(), (window + 1 - gap) / window)
                indices = flat[gap:][inside], flat[:-gap][inside]
                total += sparse.csr_array((weights, indices), shape=total.shape)
    return total + total.T


def positive_pmi(counts: sparse.csr_array, smoothing: float, shift: float) -> sparse.csr_array:
    cells, sums = counts.tocoo(), counts.sum(axis=1)
    # Unless the counts are symmetric, a word can be others' context and have none itself.
    weights = np.where(sums > 0, sums, counts.sum(axis=0)) ** smoothing
    pmi = np.log(cells.data / sums[cells.row] / (weights / weights.sum())[cells.col] / shift)
    positive = pmi > 0
    indices = cells.row[positive], cells.col[positive]
    return sparse.csr_array((pmi[positive].astype(np.float32), indices), shape=counts.shape)


def truncated_svd(matrix: sparse.csr_array, rank: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading left singular vectors, as columns, and their values, in ascending order."""
    random = np.random.default_rng(seed)
    start = random.normal(size=matrix.shape[0]).astype(np.float32)
    try:
        left, values, _ = svds(matrix, rank, v0=start, return_singular_vectors="u")
    except ArpackError:  # on many equal values; subspace iteration is slower but cannot fail
        basis = random.normal(size=(len(start), 2 * rank)).astype(np.float32)
        for _ in range(SUBSPACE_ROUNDS):
            basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
        rotation, values, _ = np.linalg.svd(basis.T @ matrix, full_matrices=False)
        left, values = basis @ rotation[:, rank - 1 :: -1], values[rank - 1 :: -1]
    return with_fixed_signs(left.T).T, values


def train_ppmi(training: "Training") -> Vectors:
    model, options = training.model, training.options
    words = list(training.frequent)[: options["max_words"]]  # the commonest come first
    counts = cooccurrences(training.file, words, model.window)
    matrix = positive_pmi(counts, options["smoothing"], options["shift"])
    if not np.isfinite(matrix.data).all():
        raise InputError(
            f"{model.name}: its options give infinite values. "
            "Set 'shift' above 0, and 'smoothing' to 1 or less."
        )
    if len(words) <= model.dim or not matrix.nnz:
        raise InputError(
            f"{model.name}: {len(words)} words are too few for {model.dim} dimensions. "
            "Lower 'dim' or 'min_count'."
        )
    left, values = truncated_svd(matrix, model.dim, training.seed)
    return Vectors(words, (left * values ** options["power"])[:, np.argsort(-values)])
