"""The step that trains a static model again, on the text in disguise."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from typetoken.config.schema import StaticModel
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import read_counts
from typetoken.corpus.disguise import Disguise
from typetoken.corpus.shards import Shards
from typetoken.embeddings.static.training import (
    CorpusSentences,
    Sentences,
    Training,
    first_values,
    text_for,
    trained,
)
from typetoken.files.arrow import read_facts


class DisguisedSentences:
    def __init__(self, sentences: Sentences, disguise: Disguise) -> None:
        self._sentences = sentences
        self._words = pa.array(disguise.spellings, pa.large_string())
        self._spellings = pa.array(disguise.spellings.values(), pa.large_string())

    def __iter__(self) -> Iterator[tuple[pa.ListArray, pa.Array]]:
        latest = written = None
        for words, types in self._sentences:
            if types is not latest:
                places = pc.index_in(types, self._words)
                latest, written = types, pc.coalesce(self._spellings.take(places), types)
            yield words, written


def train_disguised(
    shards: Shards,
    counts: Path,
    disguise: Path,
    sources: dict[str, Path],
    vectors: Path,
    model: StaticModel,
    imported: list[str],
    seed: int,
    threads: int,
    deduplicate: bool,
    saved: Path | None = None,
) -> None:
    """`sources` has the model to start from, if there is one."""
    exchange, frequent = Disguise.read(disguise), read_counts(counts, at_least=model.min_count)
    start = None
    for name in sources:
        given = exchange.read_model(sources[name], name in imported, frequent)
        start = first_values(Vectors(exchange.written(given.words), given.matrix), model)
    sentences = DisguisedSentences(CorpusSentences(shards, deduplicate), exchange)
    text = text_for(model, sentences, scratch=vectors)  # which the result then replaces
    renamed = zip(exchange.written(frequent), frequent.values(), strict=True)
    written = dict(sorted(renamed, key=lambda entry: (-entry[1], entry[0])))  # as counts are
    words = read_facts(counts, "counts")["words"]
    training = Training(text, written, words, model, seed, threads, start=start, saved=saved)
    exchange.unmasked(trained(training)).write(vectors)
