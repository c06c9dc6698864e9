"""The paper's ten claims, each judged by a stated rule on this study's counterparts of its models.

In these arrays the first row is this run's, and the others are bootstrap samples of it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from typetoken.core.cells import MEDOIDS
from typetoken.core.outline import PAPER_CELL, Outline
from typetoken.core.streams import Stream
from typetoken.evaluation.analysis.findings import Evaluations, Findings, NotPossibleError, scorable
from typetoken.evaluation.analysis.ranking import AXES, Grids, is_centroid
from typetoken.evaluation.scoring.resampling import simultaneous
from typetoken.evaluation.tasks.relation import f1_per_class
from typetoken.files.arrow import read_table

LEAST_CONTEXTS = 3  # of two, the median is the mean and the medoid is the first

SAMPLES = 500
LEAST_WORDS = 1_000_000_000  # a twentieth of the paper's corpus
MAX_NOISE = 0.5  # of the in-sample score, for it to say more of a model than of its size
SMALL_SLOPE = 0.2  # of F1, between words that share no letter and words that share all


def surely_below(margins: np.ndarray) -> np.ndarray:
    """For each margin, whether its simultaneous 95 % interval lies below zero."""
    rows = margins.reshape(len(margins), -1).T
    return (simultaneous(rows[:, 0], rows[:, 1:])[1] < 0).reshape(margins.shape[1:])


def surely_above(margins: np.ndarray) -> bool:
    """Whether every margin is positive in at least 97.5 % of the samples."""
    return bool((margins[1:] > 0).mean(axis=0).min() >= 0.975)


def decided(holds: bool, fails: bool) -> str:
    return "does not hold" if fails else "holds" if holds else "undecided"


def verdict(*margins: np.ndarray) -> str:
    """It holds if every margin is surely above zero, and fails if any is surely below."""
    count = min(map(len, margins))
    joined = np.column_stack([margin[:count].reshape(count, -1) for margin in margins])
    return decided(holds=surely_above(joined), fails=bool(surely_below(joined).any()))


@dataclass(frozen=True)
class GridSamples:
    """Each cell's score and its bootstraps, averaged over the test sets: (1 + samples, cells)."""

    cells: pd.DataFrame
    score: np.ndarray
    standardized: np.ndarray

    def among(self, wanted: pd.Series) -> "GridSamples":
        kept = wanted.to_numpy()
        cells = self.cells[kept].reset_index(drop=True)
        return GridSamples(cells, self.score[:, kept], self.standardized[:, kept])

    def means(self, *axes: str) -> "GridSamples":
        groups = self.cells.groupby(list(axes), sort=False).ngroup().to_numpy()
        weights = np.eye(groups.max() + 1)[groups] / np.bincount(groups)
        cells = self.cells[list(axes)].drop_duplicates(ignore_index=True)
        return GridSamples(cells, self.score @ weights, self.standardized @ weights)


