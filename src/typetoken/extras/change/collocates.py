"""The model `collocates`, which describes every occurrence of a word by the words round it.

Those words have one vector for all groups, from their counts, so no spaces need aligning.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors, shared_words, unit
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.embeddings.static.ppmi import positive_pmi, truncated_svd
from typetoken.explore.contrast import Divisions, Pooled
from typetoken.explore.meaning.change import Differences, Planted, group_centres
from typetoken.explore.meaning.ranking import Measurement
from typetoken.explore.meaning.sampling import MIN_LIMIT, MIN_SOURCES, NEAR
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.planting import SHARES
from typetoken.extras.change.tokens import Tokens, grouped_tokens
from typetoken.files.arrow import read_table, write_table
from typetoken.files.vectors import read_vectors

DIMENSIONS = 100
COMMON = 1e-3  # a word with that share of the counts weighs half as much as a rare one
MIN_COMPANY = 50  # words round a word in a group, for it to get a vector there
COMPANY, UNITS, GROUP = "company.bin", "units.arrow", "group-{}.bin"


def count_collocates(corpus: Corpus, groups: Path, words: Path, folder: Path, seed: int) -> None:
    chosen = ComparedWords.read(words)
    divided = Groups.read(groups, corpus.stretches).compared
    names = list(dict.fromkeys([*chosen.words, *chosen.context]))
    is_context, size = np.isin(names, chosen.context), len(names)
    # A group's vectors come from its balanced text. The rest is counted last, for the company.
    group_of = np.where(divided.balanced(divided.of_unit, seed), divided.of_stretch, -1)
    counts = [sparse.csr_array((size, size), dtype=np.float32) for _ in (*divided.names, "rest")]
    for tokens in grouped_tokens(corpus, divided, names):
        near, group = _company(tokens, is_context), group_of[tokens.stretch]
        for number in np.unique(group):
            targets = np.flatnonzero((group == number) & (tokens.word >= 0))
            counts[number] += _summing(tokens.word[targets], targets, size, len(group)) @ near
    company = _vectors(sum(counts[1:], counts[0]), seed)
    folder.mkdir()
    Vectors(names, company).write(folder / COMPANY)
    needed = np.where(np.arange(size) < len(chosen.words), 1, MIN_COMPANY)
    for number, counted in enumerate(counts[:-1]):
        rows = np.flatnonzero(counted.sum(axis=1) >= needed)
        means = unit(counted[rows] @ company)
        centred = unit(means - means.sum(axis=0) / max(len(means), 1))
        Vectors([names[n] for n in rows], centred).write(folder / GROUP.format(number))
    pooling = _Pooling(chosen, divided, seed)
    for tokens in grouped_tokens(corpus, divided, names):
        targets = np.flatnonzero((tokens.word >= 0) & (tokens.word < len(chosen.words)))
        rows = unit(_company(tokens, is_context)[targets] @ company)
        targets, rows = targets[rows.any(axis=1)], rows[rows.any(axis=1)]
        pooling.add(tokens.word[targets], tokens.stretch[targets], rows)
    pooling.write(folder / UNITS)


def _summing(targets: np.ndarray, sources: np.ndarray, rows: int, columns: int) -> sparse.csr_array:
    """A matrix that adds each source row to its target row."""
    ones = np.ones(len(sources), np.float32)
    return sparse.csr_array((ones, (targets, sources)), (rows, columns))


def _company(tokens: Tokens, is_context: np.ndarray) -> sparse.csr_array:
    """For each token of a wanted word, how often each other word stands near it in its sentence."""
    known, targets, words = np.flatnonzero(tokens.word >= 0), [], []
    for gap in range(1, NEAR + 1):
        left, right = known[:-gap], known[gap:]
        near = (right - left <= NEAR) & (tokens.sentence[left] == tokens.sentence[right])
        near &= tokens.word[left] != tokens.word[right]
        targets += [left[near], right[near]]
        words += [tokens.word[right[near]], tokens.word[left[near]]]
    token, word = np.concatenate(targets), np.concatenate(words)
    in_context = is_context[word]
    return _summing(token[in_context], word[in_context], len(tokens.word), len(is_context))


def _vectors(counts: sparse.csr_array, seed: int) -> np.ndarray:
    size = counts.shape[0]
    if not counts.nnz or not (matrix := positive_pmi(counts, smoothing=0.75, shift=1)).nnz:
        return np.zeros((size, 1), np.float32)
    left, values = truncated_svd(matrix, min(DIMENSIONS, size // 2), seed)
    rows = unit(left * np.sqrt(values))
    shares = counts.sum(axis=0) / counts.sum()
    weights = COMMON / (COMMON + shares)
    rows -= np.average(rows, axis=0, weights=shares * weights)
    return (rows * (weights * (shares > 0))[:, None]).astype(np.float32)


class _Pooling:
    """Sums of occurrences by word and unit. A planted word counts as one more for each share."""

    def __init__(self, chosen: ComparedWords, groups: Groups, seed: int) -> None:
        self._groups, self._lot = groups, Stream.PLANTED_WORDS.generator(seed, 1)
        counts = [presence.count[-1] for presence in chosen.words.values()]
        self._words = [(word, 0.0) for word in range(len(counts))]
        self._words += [(word, share) for word in chosen.donors for share in SHARES]
        self._donors = {w: (d, counts[w] / counts[d]) for w, d in chosen.donors.items()}
        self._keys, self._sums = np.empty(0, np.int64), np.empty((0, 0), np.float32)

    def add(self, words: np.ndarray, stretches: np.ndarray, rows: np.ndarray) -> None:
        lot = self._lot.random(len(words))
        last = self._groups.of_stretch[stretches] == len(self._groups.names) - 1
        taken, numbers = [np.arange(len(words))], [words]
        for number, (word, share) in enumerate(self._words):
            if share:
                donor, ratio = self._donors[word]
                kept = (words == word) & ~(last & (lot < share))
                taken.append(np.flatnonzero(kept | (words == donor) & last & (lot < share * ratio)))
                numbers.append(np.full(len(taken[-1]), number))
        row = np.concatenate(taken)
        keys = np.concatenate(numbers).astype(np.int64) * len(self._groups.of_unit)
        keys = np.append(self._keys, keys + self._groups.units[stretches[row]])
        counted = np.pad(rows[row], ((0, 0), (1, 0)), constant_values=1)
        counted = np.vstack([self._sums.reshape(-1, counted.shape[1]), counted])
        self._keys, at = np.unique(keys, return_inverse=True)
        self._sums = _summing(at, np.arange(len(at)), len(self._keys), len(at)) @ counted

    def write(self, path: Path) -> None:
        number, units = np.divmod(self._keys, len(self._groups.of_unit))
        word, share = np.array(self._words)[number].T
        means = pa.array(list(self._sums[:, 1:] / self._sums[:, :1]), pa.list_(pa.float32()))
        columns = {"word": word.astype(np.int64), "share": share, "unit": units}
        write_table(path, "collocates", columns | {"count": self._sums[:, 0], "mean": means})


def measure_collocates(folder: Path, words: int, divisions: Divisions) -> Measurement:
    vectors = [read_vectors(folder / GROUP.format(number)) for number in range(divisions.groups)]
    pooled = centred_units(read_table(folder / UNITS, "collocates").to_pandas(), divisions)
    plain = list(map(pooled.pop(0).get, range(words)))
    differences = Differences.of(plain, divisions, pooled, by_encoder=False)
    return Measurement(**vars(differences), vectors=vectors, vocabulary=shared_words(vectors))


def centred_units(table: pd.DataFrame, divisions: Divisions) -> Planted:
    """The rows of `UNITS` without their groups' centres. The share 0 has the words as they are."""
    pooled: Planted = {0: {}}
    if not len(table):
        return pooled
    means, (word, units) = np.vstack(table["mean"]), table[["word", "unit"]].to_numpy().T
    group, strata, plain = divisions.labels[0][units], divisions.strata[units], table["share"] == 0
    design = word[plain], group[plain], strata[plain], divisions.groups
    means -= group_centres(means[plain], *design)[group]
    sources = min(len(divisions.strata), divisions.groups * MIN_SOURCES)
    for (share, number), rows in table.groupby(["share", "word"]).indices.items():
        counts = table["count"].to_numpy()[rows]
        weights = np.minimum(counts, max(counts.sum() / sources, MIN_LIMIT))
        pooled.setdefault(share, {})[number] = Pooled(units[rows], weights, means[rows])
    return pooled


def company_rows(folder: Path, companies: Iterable[Iterable[str]]) -> np.ndarray:
    """A vector for each occurrence, from the words round it."""
    vectors = read_vectors(folder / COMPANY)
    return np.array([vectors.only(company).matrix.sum(axis=0) for company in companies])
