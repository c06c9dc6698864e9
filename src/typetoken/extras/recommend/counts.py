"""The step that makes a count model with a wide window, as a further candidate."""

from pathlib import Path

from typetoken.config.schema import StaticModel
from typetoken.corpus.counts import read_counts
from typetoken.embeddings.static.training import train


def count_widely(
    text: Path, counts: Path, vectors: Path, model: StaticModel, min_count: int, seed: int
) -> None:
    size = max(min(model.dim, len(read_counts(counts, at_least=min_count)) // 2), 1)
    model = model.model_copy(update={"dim": size, "min_count": min_count})
    train(text, counts, vectors, model, seed, threads=1)