@dataclass(frozen=True)
class Replication:
    findings: Findings
    evaluations: Evaluations
    grids: Grids
    outline: Outline
    corpus_words: int

    @property
    def bert(self) -> str:
        if not any(model.distilled for model in self.outline.models):
            raise NotPossibleError("the study has no encoder")
        return self.outline.baseline

    @property
    def statics(self) -> list[str]:
        if not (names := [model.name for model in self.outline.models if not model.distilled]):
            raise NotPossibleError("the study has no static model")
        return names

    def static(self, algorithm: str, dim: int, window: int | None = None) -> str:
        """The skip-gram model of these sizes. Without a window, that with the nearest to 5."""
        fitting = [
            model
            for model in self.outline.models
            if (model.algorithm, model.architecture, model.dim) == (algorithm, "skipgram", dim)
            and window in (None, model.window)
        ]
        if not fitting:
            sizes = f"{dim} dimensions" + (f" and window {window}" if window else "")
            raise NotPossibleError(f"the study has no {algorithm} model with {sizes}")
        return min(fitting, key=lambda model: abs((model.window or 0) - 5)).name

    def testsets(self, *kinds: str) -> list[str]:
        """The scored public test sets of these tasks, or that count as these of the paper's."""
        scored = scorable(self.evaluations)
        fitting = (t for t in self.outline.testsets if {t.task, t.counts_as} & set(kinds))
        if not (names := [t.name for t in fitting if t.name in scored and not t.own]):
            raise NotPossibleError(f"the study has no scored test set for {' or '.join(kinds)}")
        return names

    def scores(self, model: str, testsets: list[str]) -> np.ndarray:
        """A model's scores by the paper's metric, and their bootstraps: (1 + samples, sets)."""
        scores = [self.evaluations[name].models[model].scores[0] for name in testsets]
        count = min(len(score.bootstrap) for score in scores)
        return np.array([[score.value, *score.bootstrap[:count]] for score in scores]).T

    def lead(self, model: str, over: str, testsets: list[str]) -> np.ndarray:
        return self.scores(model, testsets) - self.scores(over, testsets)

    def stand_ins(self, testsets: list[str]) -> str:
        names = [t.name for t in self.outline.testsets if t.stand_in and t.name in testsets]
        return f" Rests on stand-ins: {', '.join(names)}." if names else ""

    def win_probability(self, winner: str, loser: str) -> float:
        """The share of draws in which a win is likeliest, as baycomp and the paper give it."""
        rows = self.findings["comparisons"].set_index(["first", "second"])
        if (winner, loser) in rows.index:
            return float(rows.loc[(winner, loser), "p_first"])
        return float(rows.loc[(loser, winner), "p_second"])

    @cached_property
    def grid(self) -> GridSamples:
        self.findings["cells"]  # says why, if there is none
        first = self.outline.grids[0]
        tables = [
            read_table(path, "grid", [*AXES, "fair", "bootstrap"]).to_pandas()
            for (encoder, _), path in self.grids.items()
            if encoder == first
        ]
        if not (tables := [rows for rows in tables if len(rows)]):
            raise NotPossibleError(f"the grid of {first} has no scores")
        scores = np.nan_to_num([np.vstack([t["fair"], np.stack(t["bootstrap"]).T]) for t in tables])
        spread = scores[:, :1].std(axis=2, keepdims=True)  # fixed, so that samples can vary
        centred = scores - scores.mean(axis=2, keepdims=True)
        distance = centred / np.where(spread > 1e-6, spread, np.inf)
        return GridSamples(tables[0][AXES], scores.mean(axis=0), distance.mean(axis=0))


class ClaimResult(NamedTuple):
    verdict: str
    figure: str
    unmet: str = ""  # a premise of the paper's that this run does not meet


ClaimTest = Callable[[Replication], ClaimResult]
_CLAIMS: list[tuple[str, str, ClaimTest]] = []  # numbered in the order of this file


def _claim(claim: str, rule: str) -> Callable[[ClaimTest], None]:
    """Enter the decorated function as the test of a claim."""
    return lambda test: _CLAIMS.append((claim, rule, test))


def _few_contexts(run: Replication) -> str:
    contexts = next(m.contexts for m in run.outline.models if m.encoder == run.outline.grids[0])
    few = contexts and contexts < LEAST_CONTEXTS
    return f"with fewer than {LEAST_CONTEXTS} contexts the aggregations coincide" if few else ""


def _with_medoids(run: Replication) -> GridSamples:
    if not run.grid.cells["aggregation"].isin(MEDOIDS).any():
        raise NotPossibleError("the study scores only the centroid cells")
    return run.grid


def _centroid_cells(run: Replication) -> GridSamples:
    grid = run.grid.among(is_centroid(run.grid.cells))
    if grid.cells["vectorization"].nunique() < 2 or grid.standardized[0].std() == 0:
        raise NotPossibleError("the grid has no layers that differ")
    return grid


