"""Measures change in the true and the shuffled groups with each model, and ranks the words."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy.linalg import orthogonal_procrustes

from typetoken.config.extras import COLLOCATES
from typetoken.core.cells import state_names
from typetoken.core.errors import InputError
from typetoken.core.outline import ModelInfo
from typetoken.core.vectors import Vectors, anchors_of, centred, shared_words, unit
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import (
    COUNTS,
    read_variant,
    selection_folders,
    true_groups,
)
from typetoken.embeddings.distil.variants import PassFiles, StoredSample
from typetoken.explore.contrast import Divisions, Pooled
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.change import Differences, Occurrences, Planted
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.ranking import Measurement, Ranking, at_true_rarity
from typetoken.explore.meaning.senses import SenseShares
from typetoken.explore.text.contexts import Context
from typetoken.extras.change.collocates import company_rows, measure_collocates
from typetoken.extras.change.comparison import Asked, ComparedWords
from typetoken.extras.change.planting import SHARES, exchanged, taken_over
from typetoken.files.arrow import read_table
from typetoken.files.versioned_json import read_stored


def cosine_distances(groups: Sequence[Vectors], words: Sequence[str]) -> np.ndarray:
    """As (groups, groups, words), of vectors of length 1. NaN is where a group lacks the word."""
    rows = np.full((len(groups), len(words), groups[0].matrix.shape[1]), np.nan, np.float32)
    for group_rows, vectors in zip(rows, groups, strict=True):
        group_rows[[word in vectors.row for word in words]] = vectors.only(words).matrix
    apart = np.maximum(1 - np.einsum("awd,bwd->abw", rows, rows, dtype=np.float64), 0)
    return apart * (1 - np.eye(len(rows)))[..., None]  # from itself exactly 0, not 1e-7


def aligned(groups: Sequence[Vectors]) -> list[Vectors]:
    """Centred, and rotated onto the first by orthogonal Procrustes."""
    groups = centred(groups)
    if not (anchors := anchors_of(groups)):
        return groups
    target = groups[0].of(anchors)
    return [
        Vectors(g.words, g.matrix @ orthogonal_procrustes(g.of(anchors), target)[0]) for g in groups
    ]


Trained = tuple[list[Vectors], Sequence[Mapping[str, int]]]  # each group's vectors and counts


def read_trained(folders: Iterable[Path]) -> Iterator[Trained]:
    for folder in folders:
        counts = [read_stored(group / COUNTS)["frequent"] for group in selection_folders(folder)]
        yield read_variant(folder), counts


def measure_static(trained: Iterable[Trained], words: Sequence[str], min_count: int) -> Measurement:
    """The true groups come first."""
    runs: list[tuple[np.ndarray, ...]] = []
    for vectors, counts in trained:
        spaces = aligned(vectors)
        if not runs:
            true = spaces
            shared = [
                w for w in shared_words(true) if min(n.get(w, 0) for n in counts) >= min_count
            ]
        apart = cosine_distances(spaces, words)
        # A distance's noise grows with the mean of 1/n over the groups.
        inverses = [[1 / in_group.get(word, 1) for word in words] for in_group in counts]
        pairs = apart[np.triu_indices(len(apart), 1)]
        runs.append((pairs.mean(axis=0), apart[0], np.mean(inverses, axis=0)))
    distances, from_first, rarity = map(np.array, zip(*runs, strict=True))
    factors = at_true_rarity(distances, rarity)
    distances, from_first = distances * factors, from_first * factors[:, None]
    ones = np.ones(len(words))
    return Measurement(distances, from_first, distances, ones, {}, False, true, shared)


def measure_distilled(
    rows: np.ndarray,
    quotes: pd.DataFrame,
    planted: dict[int, np.ndarray],
    chosen: ComparedWords,
    divisions: Divisions,
) -> Measurement:
    """`quotes` have their `unit`, and `planted` has the vectors of the donors' ones.

    Only the compared words have vectors, which are too few to be anyone's neighbours.
    """
    names, (word, group, units) = list(chosen.words), quotes[["word", "group", "unit"]].to_numpy().T
    occurrences = Occurrences(rows, word, group, divisions.groups, divisions.strata[units])
    rows, centre = occurrences.rows, occurrences.centres[-1]
    changed: Planted = {share: {} for share in SHARES}
    for share, pooled in changed.items():
        for n, donor in chosen.donors.items():
            lost, given = exchanged(quotes, n, donor, share)
            if gained := [quote for quote in given if quote in planted]:
                kept = np.setdiff1d(occurrences.of_word(n), lost)
                added = unit(np.array([planted[quote] for quote in gained]) - centre)
                pooled[n] = Pooled.of(np.vstack([rows[kept], added]), units[[*kept, *gained]])
    vectors = []
    for number in range(divisions.groups):
        inside = occurrences.known & (group == number)
        having, _, means = Pooled.of(rows[inside], word[inside])
        vectors.append(Vectors([names[n] for n in having], unit(means)))
    plain = [occurrences.pooled(number, units) for number in range(len(names))]
    differences = Differences.of(plain, divisions, changed)
    return Measurement(**vars(differences), vectors=vectors, vocabulary=[])


class Files(BaseModel):
    """The stored inputs of one comparison."""

    words: Path
    quotes: Path
    collocates: Path
    trained: dict[str, dict[str, Path]]  # by model and variant, the true groups first


class MeasuredComparison:
    """One comparison, with the ranking of its words by each of its `models`. The first leads."""

    def __init__(
        self,
        key: str,
        asked: Asked,
        files: Files,
        encoded: Mapping[str, PassFiles],
        corpus: Corpus,
        models: Sequence[ModelInfo],
        seed: int,
    ) -> None:
        self._key, self._files, self.options = key, files, asked.options
        self._stored = {encoder: StoredSample(encoded[encoder]) for encoder in encoded}
        self.reaches = {encoder: sample.store.reach for encoder, sample in self._stored.items()}
        self.groups, texts = corpus.groups(key), corpus.stretches
        self.is_testable = is_testable(self.groups, rate := self.options.error_rate)
        self.divisions = Divisions.of(self.groups, seed)
        self.chosen = chosen = ComparedWords.read(files.words)
        self._quotes: pd.DataFrame = read_table(files.quotes, "quotes").to_pandas()
        self._quotes["unit"] = self.groups.units[self._quotes["stretch"]]
        documents = texts.document[self._quotes["stretch"]]
        self._quotes["metadata"] = [texts.metadata[document] for document in documents]
        self.rankings: dict[str, Ranking[Measurement]] = {}
        for model in models:
            measured = self._measure(model)
            ranking = Ranking(measured, list(chosen.words), rate, self.is_testable, chosen.named)
            if len(ranking.table):
                self.rankings[model.name] = ranking
            elif model.algorithm != COLLOCATES or len(models) == 1:
                raise InputError(
                    f"{asked.config_key}: {model.name} has no word in all groups. "
                    "Make the groups larger, or leave the model out with 'models'."
                )
        self.models = [model for model in models if model.name in self.rankings]

    def _measure(self, model: ModelInfo) -> Measurement:
        files, chosen, divisions = self._files, self.chosen, self.divisions
        if model.distilled:
            rows, further = self._rows(str(model.encoder), str(model.cell))
            given = zip(taken_over(self._quotes, chosen.donors).index, further, strict=True)
            planted = {quote: row for quote, row in given if row.any()}
            return measure_distilled(rows, self._quotes, planted, chosen, divisions)
        if model.name in files.trained:
            runs = read_trained(list(files.trained[model.name].values())[: len(divisions.labels)])
            return measure_static(runs, list(chosen.words), self.options.min_count)
        return measure_collocates(files.collocates, len(chosen.words), divisions)

    def _rows(self, encoder: str, cell: str) -> list[np.ndarray]:
        """A vector for each quote and one for each planted sentence, or zeros.

        The cell's aggregation is not used: a median would hide a sense until it is the commonest.
        """
        stored = self._stored[encoder]
        rows = stored.pooled(cell, stored.members(true_groups(self._key))["occurrence"].to_numpy())
        return np.split(rows, [len(self._quotes)])

    def senses(self, order: Iterable[str], rate: float | None) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The senses' shares and their typical sentences, by the leading model.

        Only an encoder tells senses apart, best in its last layer. Collocates find sentences.
        """
        model, quotes = self.models[0], self._quotes
        divided: dict[str, dict[Hashable, np.ndarray]] = {}
        if store := model.encoder and self._stored[model.encoder].store:
            rows = self._rows(str(model.encoder), f"{state_names(store.depth)[-1]}-mean-mean")[0]
        else:
            rows = company_rows(self._files.collocates, quotes["company"])
        words, readable = list(self.chosen.words), quotes[rows.any(axis=1)] if store else quotes
        for word, numbers in readable.groupby("word").groups.items():
            own = np.array(numbers)
            senses = [own[m] for m in clusters(rows[own], store.tuned)[0]] if store else [own]
            divided[words[word]] = dict(enumerate(senses, 1))
        printed = quotes[["printed", "printed_start", "printed_end", "metadata"]]
        quotes = quotes.assign(context=[Context(*q) for q in printed.itertuples(index=False)])
        shares = SenseShares(quotes, unit(rows), self.groups.names, set(self.chosen.context))
        listed = {word: divided[word] for word in order if word in divided}
        by_sense, sentences = shares.tables(listed, self.divisions, rate, self.chosen.named)
        return by_sense if store else by_sense[:0], sentences
