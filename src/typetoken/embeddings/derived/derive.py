"""Makes a model from others by stacking, PCA and retrofitting (Faruqui et al. 2015)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from typetoken.config.schema import Derived
from typetoken.core.errors import InputError
from typetoken.core.pca import PcaProjection
from typetoken.core.vectors import Vectors, shared_words, unit
from typetoken.corpus.disguise import Disguise
from typetoken.files.vectors import read_vectors
from typetoken.files.versioned_json import read_stored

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


def read_thesaurus(thesaurus: Path | None) -> Thesaurus:
    return read_stored(thesaurus)["entries"] if thesaurus else []


def stack(models: Sequence[Vectors], weights: Sequence[float]) -> Vectors:
    """Concatenates the shared words' vectors, so that a cosine is the models' weighted mean."""
    words = shared_words(models)
    shares = np.sqrt(np.divide(weights, sum(weights), dtype=np.float32))
    parts = [share * unit(model.of(words)) for model, share in zip(models, shares, strict=True)]
    return Vectors(words, np.hstack(parts))


def derived(model: Derived, sources: Sequence[Vectors], thesaurus: Thesaurus) -> Vectors:
    weights = model.weights or [1] * len(sources)
    vectors = sources[0] if len(sources) == 1 else stack(sources, weights)
    if not vectors.words:
        raise InputError(f"config, derived, {model.name}: its models share no word. Choose others.")
    if model.scale != "none" or model.remove or model.pca:
        space = PcaProjection(vectors.matrix, model.scale == "standardize")
        if model.remove + (model.pca or 1) > space.rank:
            raise InputError(
                f"config, derived, {model.name}: the vectors have only {space.rank} components. "
                "Lower 'remove' or 'pca'."
            )
        vectors = Vectors(vectors.words, space(vectors.matrix, model.remove, model.pca))
    return retrofitted(vectors, thesaurus, model.retrofit) if model.retrofit else vectors


def derive(
    sources: dict[str, Path], vectors: Path, model: Derived, thesaurus: Path | None = None
) -> None:
    inputs = [read_vectors(sources[name]) for name in model.of]
    derived(model, inputs, read_thesaurus(thesaurus)).write(vectors)


def derive_disguised(
    sources: dict[str, Path],
    disguise: Path,
    vectors: Path,
    model: Derived,
    imported: list[str],
    thesaurus: Path | None = None,
) -> None:
    """From the models in disguise. A thesaurus goes by the spellings too."""
    exchange = Disguise.read(disguise)
    parts = [exchange.read_model(sources[name], name in imported) for name in model.of]
    derived(model, parts, list(map(exchange.meant, read_thesaurus(thesaurus)))).write(vectors)
