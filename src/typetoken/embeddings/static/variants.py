"""The step that trains a static model on a variant of the corpus."""

from pathlib import Path

import numpy as np

from typetoken.config.algorithms import epochs_of
from typetoken.config.schema import StaticModel
from typetoken.core.errors import DamagedFileError, InputError
from typetoken.core.progress import log
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.selection import Corpus, SelectedWords
from typetoken.corpus.selections.variants import COUNTS, VECTORS, Variant
from typetoken.embeddings.static.training import Training, text_for, trained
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
        if restore_finished(state, output):
            continue
        output.mkdir()
        selected, scratch = SelectedWords(corpus, selection, deduplicate), output / "text.txt"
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
