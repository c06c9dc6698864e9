"""The step that encodes the planted sentences, each with the word that has taken it over."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from typetoken.core.cells import Cell
from typetoken.embeddings.distil.distiller import CellDistiller
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.plan import store_for
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.planting import SHARES, exchanged
from typetoken.files.arrow import read_table, write_table


def encode_planted(
    quotes: Path, words: Path, card: Path, planted: Path, cells: list[str], threads: int
) -> None:
    """A row for each of the donors' quotes, with a vector for each cell."""
    torch.set_num_threads(threads)
    chosen, rows = ComparedWords.read(words), read_table(quotes, "quotes").to_pandas()
    names, indices, readings = list(chosen.words), [], []
    for word, donor in chosen.donors.items():
        written = names[word].replace("_", " ")
        for row in rows.loc[exchanged(rows, word, donor, max(SHARES))[1]].itertuples():
            text = row.read[: row.read_start] + written + row.read[row.read_end :]
            readings.append((text, row.read_start, row.read_start + len(written)))
            indices.append(row.Index)
    described, parsed = Card.read(card), list(map(Cell.parse, cells))
    store = store_for(described, "float32", [cell.vectorization for cell in parsed])
    states = OccurrenceEncoder(described, store.planes).states(readings)
    known = {quote: pieces for quote, pieces in zip(indices, states, strict=True) if len(pieces)}
    columns = {"quote": pa.array(list(known), pa.int64())}
    for cell in parsed:
        pool = CellDistiller(store, str(cell._replace(aggregation="mean")))
        vectors = [pool(pieces, np.array([0, len(pieces)])) for pieces in known.values()]
        columns[str(cell)] = pa.array(vectors, pa.list_(pa.float32()))
    write_table(planted, "planted", columns)
