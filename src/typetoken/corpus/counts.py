"""Word counts of the whole corpus, with or without its repeats, and the list of frequent words."""

import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.core.errors import InputError
from typetoken.corpus.documents import in_blocks
from typetoken.corpus.shards import Shard, Shards, read_sentences, read_types
from typetoken.files.arrow import read_batches, read_facts, read_table, table_writer
from typetoken.files.versioned_json import read_words, write_words

SENTENCES_AT_ONCE = 2_000_000
_RANGES = 1024  # of hashes; a larger corpus is compared one range at a time
_ENTRY = np.dtype([("hash", np.uint64), ("position", np.int64)])

BATCH_WORDS = 1 << 20  # a reader holds no more than these at a time


@dataclass(frozen=True)
class Flags:
    """A bit for each sentence of the corpus."""

    bits: np.ndarray

    def __getitem__(self, positions: slice) -> np.ndarray:
        first, skipped = divmod(positions.start, 8)
        unpacked = np.unpackbits(self.bits[first : positions.stop // 8 + 1], bitorder="little")
        return unpacked[skipped : skipped + positions.stop - positions.start].view(bool)

    def clear(self, positions: np.ndarray) -> None:
        np.bitwise_and.at(self.bits, positions >> 3, ~(1 << (positions & 7)).astype(np.uint8))


def words_among(
    shards: Sequence[Shard], kept: Flags | None
) -> Iterator[tuple[Shard, pa.ListArray]]:
    """Blocks of sentences as word numbers, with the shard whose numbers they are."""
    done = 0
    for shard in shards:
        for batch in read_sentences(shard.sentences, ["words"]):
            words = batch["words"]
            yield shard, words if kept is None else words.filter(kept[done : done + len(words)])
            done += len(words)


def first_occurrences(
    shards: Sequence[Shard], group_of: Callable[[np.ndarray], np.ndarray] | None = None
) -> Flags:
    """Sorted runs of hashes wait on disk, so that memory holds little more than the result.

    `group_of` gives the groups of sentences at some positions. Each group keeps its own first.
    """
    edges = np.arange(_RANGES, dtype=np.uint64) * np.uint64(2**64 // _RANGES)
    cuts, done = [], 0  # for each run, where its ranges start in the file
    batches = (batch for shard in shards for batch in read_sentences(shard.sentences, ["hash"]))
    runs = in_blocks((batch["hash"].to_numpy() for batch in batches), SENTENCES_AT_ONCE, len)
    # Here and not in /tmp, which is often small or lies in memory. The file has no name.
    with tempfile.SpooledTemporaryFile(SENTENCES_AT_ONCE * _ENTRY.itemsize, dir=".") as file:
        for hashes in map(np.concatenate, runs):
            order, run = np.argsort(hashes, kind="stable"), np.empty(len(hashes), _ENTRY)
            run["hash"], run["position"] = hashes[order], done + order
            cuts.append(done + np.append(np.searchsorted(run["hash"], edges), len(run)))
            file.write(run.tobytes())
            done += len(run)
        flags = Flags(np.full(done // 8 + 1, 255, np.uint8))
        for hash_range in range(_RANGES):
            packed = bytearray()
            for first, end in (cut[hash_range : hash_range + 2] * _ENTRY.itemsize for cut in cuts):
                file.seek(first)
                packed += file.read(end - first)
            entries = np.frombuffer(packed, _ENTRY)
            groups = group_of(entries["position"]) if group_of else np.zeros(len(entries), bool)
            order = np.lexsort((groups, entries["hash"]))
            hashes, groups = entries["hash"][order], groups[order]
            repeats = (hashes[1:] == hashes[:-1]) & (groups[1:] == groups[:-1])
            flags.clear(entries["position"][order][1:][repeats])
    return flags


def _summed(tables: list[pa.Table]) -> pa.Table:
    groups = pa.concat_tables(tables).group_by("word", use_threads=False)
    return groups.aggregate([("count", "sum")]).rename_columns({"count_sum": "count"})


def _without_repeats(shards: Shards) -> Iterator[tuple[pa.Table, int]]:
    distinct = words_among(shards, first_occurrences(shards))
    for shard, blocks in itertools.groupby(distinct, lambda block: block[0]):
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


def list_vocabulary(
    counts: Path, listed: Path, words: Path, min_count: int, max_words: int | None
) -> None:
    frequent = list(read_counts(counts, at_least=min_count))[:max_words]
    if not frequent:
        raise InputError(
            f"config, vocabulary: no word occurs {min_count} times. Lower 'min_count'."
        )
    write_words(words, sorted(set(frequent).difference(read_words(listed))))
