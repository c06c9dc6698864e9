"""Neighbours in a study's vector files, and how often each returns on resampled text."""

from collections.abc import Collection, Iterable, Mapping
from itertools import compress
from pathlib import Path

import numpy as np

from typetoken.core.neighbours import NEIGHBOURS, Neighbour, nearest_in_blocks
from typetoken.core.vectors import Vectors
from typetoken.files.arrow import read_batches, read_table
from typetoken.files.group_index import Group
from typetoken.files.vectors import VectorFile

BLOCK_VALUES = 1_000_000
MAX_CANDIDATES = 200_000  # the corpus's commonest words
OWN_WORDS = (
    "Each model's neighbours come from the words that it has. A distilled one has only the test "
    "words and those listed, unless 'vocabulary' is on."
)


def neighbour_candidates(counts: Path, shared_by: Iterable[Path | VectorFile] = ()) -> list[str]:
    """The corpus's words that all the given vector files have, commonest first."""
    words: list[str] = []
    for batch in read_batches(counts, "counts", ["word"]):
        words += batch["word"][: MAX_CANDIDATES - len(words)].to_pylist()
        if len(words) == MAX_CANDIDATES:
            break
    return known_to_all(words, shared_by)


def known_to_all(words: list[str], files: Iterable[Path | VectorFile]) -> list[str]:
    for file in files:
        offsets = (VectorFile(file) if isinstance(file, Path) else file).offsets(words)
        words = list(compress(words, offsets >= 0))
    return words


def nearest_in_file(
    file: VectorFile, words: Collection[str], among: Collection[str], count: int = NEIGHBOURS
) -> dict[str, list[Neighbour]]:
    """Each word's nearest among the candidates, reading the model a block at a time."""
    asked = list(dict.fromkeys(words))
    wanted = file.offsets(asked)
    queries = Vectors(list(compress(asked, wanted >= 0)), file.rows(wanted[wanted >= 0]))
    return nearest_to(file, queries, among, file.offsets(list(among)), count)


def nearest_to(
    file: VectorFile, queries: Vectors, among: Collection[str], others: np.ndarray, count: int
) -> dict[str, list[Neighbour]]:
    """`others` are the candidates' offsets."""
    names, offsets = list(compress(among, others >= 0)), others[others >= 0]
    step = max(BLOCK_VALUES // file.size, 1)
    blocks = (
        Vectors(names[start : start + step], file.rows(offsets[start : start + step]))
        for start in range(0, len(names), step)
    )
    return nearest_in_blocks(queries, blocks, count)


def nearest_in_files(
    files: Mapping[str, Path], words: Collection[str], among: Collection[str]
) -> dict[str, dict[str, list[Neighbour]]]:
    """The neighbours by model and word."""
    return {name: nearest_in_file(VectorFile(path), words, among) for name, path in files.items()}


def nearest_in_group(
    group: Group,
    groups: Iterable[Group],
    distilled: Collection[str],
    words: Collection[str],
    among: list[str],
    count: int = NEIGHBOURS,
) -> dict[str, dict[str, list[Neighbour]]]:
    """By model and word, among the words that all groups of its comparison have.

    A distilled model has only the compared words there, which would be no true neighbours.
    """
    compared, by_model = [other for other in groups if other.comparison == group.comparison], {}
    for model in (model for model in group.vectors if model not in distilled):
        shared = known_to_all(among, (other.vectors[model] for other in compared))
        by_model[model] = nearest_in_file(VectorFile(group.vectors[model]), words, shared, count)
    return by_model


def read_shares(path: Path) -> dict[tuple[str, str, str], float]:
    """By model, word and neighbour."""
    table = read_table(path, "shares")
    keys = zip(*(table[name].to_pylist() for name in ("model", "word", "neighbour")), strict=True)
    return dict(zip(keys, table["share_resample"].to_pylist(), strict=True))
