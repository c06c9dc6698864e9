"""Word counts of the whole corpus."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.core.errors import InputError
from typetoken.corpus.duplicates import sentence_words
from typetoken.corpus.shards import Shards, read_types
from typetoken.files.arrow import read_batches, read_facts, read_table, table_writer

BATCH_WORDS = 1 << 20  # a reader holds no more than these at a time


def _summed(tables: list[pa.Table]) -> pa.Table:
    groups = pa.concat_tables(tables).group_by("word", use_threads=False)
    summed = groups.aggregate([("count", "sum")])
    return pa.table({"word": summed["word"], "count": summed["count_sum"]})


def _without_repeats(shards: Shards) -> Iterator[tuple[pa.Table, int]]:
    for shard, blocks in itertools.groupby(sentence_words(shards, True), lambda block: block[0]):
        types, kept = read_types(shard.types), 0
        totals = np.zeros(len(types), np.int64)
        for _, words in blocks:
            totals += np.bincount(words.flatten(), minlength=len(types))
            kept += int(np.count_nonzero(np.diff(words.offsets)))
        yield pa.table({"word": types, "count": totals}), kept


def merge_counts(shards: Shards, counts: Path, deduplicate: bool) -> None:
    """The step that adds up the shards' counts, commonest word first."""
    stored = (
        (read_table(s, "counts", ["word", "count"]), read_facts(s, "counts")["sentences"])
        for _, s in shards
    )
    tables = [pa.table({"word": pa.array([], pa.large_string()), "count": np.empty(0, np.int64)})]
    sentences = 0
    for table, kept in _without_repeats(shards) if deduplicate else stored:
        tables.append(table)
        sentences += kept
        if sum(map(len, tables)) > 2 * len(tables[0]) + 1_000_000:
            tables = [_summed(tables)]
    total = _summed(tables).filter(pc.field("count") > 0)
    if not len(total):
        raise InputError(
            "The corpus has no words: its files are empty or hold only metadata, or no document "
            "meets 'where'. Point 'corpus' at the files with the text."
        )
    total = total.sort_by([("count", "descending"), ("word", "ascending")])
    facts = {"sentences": sentences, "words": pc.sum(total["count"]).as_py(), "types": len(total)}
    with table_writer(counts, "counts", total.schema, **facts) as writer:
        writer.write_table(total, BATCH_WORDS)


def read_counts(
    counts: Path, words: Iterable[str] | None = None, at_least: int = 1
) -> dict[str, int]:
    wanted = None if words is None else pa.array(list(words), pa.large_string())
    count_of_word: dict[str, int] = {}
    for batch in read_batches(counts, "counts"):
        rows = batch.filter(pc.greater_equal(batch["count"], at_least))
        rows = rows if wanted is None else rows.filter(pc.is_in(rows["word"], wanted))
        count_of_word.update(zip(rows["word"].to_pylist(), rows["count"].to_pylist(), strict=True))
    return count_of_word