@_claim(
    "Centroid poolings and aggregations beat medoids.",
    "All 12 centroid combinations rank among the best 13 by mean standardized score.",
)
def centroids_win(run: Replication) -> ClaimResult:
    means = _with_medoids(run).means("pooling", "aggregation")
    centroid, values = is_centroid(means.cells).to_numpy(), means.standardized
    second = np.sort(values[:, ~centroid], axis=1)[:, -2:-1]
    among = int((values[0, centroid] >= np.sort(values[0])[-13]).sum())
    figure = f"{among} of the 12 are among the best 13 of {len(centroid)}."
    # The second best of many is high by luck, so a failure must show against two named ones.
    beaten = surely_below(values[:, centroid, None] - values[:, None, ~centroid]).sum(axis=1)
    holds = surely_above(values[:, centroid] - second)
    outcome = decided(holds, fails=beaten.max() > 1)
    return ClaimResult(outcome, figure, _few_contexts(run))


@_claim(
    "Fractional distances bring no advantage.",
    "l0.5medoid gains at most 0.005 in mean score over the better of l1medoid and l2medoid.",
)
def fractional_distances(run: Replication) -> ClaimResult:
    gains = []
    for axis in ("pooling", "aggregation"):
        means = _with_medoids(run).means(axis)
        of = dict(zip(means.cells[axis], means.score.T, strict=True))
        gains.append(of["l0.5medoid"] - np.maximum(of["l1medoid"], of["l2medoid"]))
    figure = f"The gain is {gains[0][0]:+.4f} in pooling and {gains[1][0]:+.4f} in aggregation."
    return ClaimResult(verdict(*(0.005 - gain for gain in gains)), figure, _few_contexts(run))


@_claim(
    "Among centroid cells the layer matters more than pooling or aggregation.",
    "The vectorization explains more of their variance than either of the two.",
)
def layer_matters(run: Replication) -> ClaimResult:
    grid = _centroid_cells(run)
    total = np.maximum(grid.standardized.var(axis=1), 1e-12)
    shares = np.array([grid.means(axis).standardized.var(axis=1) / total for axis in AXES])
    # An axis with more values explains more by luck alone.
    freedom = grid.cells[AXES].nunique().to_numpy()[:, None] - 1
    unexplained, left = 1 - shares.sum(axis=0), len(grid.cells) - 1 - freedom.sum()
    layer, *others = shares - freedom * unexplained / left
    figure = "It explains {:.0%} of the variance, pooling {:.1%} and aggregation {:.1%}."
    outcome = verdict(*(layer - other for other in others))
    return ClaimResult(outcome, figure.format(*shares[:, 0]), _few_contexts(run))


@_claim(
    "sum is the best vectorization, and sum-median-median the best cell.",
    "Both rank first by mean standardized score, among the centroid cells.",
)
def sum_is_best(run: Replication) -> ClaimResult:
    cells, margins, figures = _centroid_cells(run), [], []
    for grid, wanted in ((cells.means("vectorization"), "sum"), (cells, PAPER_CELL)):
        names, values = grid.cells.agg("-".join, axis=1).tolist(), grid.standardized
        if wanted not in names:
            raise NotPossibleError("the study does not keep 'sum'")
        index = names.index(wanted)
        margins.append(values[:, [index]] - np.delete(values, index, axis=1))
        firsts = (margins[-1][1:] >= 0).all(axis=1).mean()
        figures.append(
            f"{wanted} ranks {1 + int((margins[-1][0] < 0).sum())} of {len(names)} (best: "
            f"{names[values[0].argmax()]}), and first in {firsts:.0%} of the bootstrap samples"
        )
    return ClaimResult(verdict(*margins), f"{'; '.join(figures)}.", _few_contexts(run))


def _small_corpus(run: Replication) -> str:
    if run.corpus_words >= LEAST_WORDS:
        return ""
    words = f"{run.corpus_words:,}"
    return f"the paper's static models read 21 billion words, and this corpus has {words}"


def _in_sample(run: Replication, testsets: list[str], models: list[str]) -> tuple[str, str]:
    """A sentence on what noise scores, and the premise that is missing."""
    noise = [np.mean([run.evaluations[t].models[m].noise or 0 for t in testsets]) for m in models]
    shown = " and ".join(dict.fromkeys(f"{score:.3f}" for score in noise))
    unmet = _small_corpus(run)
    if not unmet and max(noise) > MAX_NOISE:
        unmet = "the relations are so small that in-sample scores say little"
    return f" These are in-sample scores; random vectors of the same sizes get {shown}.", unmet


