"""Writes the index: all shards' tokens as rows of one lexicon, uncompressed and in large blocks."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.corpus.documents import in_blocks
from typetoken.corpus.index.lexicon import SPELT, write_lexicon
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.stretches import list_stretches
from typetoken.corpus.shards import read_sentences, read_types
from typetoken.corpus.terms.apply import PhraseFinder
from typetoken.corpus.terms.table import KIND, ShardWords, Terms
from typetoken.files.arrow import read_table, table_writer, write_table

TOKENS, PHRASES, SOURCES, STRETCHES = (
    f"{name}.arrow" for name in ("tokens", "phrases", "sources", "stretches")
)
BLOCK_TOKENS = 2_000_000
_NUMBERS = pa.list_(pa.int32())
# A row for each sentence. Its hashes are those in its shard of forms, and in that of terms.
_SCHEMA = pa.schema(
    {"words": _NUMBERS, "starts": _NUMBERS, "hash": pa.uint64(), "term_hash": pa.uint64()}
)


def _with_words(batch: pa.RecordBatch, words: np.ndarray) -> pa.RecordBatch:
    listed = pa.ListArray.from_arrays(batch["words"].offsets, pa.array(words, pa.int32()))
    return batch.set_column(batch.schema.get_field_index("words"), "words", listed)


class _Shards:
    """Their batches, with words that are numbered alike in all."""

    def __init__(self, prepared: Prepared, with_text: bool) -> None:
        self._pairs = list(zip(prepared.shards, prepared.term_shards, strict=True))
        self._columns = ["words", "starts", "hash", *["text"] * with_text]
        each = [read_types(shard.types) for shard in prepared.shards]
        numbered = pa.concat_arrays(each).dictionary_encode()
        self.types, ends = numbered.dictionary, np.cumsum(list(map(len, each)))
        self._numbers = np.split(numbered.indices.to_numpy(), ends)
        self.sources: list[tuple[int, int, int]] = []  # each batch's shard, number and sentences

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        for shard, (forms, terms) in enumerate(self._pairs):
            hashes = read_sentences(terms.sentences, ["hash"])
            for number, batch in enumerate(read_sentences(forms.sentences, self._columns)):
                self.sources.append((shard, number, len(batch)))
                batch = batch.append_column("term_hash", next(hashes)["hash"])
                yield _with_words(batch, self._numbers[shard][batch["words"].values.to_numpy()])


def write_index(prepared: Prepared, folder: Path) -> None:
    folder.mkdir()
    terms = Terms(prepared.text, prepared.terms)
    listed = list(terms.facts["phrases"].values())
    shards = _Shards(prepared, with_text=bool(listed))
    words = prepared.terms and ShardWords.read(shards.types, prepared.terms)
    if prepared.terms:
        rows = read_table(prepared.terms, KIND, SPELT)
    else:
        rows = pa.table(dict.fromkeys(SPELT, shards.types))
    find = PhraseFinder(rows["form"].to_pylist() if listed else [], terms)
    lengths = pc.utf8_length(rows["form"]).to_numpy()
    counts, phrases = np.zeros(len(rows) + len(listed), np.int64), list[tuple[int, ...]]()
    batches = in_blocks(filter(len, shards), BLOCK_TOKENS, lambda batch: len(batch["words"].values))
    with table_writer(folder / TOKENS, "tokens", _SCHEMA, mapped=True) as writer:
        for number, parts in enumerate(batches):
            (block,) = pa.Table.from_batches(parts).combine_chunks().to_batches()
            if words:
                block = _with_words(block, words.numbers[words.of_tokens(block)])
            writer.write_batch(block.select(_SCHEMA.names))
            tokens = block["words"].values.to_numpy()
            counts += np.bincount(tokens, minlength=len(counts))
            for first, last, phrase in find(block, lengths[tokens]) if listed else ():
                phrases.append((number, first, last, phrase))
                np.subtract.at(counts, tokens[first : last + 1], 1)
                counts[len(rows) + phrase] += 1
    for name, entries, columns in (
        (PHRASES, phrases, ("block", "first", "last", "phrase")),
        (SOURCES, shards.sources, ("shard", "batch", "sentences")),
    ):
        numbers = np.array(entries, np.int64).reshape(-1, len(columns)).T
        write_table(folder / name, Path(name).stem, dict(zip(columns, numbers, strict=True)))
    write_lexicon(folder, rows, listed, counts)
    list_stretches([shard.sentences for shard in prepared.shards], folder / STRETCHES)
