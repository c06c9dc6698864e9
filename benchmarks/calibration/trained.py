"""The tests and intervals that need a model trained again: change, axes, associations, stability.

The model is the product's `ppmi`, kept small: it knows only the commonest content words.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse, stats

from benchmarks.calibration.dealing import RATE, SETTINGS, Outcome, dealt
from benchmarks.calibration.occurrences import ranked
from benchmarks.calibration.plays import Plays
from typetoken.config.extras import RESAMPLES, Comparison, Stability
from typetoken.core.vectors import Vectors, centred, cosines
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.variants import Variant, halves, true_and_shuffled
from typetoken.embeddings.static.ppmi import positive_pmi, truncated_svd
from typetoken.explore.axes import EFFECT, MEAN, measure_association, measure_axis
from typetoken.explore.draws import Draws
from typetoken.extras.change.measures import Trained, measure_static
from typetoken.extras.change.tokens import grouped_tokens
from typetoken.extras.stability.summary import next_run_interval

VOCABULARY, COMPARED, DIMENSIONS, WINDOW, MIN_COUNT = 400, 60, 20, 5, 5
POLES = [["Mann", "Vater", "Sohn", "Herr"], ["Frau", "Mutter", "Tochter", "Weib"]]
TARGETS = [["Herz", "Liebe", "Seele", "Glück"], ["Welt", "Zeit", "Wort", "Hand"]]


class Counts:
    """Each stretch's pairs of neighbours are counted once, so that a training only adds them up."""

    def __init__(self, plays: Plays) -> None:
        self.words = plays.content_words[:VOCABULARY]
        shape = len(plays.stretches.words), VOCABULARY**2
        pairs, self._counts = [], np.zeros((shape[0], VOCABULARY))
        for tokens in grouped_tokens(plays.corpus, plays.by_document, self.words):
            word, sentence, stretch = (column[tokens.word >= 0] for column in tokens[:3])
            np.add.at(self._counts, (stretch, word), 1)
            for gap in range(1, WINDOW + 1):
                near = np.flatnonzero(sentence[gap:] == sentence[:-gap])
                weights = np.full(len(near), (WINDOW + 1 - gap) / WINDOW)
                pairs.append((weights, stretch[near], word[near] * VOCABULARY + word[near + gap]))
        weights, *indices = map(np.concatenate, zip(*pairs, strict=True))
        self._pairs = sparse.csr_array((weights, indices), shape)

    def model(self, weights: np.ndarray, seed: int) -> tuple[Vectors, dict[str, int]]:
        taken = np.flatnonzero(weights)
        counts = weights[taken] @ self._counts[taken]
        known = np.flatnonzero(counts >= MIN_COUNT)
        words = [self.words[number] for number in known]
        frequent = dict(zip(words, counts[known].astype(int).tolist(), strict=True))
        if len(known) <= DIMENSIONS:
            return Vectors([], np.empty((0, DIMENSIONS), np.float32)), frequent
        pairs = (weights[taken] @ self._pairs[taken]).reshape(VOCABULARY, -1)[known][:, known]
        matrix = positive_pmi(sparse.csr_array(pairs + pairs.T), smoothing=0.75, shift=1)
        left, values = truncated_svd(matrix, DIMENSIONS, seed)
        return Vectors(words, left * np.sqrt(values)), frequent

    def trained(self, variants: list[Variant], groups: Groups, seed: int) -> Iterator[Trained]:
        for selections in filter(None, (variant.of_groups(groups, seed) for variant in variants)):
            models = [self.model(np.asarray(one.weights), one.seed) for one in selections]
            yield [vectors for vectors, _ in models], [counts for _, counts in models]


def _next_run_is_inside(counts: Counts, groups: Groups, everything: Vectors, seed: int) -> float:
    """The score is the agreement with a model of all plays, on pairs of the commonest words."""
    numbers = range(1, Stability.model_fields["runs"].default + 2)
    runs = counts.trained([Variant(kind="resample", number=n) for n in numbers], groups, seed)
    inside, first, second = [], *np.triu_indices(20, 1)
    for of_group in zip(*(vectors for vectors, _ in runs), strict=True):
        words = [w for w in counts.words if all(w in run.row for run in of_group)][:20]
        if len(words) == 20:
            pairs = [
                cosines(v.of(words)[first], v.of(words)[second]) for v in (everything, *of_group)
            ]
            scores = [stats.spearmanr(pairs[0], run).statistic for run in pairs[1:]]
            for left_out, score in enumerate(scores):
                low, high = next_run_interval(np.delete(scores, left_out).tolist())
                inside.append(low <= score <= high)
    return float(np.mean(inside)) if inside else np.nan


def static(plays: Plays, draws: int, seed: int) -> Iterator[Outcome]:
    counts, values = Counts(plays), defaultdict(list)
    everything = counts.model(np.ones(len(plays.stretches.words)), seed)[0]
    divided, placed = (
        true_and_shuffled("c", Comparison().trained_shuffles),
        [*TARGETS[0], *TARGETS[1]],
    )
    for setting, groups, draw in dealt(plays, plays.table, SETTINGS, draws // 5, seed):
        runs = list(counts.trained(divided, groups, draw))
        ranking = ranked(measure_static(runs, counts.words[:COMPARED], MIN_COUNT), groups)
        yield Outcome("change, by `ppmi`", "flags", setting, ranking.table["flagged"].any())
        true, *shuffled = (centred(vectors) for vectors, _ in runs)
        halved = counts.trained(halves("c", RESAMPLES), groups, draw)
        drawn = Draws(groups.names, true, [centred(v) for v, _ in halved], shuffled, groups)
        if not all(any(map(drawn.knows, side)) for side in (*POLES, *TARGETS)):
            continue
        axis = measure_axis(drawn, placed, POLES, [])
        association = measure_association(drawn, TARGETS, POLES, [])
        for name, measured, rows in (
            ("words on an axis", axis, placed),
            ("their mean", axis, [MEAN]),
            ("an association", association, [EFFECT]),
        ):
            q = measured.differences["q"][measured.differences["word"].isin(rows)]
            yield Outcome(name, "flags", setting, (q <= RATE).any())
            of_rows = measured.values[measured.values["word"].isin(rows)]
            values[name, setting].append(of_rows.assign(draw=draw))
        if groups.strata is None and setting != "by year":
            inside = _next_run_is_inside(counts, groups, everything, draw)
            yield Outcome("a further run in `stability`", "covers", setting, inside)
    for (name, setting), tables in values.items():
        table = pd.concat(tables, ignore_index=True)
        truth = table.groupby("word")["value"].transform("mean")  # that of so much text
        covers = truth.between(table["low"], table["high"])[table["low"].notna()]
        for share in covers.groupby(table["draw"]).mean():
            yield Outcome(name, "covers", setting, share)