@_claim(
    "fastText with 768 dimensions and window 2 is best on relatedness, similarity and choice; "
    "the two changes gain about 0.05 on SimLex.",
    "It has the top score on each such test set, and gains on SimLex over the default.",
)
def fasttext_is_best(run: Replication) -> ClaimResult:
    tuned, plain = run.static("fasttext", 768, 2), run.static("fasttext", 300, 5)
    testsets, simlex = run.testsets("relatedness", "similarity", "choice"), run.testsets("simlex")
    others = [model.name for model in run.outline.models if model.name != tuned]
    leads = np.stack([run.lead(tuned, other, testsets) for other in others], axis=1)
    gain = run.lead(tuned, plain, simlex).mean(axis=1)
    wins = int((leads[0] >= 0).all(axis=0).sum())
    figure = (
        f"It is best on {wins} of {len(testsets)} test sets, and gains {gain[0]:+.3f} on SimLex."
    )
    return ClaimResult(verdict(leads, gain), figure + run.stand_ins(testsets), _small_corpus(run))


@_claim(
    "Every static model beats BERT on choice, by 0.06 to 0.23.",
    "Every static model leads on every choice set.",
)
def static_wins_choice(run: Replication) -> ClaimResult:
    testsets = run.testsets("choice")
    leads = np.hstack([run.lead(model, run.bert, testsets) for model in run.statics])
    figure = f"The static models lead by {leads[0].min():+.3f} to {leads[0].max():+.3f}."
    return ClaimResult(verdict(leads), figure + run.stand_ins(testsets), _small_corpus(run))


@_claim(
    "On GermaNet that fastText beats BERT by 0.06, and word2vec with 768 dimensions by 0.08.",
    "Both lead.",
)
def germanet(run: Replication) -> ClaimResult:
    testsets = run.testsets("germanet")
    models = [run.static("fasttext", 768, 2), run.static("word2vec", 768)]
    leads = [run.lead(model, run.bert, testsets).mean(axis=1) for model in models]
    noise, unmet = _in_sample(run, testsets, [*models, run.bert])
    figure = f"fastText leads by {leads[0][0]:+.3f} and word2vec by {leads[1][0]:+.3f}.{noise}"
    return ClaimResult(verdict(*leads), figure, unmet)


def _leads_by_kind(run: Replication, testsets: list[str], other: str) -> dict[str, np.ndarray]:
    """BERT's mean lead in F1 over the derivations, and over the inflections."""
    random, leads = Stream.CLAIMS.generator(run.outline.seed), dict[str, list[np.ndarray]]()
    for evaluation in map(run.evaluations.__getitem__, testsets):
        items = evaluation.shared
        members = [np.flatnonzero(items.gold == label) for label in range(len(items.relations))]
        samples = [random.choice(pairs, (SAMPLES, len(pairs))) for pairs in members]
        drawn = np.vstack([np.hstack(members), np.hstack(samples)])
        first, second = (
            f1_per_class(np.array(evaluation.models[model].outcomes)[drawn], items.gold[drawn])
            for model in (run.bert, other)
        )
        for relation, lead in zip(items.relations, (first - second).T, strict=True):
            leads.setdefault(relation.partition(":")[0], []).append(lead)
    if not {"derivation", "inflection"} <= leads.keys():
        raise NotPossibleError("the study does not cover both derivations and inflections")
    return {kind: np.mean(of_kind, axis=0) for kind, of_kind in leads.items()}


