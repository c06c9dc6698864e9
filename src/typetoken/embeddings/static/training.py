"""The steps that train a static model on the corpus, on a variant of it, or in disguise."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from typetoken.config.algorithms import algorithm_of, checked_options, epochs_of
from typetoken.config.schema import StaticModel
from typetoken.core.errors import DamagedFileError, InputError
from typetoken.core.pca import PcaProjection
from typetoken.core.progress import log
from typetoken.core.vectors import Vectors, unit
from typetoken.corpus.counts import first_occurrences, read_counts, words_among
from typetoken.corpus.disguise import Disguise
from typetoken.corpus.selections.selection import Corpus, SelectedWords
from typetoken.corpus.selections.variants import COUNTS, VECTORS, Variant
from typetoken.corpus.shards import Shards, read_types
from typetoken.files.arrow import read_facts
from typetoken.files.atomic import remove
from typetoken.files.checkpoints import keep_finished, restore_finished
from typetoken.files.vectors import read_vectors
from typetoken.files.versioned_json import write_stored

TRAINERS = {
    "word2vec": "typetoken.embeddings.static.word2vec:train_word2vec",
    "fasttext": "typetoken.embeddings.static.fasttext:train_fasttext",
    "ppmi": "typetoken.embeddings.static.ppmi:train_ppmi",
    "fast": "typetoken.embeddings.static.fast.train:train_fast",
}
# About that of a trained skip-gram vector. Much shorter ones would be overwritten.
START_LENGTH = 3
# gensim drops what follows word 10,000 of a line, and fastText cuts lines at 1,024.
MAX_LINE_WORDS = 1000

# Blocks of sentences as numbers, each with the words that they stand for. These are one object
# for all blocks of a shard. Every pass gives the same blocks.
Sentences = Iterable[tuple[pa.ListArray, pa.Array]]

# What a rule hands over: the written text, or the shards.
Text = Annotated[Path | Shards, Field(union_mode="left_to_right")]


class CorpusSentences:
    def __init__(self, shards: Shards, deduplicate: bool) -> None:
        self._shards, self._first = shards, first_occurrences(shards) if deduplicate else None

    def __iter__(self) -> Iterator[tuple[pa.ListArray, pa.Array]]:
        types_of = lru_cache(maxsize=1)(read_types)
        for shard, words in words_among(self._shards, self._first):
            yield words, types_of(shard.types)


def write_text(shards: Shards, text: Path, deduplicate: bool) -> None:
    """Writes the training text that the libraries read."""
    write_lines(CorpusSentences(shards, deduplicate), text)


def write_lines(sentences: Sentences, text: Path) -> Path:
    space = pa.scalar(" ", pa.large_string())
    with text.open("wb") as file:
        for words, types in sentences:
            bounds = line_bounds(words.offsets.to_numpy())
            lines = pa.ListArray.from_arrays(bounds, types.take(words.values))
            joined = pc.binary_join(lines, space).cast(pa.large_binary())
            file.write(b"\n".join([*joined.to_pylist(), b""]))
    return text


def text_for(model: StaticModel, sentences: Sentences, scratch: Path) -> Path | Sentences:
    """The fast engine reads the sentences themselves. For a library they are written out."""
    return sentences if model.engine == "fast" else write_lines(sentences, scratch)


def line_bounds(bounds: np.ndarray) -> np.ndarray:
    """Sentence bounds without the empty sentences, and with long ones cut."""
    long = np.flatnonzero(np.diff(bounds) > MAX_LINE_WORDS)
    cuts = [np.arange(bounds[i], bounds[i + 1], MAX_LINE_WORDS) for i in long]
    bounds = np.sort(np.concatenate([bounds, *cuts]), kind="stable")
    return bounds[np.diff(bounds, prepend=-1) > 0].astype(np.int32)


@dataclass(frozen=True)
class Training:
    text: Path | Sentences  # as the model's engine reads it
    frequent: Mapping[str, int]  # the counts that reach min_count, commonest first
    words: int  # in the whole text
    model: StaticModel
    seed: int
    threads: int
    subwords: Path | None = None  # where to keep what unseen words need
    start: Vectors | None = None
    saved: Path | None = None  # a folder for the state, which no other training uses

    @property
    def file(self) -> Path:
        assert isinstance(self.text, Path), "this engine reads a file"
        return self.text

    @property
    def sentences(self) -> Sentences:
        assert not isinstance(self.text, Path), "this engine reads the shards"
        return self.text

    @property
    def options(self) -> dict[str, Any]:
        """The model's options over the library's defaults."""
        return {**algorithm_of(self.model.algorithm).options, **self.model.options}

    @property
    def epochs(self) -> int:
        return epochs_of(self.model, self.words)

    def share_at(self, epoch: int, words: float) -> float:
        """How much is done after so many whole epochs and words of the next."""
        return (epoch + min(words / self.words, 1)) / self.epochs

    def divergence_error(self) -> InputError:
        """For a training that gave NaN; names the learning rate as the config does."""
        remedy = "Check its 'options'."
        if rate := algorithm_of(self.model.algorithm).rate_option:
            remedy = f"Lower the learning rate: '{rate}' under 'options', now {self.options[rate]}."
        return InputError(f"{self.model.name}: training diverged to NaN. {remedy}")


def train(
    text: Text,
    counts: Path,
    vectors: Path,
    model: StaticModel,
    seed: int,
    threads: int,
    deduplicate: bool = False,
    start: Path | None = None,
    subwords: Path | None = None,
    saved: Path | None = None,
) -> None:
    """`start` has vectors to begin with, and `subwords` gets what unseen words need."""
    frequent = read_counts(counts, at_least=model.min_count)
    first = first_values(read_vectors(start, frequent), model) if start else None
    words = read_facts(counts, "counts")["words"]
    source = text if isinstance(text, Path) else CorpusSentences(text, deduplicate)
    training = Training(source, frequent, words, model, seed, threads, subwords, first, saved)
    trained(training).write(vectors)


def first_values(start: Vectors, model: StaticModel) -> Vectors:
    """Another model's leading principal components, filled up with zeros."""
    if not start.words:
        raise InputError(f"{model.name}: its 'start' has none of its words. Name another model.")
    rows = unit(PcaProjection(start.matrix, standardize=True)(start.matrix, pca=model.dim))
    padding = (0, 0), (0, model.dim - rows.shape[1])
    return Vectors(start.words, START_LENGTH * np.pad(rows, padding))


