"""The step that deals a large file's text into portions, to be tokenised in parallel."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from typetoken.config.schema import Reading, TextSettings
from typetoken.corpus.documents import Passage, Tag
from typetoken.corpus.reading import CorpusReader
from typetoken.corpus.tally import Tally
from typetoken.files.arrow import read_batches, table_writer

BLOCK_CHARACTERS = 250_000
_TEXTS = pa.list_(pa.string())
_SCHEMA = pa.schema(
    [
        ("text", pa.string()),
        ("document", pa.string()),
        ("tags", pa.list_(_TEXTS)),
        ("names", _TEXTS),
    ]
)
_TALLY = "tally.json"


def in_blocks(passages: Iterable[Passage], characters: int) -> Iterator[list[Passage]]:
    block, size = [], 0
    for passage in passages:
        block.append(passage)
        size += len(passage[0])
        if size >= characters:
            yield block
            block, size = [], 0
    if block:
        yield block


def split(
    raw: Path,
    side_tables: list[Path],
    portions: Path,
    reading: Reading,
    text: TextSettings,
    folders: Sequence[str] = (),
) -> None:
    portions.mkdir()
    reader = CorpusReader(reading, text, *side_tables)
    with ExitStack() as stack:
        writers = [
            stack.enter_context(table_writer(portions / f"{portion}.arrow", "passages", _SCHEMA))
            for portion in range(reading.shards or 1)
        ]
        blocks = in_blocks(reader.passages([raw], folders), BLOCK_CHARACTERS)
        for writer, block in zip(itertools.cycle(writers), blocks):
            writer.write_batch(pa.record_batch(list(zip(*block, strict=True)), schema=_SCHEMA))
    reader.tally.write(portions / _TALLY)


def read_portion(portions: Path, portion: int) -> Iterator[Passage]:
    for batch in read_batches(portions / f"{portion}.arrow", "passages"):
        columns = (column.to_pylist() for column in batch.columns)
        for text, document, tags, names in zip(*columns, strict=True):
            yield Passage(text, document, list(map(Tag._make, tags)) if tags else (), names or ())


def tally_of_portion(portions: Path, portion: int) -> Tally:
    """Portion 0 carries the tally of the whole file, so that it is counted once."""
    return Tally() if portion else Tally.read(portions / _TALLY)
