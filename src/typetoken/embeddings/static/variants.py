"""The step that trains a static model on a variant of the corpus."""

from pathlib import Path

import numpy as np

from typetoken.config.schema import StaticModel
from typetoken.core.errors import DamagedFileError, InputError
from typetoken.core.progress import log
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.selection import Corpus, SelectedWords, Selection
from typetoken.corpus.selections.variants import COUNTS, VECTORS, Variant
from typetoken.embeddings.static.algorithms import engine_of, epochs_of
from typetoken.embeddings.static.train import trained
from typetoken.embeddings.static.training import Sentences, Training, write_lines
from typetoken.files.atomic import remove
from typetoken.files.checkpoints import keep_finished, restore_finished
from typetoken.files.versioned_json import write_stored


def train_variant(
    corpus: Corpus,
    folder: Path,
    model: StaticModel,
    variant: Variant,
    seed: int,
    deduplicate: bool,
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
        if not restore_finished(state, output):
            _train(corpus, selection, model, deduplicate, threads, output, state)
            if selection is not selections[-1]:
                keep_finished(output, state)


def _train(
    corpus: Corpus,
    selection: Selection,
    model: StaticModel,
    deduplicate: bool,
    threads: int,
    folder: Path,
    saved: Path,
) -> None:
    """Too little text gives an empty file of vectors."""
    folder.mkdir()
    selected, file = SelectedWords(corpus, selection, deduplicate), folder / "text.txt"
    text: Path | Sentences = selected
    if not engine_of(model).reads_shards:
        write_lines(selected, text := file)
    counts = selected.counts
    total = sum(counts.values())
    frequent = {word: count for word, count in counts.items() if count >= model.min_count}
    try:
        vectors = trained(
            Training(text, frequent, total, model, selection.seed, threads, saved=saved)
        )
    except DamagedFileError:
        raise
    except InputError as error:
        log.warning(f"warning: no vectors from a selection of {total:,} words. {error}")
        vectors = Vectors([], np.empty((0, model.dim), np.float32))
    remove(file)
    vectors.write(folder / VECTORS)
    write_stored(folder / COUNTS, {"words": total, "frequent": frequent})