def trainer_of(model: StaticModel) -> Callable[[Training], Vectors]:
    return resolve_name(TRAINERS["fast" if model.engine == "fast" else str(model.algorithm)])


def trained(training: Training) -> Vectors:
    model = training.model
    if not training.frequent:
        raise InputError(
            f"{model.name}: no word occurs {model.min_count} times. Lower 'min_count' or add text."
        )
    checked = model.model_copy(update={"options": checked_options(model)})
    result = trainer_of(model)(replace(training, model=checked))
    if not np.isfinite(result.matrix.sum(dtype=np.float64)):
        raise training.divergence_error()
    return result


def train_variant(
    corpus: Corpus,
    folder: Path,
    model: StaticModel,
    variant: Variant,
    seed: int,
    threads: int,
    saved: Path,
) -> None:
    """Trains on each of the variant's selections. A further attempt skips the finished ones."""
    folder.mkdir()
    if variant.kind == "share":
        epochs = variant.epochs(epochs_of(model, corpus.words), corpus.words)
        model = model.model_copy(update={"epochs": epochs})
    selections = variant.selections(corpus, seed)
    for number, selection in enumerate(selections):
        output, state = folder / str(number), saved / str(number)
        if restore_finished(state, output):
            continue
        output.mkdir()
        selected, scratch = SelectedWords(corpus, selection), output / "text.txt"
        text, counts = text_for(model, selected, scratch), selected.counts
        total = sum(counts.values())
        frequent = {word: count for word, count in counts.items() if count >= model.min_count}
        training = Training(text, frequent, total, model, selection.seed, threads, saved=state)
        _trained_or_empty(training).write(output / VECTORS)
        remove(scratch)
        write_stored(output / COUNTS, {"words": total, "frequent": frequent})
        if selection is not selections[-1]:
            keep_finished(output, state)


def _trained_or_empty(training: Training) -> Vectors:
    """A selection may have too little text."""
    try:
        return trained(training)
    except DamagedFileError:
        raise
    except InputError as error:
        log.warning(f"warning: no vectors from a selection of {training.words:,} words. {error}")
        return Vectors([], np.empty((0, training.model.dim), np.float32))


def count_widely(
    text: Path, counts: Path, vectors: Path, model: StaticModel, min_count: int, seed: int
) -> None:
    size = max(min(model.dim, len(read_counts(counts, at_least=min_count)) // 2), 1)
    model = model.model_copy(update={"dim": size, "min_count": min_count})
    train(text, counts, vectors, model, seed, threads=1)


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
