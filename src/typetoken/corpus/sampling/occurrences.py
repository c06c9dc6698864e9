"""The stored sample: for each word, the sentences and offsets of its chosen occurrences."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from typetoken.files.arrow import read_table, write_table


def occurrence_ids(hashes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """One number per occurrence, the same in every sample that has it."""
    span = (starts.astype(np.uint64) << np.uint64(32)) | lengths.astype(np.uint64)
    return hashes ^ (span * np.uint64(0x9E3779B97F4A7C15))


@dataclass(frozen=True)
class Sample:
    words: list[str]
    bounds: np.ndarray  # word i has the occurrences bounds[i]:bounds[i + 1]
    hashes: np.ndarray
    starts: np.ndarray

    @property
    def owners(self) -> np.ndarray:
        """The number of each occurrence's word."""
        return np.repeat(np.arange(len(self.words), dtype=np.int32), np.diff(self.bounds))

    @property
    def lengths(self) -> np.ndarray:
        return np.repeat([len(word) for word in self.words], np.diff(self.bounds)).astype(np.int32)

    @property
    def ids(self) -> np.ndarray:
        return occurrence_ids(self.hashes, self.starts, self.lengths)

    def write(self, path: Path) -> None:
        columns = {
            "word": pa.array(self.words, pa.string()),
            "hashes": pa.ListArray.from_arrays(self.bounds, self.hashes),
            "starts": pa.ListArray.from_arrays(self.bounds, self.starts),
        }
        write_table(path, "sample", columns)

    @classmethod
    def read(cls, path: Path) -> Self:
        table = read_table(path, "sample")
        hashes, starts = table["hashes"].combine_chunks(), table["starts"].combine_chunks()
        words, bounds = table["word"].to_pylist(), hashes.offsets.to_numpy()
        return cls(words, bounds, hashes.values.to_numpy(), starts.values.to_numpy())