@_claim(
    "BERT wins on Wiktionary (0.91), mainly through derivations; overlap does not explain F1.",
    "BERT leads, by more on derivations than on inflections, and the slope of F1 on overlap "
    f"lies within ±{SMALL_SLOPE}.",
)
def wiktionary(run: Replication) -> ClaimResult:
    testsets = run.testsets("wiktionary")
    means = {m: run.scores(m, testsets).mean(axis=1) for m in [*run.statics, run.bert]}
    other = max(run.statics, key=lambda model: means[model][0])
    leads = _leads_by_kind(run, testsets, other)
    fit = run.findings["regression"].set_index(["model", "term"]).loc[(run.bert, "overlap")]
    random = Stream.CLAIMS.generator(run.outline.seed, 1)
    errors = random.standard_t(max(fit["relations"] - 4, 2), SAMPLES)
    slope = fit["coefficient"] + fit["standard_error"] * np.append(0, errors)
    outcome = verdict(
        *(means[run.bert] - means[model] for model in run.statics),
        leads["derivation"] - leads["inflection"],
        SMALL_SLOPE - slope,
        SMALL_SLOPE + slope,
    )
    noise, unmet = _in_sample(run, testsets, [run.bert, other])
    figure = (
        f"BERT scores {means[run.bert][0]:.3f} and {other} {means[other][0]:.3f}; its lead is "
        f"{leads['derivation'][0]:+.3f} on derivations and {leads['inflection'][0]:+.3f} on "
        f"inflections.{noise} The slope of its cross-validated F1 on overlap is {slope[0]:+.2f}, "
        f"with a standard error of {fit['standard_error']:.2f}.{run.stand_ins(testsets)}"
    )
    return ClaimResult(outcome, figure, unmet)


@_claim(
    "That fastText beats BERT with probability 89.1 %; BERT against word2vec with 300 "
    "dimensions is open (47.9 % to 51.8 %).",
    "The first probability reaches 80 %, and neither of the other two does. It fails if one "
    "of those, or BERT's against fastText, reaches 95 %.",
)
def bayesian(run: Replication) -> ClaimResult:
    tuned, plain = run.static("fasttext", 768, 2), run.static("word2vec", 300)
    wins = run.win_probability(tuned, run.bert)
    between = run.win_probability(run.bert, plain), run.win_probability(plain, run.bert)
    against = max(run.win_probability(run.bert, tuned), *between)
    outcome = decided(holds=wins >= 0.8 > against, fails=against >= 0.95)
    figure = "fastText wins with {:.1%}; BERT against word2vec stands {:.1%} to {:.1%}."
    return ClaimResult(outcome, figure.format(wins, *between), _small_corpus(run))


@_claim(
    "The distances of synonyms spread much more widely in static spaces than in BERT's.",
    "Every static model's deviation is at least 1.25 times BERT's.",
)
def synonym_spread(run: Replication) -> ClaimResult:
    random, ratios = Stream.CLAIMS.generator(run.outline.seed, 2), []
    lists = run.findings["synonym_distances"].groupby("synonyms", sort=False)
    for _, rows in lists:
        distances = {m: column.to_numpy() for m, column in rows.groupby("model")["standardized"]}
        count = len(distances[run.bert])
        drawn = np.vstack([np.arange(count), random.integers(count, size=(SAMPLES, count))])
        bert = np.maximum(distances[run.bert][drawn].std(axis=1), 1e-12)
        ratios += [distances[model][drawn].std(axis=1) / bert for model in run.statics]
    figure = (
        f"The static deviations are {min(r[0] for r in ratios):.2f} to "
        f"{max(r[0] for r in ratios):.2f} times BERT's ({', '.join(lists.groups)})."
    )
    return ClaimResult(verdict(*(ratio - 1.25 for ratio in ratios)), figure, _small_corpus(run))


def claims(run: Replication) -> pd.DataFrame:
    """`here` is what this run shows, whether or not it can be compared with the paper's."""
    rows = []
    for number, (claim, rule, test) in enumerate(_CLAIMS, 1):
        try:
            here, figure, unmet = test(run)
        except NotPossibleError as reason:
            here, figure, unmet = "not testable", _sentence(str(reason)), ""
        rows.append(
            {"number": number, "claim": claim, "verdict": "not comparable" if unmet else here}
            | {"this_run": f"{figure} {_sentence(unmet)}" if unmet else figure}
            | {"rule": rule, "here": here}
        )
    return pd.DataFrame(rows)


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
