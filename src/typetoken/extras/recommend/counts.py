"""The step that makes a count model with a wide window, as a further candidate."""

from pathlib import Path

from typetoken.config.schema import StaticModel
from typetoken.corpus.counts import read_counts
from typetoken.embeddings.static.train import trained
from typetoken.embeddings.static.training import Training
from typetoken.files.arrow import read_facts


def count_widely(
    text: Path, counts: Path, vectors: Path, model: StaticModel, min_count: int, seed: int
) -> None:
    frequent, words = read_counts(counts, at_least=min_count), read_facts(counts, "counts")["words"]
    size = max(min(model.dim, len(frequent) // 2), 1)
    model = model.model_copy(update={"dim": size, "min_count": min_count})
    trained(Training(text, frequent, words, model, seed, 1)).write(vectors)
