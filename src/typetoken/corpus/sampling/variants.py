"""The contexts of several variants of the corpus as one sample, so that each is encoded once.

Beside that sample lies its table of members. A row says that a `group` of a `variant` has an
`occurrence` of the sample, and in which `stretch`.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from typetoken.corpus.sampling.occurrences import Sample, occurrence_ids
from typetoken.corpus.sampling.sample import COLUMNS, Reservoir, offer, word_indices
from typetoken.corpus.selections.selection import Corpus, Selection
from typetoken.corpus.selections.variants import Variant
from typetoken.corpus.terms.table import Terms
from typetoken.files.arrow import write_table
from typetoken.files.versioned_json import read_words


def sample_variants(
    corpus: Corpus,
    word_lists: list[Path],
    sample: Path,
    members: Path,
    variants: list[Variant],
    named: list[str],
    contexts: int,
    seed: int,
    terms: Terms,
) -> None:
    """Samples the listed and the named words in each group, as if it were the corpus."""
    words = [word for path in word_lists for word in read_words(path)]
    words += terms.each(named)
    selections = {
        (variant.name, group): selection
        for variant in variants
        for group, selection in enumerate(variant.selections(corpus, seed))
    }
    samples = _sample_each(corpus, list(selections.values()), words, contexts)
    stretches = stretches_of(corpus, list(selections.values()), samples)
    rows = (
        pd.DataFrame(
            {"word": part.owners, "hash": part.hashes, "start": part.starts, "stretch": stretch}
        ).assign(variant=variant, group=group)
        for (variant, group), part, stretch in zip(selections, samples, stretches, strict=True)
    )
    write_joint_sample(words, pd.concat(rows), sample, members)


def write_joint_sample(words: list[str], rows: pd.DataFrame, sample: Path, members: Path) -> None:
    """`rows` are the members, with an occurrence's `word` (its number), `hash` and `start`."""
    owners, hashes = rows["word"].to_numpy(), rows["hash"].to_numpy()
    starts = rows["start"].to_numpy(np.int32)
    ids = occurrence_ids(hashes, starts, np.array([len(word) for word in words])[owners])
    _, distinct, inverse = np.unique(ids, return_index=True, return_inverse=True)
    order = np.argsort(owners[distinct], kind="stable")
    chosen = distinct[order]
    bounds = np.searchsorted(owners[chosen], np.arange(len(words) + 1)).astype(np.int32)
    Sample(words, bounds, hashes[chosen], starts[chosen]).write(sample)
    columns = {name: rows[name].to_numpy() for name in ("variant", "group", "stretch")}
    write_table(members, "members", columns | {"occurrence": np.argsort(order)[inverse]})


def _sample_each(
    corpus: Corpus, selections: Sequence[Selection], words: list[str], contexts: int
) -> list[Sample]:
    wanted = pa.array(words, pa.large_string())
    reservoirs = [Reservoir(len(words), contexts, selection.seed) for selection in selections]
    for types, blocks in corpus.shards(COLUMNS):
        target_of = word_indices(wanted, types)
        for block in blocks:
            hashes = block.batch["hash"].to_numpy()
            for selection, reservoir in zip(selections, reservoirs, strict=True):
                taken = selection.times(hashes, block.stretch) > 0
                offer(reservoir, block.batch.filter(taken), target_of)
    return [Sample(words, *reservoir.result()) for reservoir in reservoirs]


def stretches_of(
    corpus: Corpus, selections: Sequence[Selection], samples: list[Sample]
) -> list[np.ndarray]:
    """Where in its selection each occurrence's sentence first stands."""
    sampled = [np.unique(sample.hashes) for sample in samples]
    firsts = [np.full(len(wanted), len(corpus.stretches.words)) for wanted in sampled]
    for _, blocks in corpus.shards(["hash"]):
        for block in blocks:
            hashes = block.batch["hash"].to_numpy()
            for selection, wanted, first in zip(selections, sampled, firsts, strict=True):
                hit = np.isin(hashes, wanted) & (selection.times(hashes, block.stretch) > 0)
                np.minimum.at(first, np.searchsorted(wanted, hashes[hit]), block.stretch[hit])
    return [
        first[np.searchsorted(wanted, sample.hashes)]
        for first, wanted, sample in zip(firsts, sampled, samples, strict=True)
    ]
