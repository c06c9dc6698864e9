"""The paper's ten claims, each judged by a stated rule on this study's counterparts of its models.

A rule asks that some margins be positive. The verdict follows from the interval of the narrowest,
and an undecided claim names that interval, so that its words and its verdict cannot disagree.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from typetoken.core.cells import MEDOIDS
from typetoken.core.outline import PAPER_CELL, Outline
from typetoken.evaluation.analysis.findings import Evaluations, Findings, NotPossibleError, scorable
from typetoken.evaluation.analysis.ranking import AXES, Grids, is_centroid
from typetoken.evaluation.scoring.evaluation import Gap
from typetoken.evaluation.scoring.scorer import words_shared_in
from typetoken.evaluation.scoring.uncertainty import ERROR_RATE, Estimates, SharedWords, Sums
from typetoken.evaluation.tasks.relation import f1_influence, f1_per_class
from typetoken.evaluation.testsets.items import FEW_ITEMS
from typetoken.files.arrow import read_table

LEAST_CONTEXTS = 3  # of two, the median is the mean and the medoid is the first

LEAST_WORDS = 1_000_000_000  # a twentieth of the paper's corpus
MAX_NOISE = 0.5  # of the in-sample score, for it to say more of a model than of its size
SMALL_GAIN = 0.005
WIDER = 1.25  # times the deviation, for a spread to be much wider
SMALL_SLOPE = 0.2  # of F1, between words that share no letter and words that share all


def _ends(margins: Sums, error_rate: float = ERROR_RATE) -> np.ndarray:
    """(3, margins): the values and their bounds.

    All must be positive but any one may fail, so only the upper bounds need to hold at once.
    """
    reach = np.array([0, -margins.critical(), margins.critical(True, error_rate)])
    return np.asarray(margins.values + reach[:, None] * margins.errors)


def narrowest(*margins: Sums) -> Gap:
    """The least of the margins, with its 95 % interval."""
    ends = np.hstack([_ends(part, ERROR_RATE / len(margins)) for part in margins])
    return Gap(*ends.min(axis=1).tolist())


def decided(holds: bool, fails: bool) -> str:
    return "does not hold" if fails else "holds" if holds else "undecided"


class ClaimResult(NamedTuple):
    verdict: str
    figure: str
    unmet: str = ""  # a premise of the paper's that this run does not meet


def judged(margins: Mapping[str, Gap], figure: str, unmet: str) -> ClaimResult:
    """It holds if every margin is surely above zero, and fails if any is surely below."""
    unsure = {name: margin for name, margin in margins.items() if not margin.low > 0}
    verdict = decided(holds=not unsure, fails=any(margin.high < 0 for margin in unsure.values()))
    for name, (value, low, high) in unsure.items() if verdict == "undecided" else ():
        figure += f" It is open because {name} is {value:+.3f} ({low:+.3f} to {high:+.3f})."
    return ClaimResult(verdict, figure, unmet)


@dataclass(frozen=True)
class GridScores:
    """Each cell's score on each test set, and the items' influence on it."""

    cells: pd.DataFrame
    scores: np.ndarray  # (test sets, cells)
    influence: list[np.ndarray]  # (cells, items) for each test set
    words: SharedWords

    def means(
        self, axes: Sequence[str], among: pd.Series | None = None, standardized: bool = True
    ) -> tuple[pd.DataFrame, Estimates]:
        """Over the test sets, and over the cells that agree on these axes."""
        cells = self.cells if among is None else self.cells[among]
        groups = cells.groupby(list(axes), sort=False).ngroup().to_numpy()
        weights = np.zeros((groups.max() + 1, len(self.cells)))
        weights[groups, cells.index] = 1 / np.bincount(groups)[groups]
        spreads = self.scores.std(axis=1) if standardized else np.ones(len(self.scores))
        shares = 1 / np.where(spreads > 1e-6, spreads, np.inf) / len(spreads)
        parts = [
            share * (weights @ part) for share, part in zip(shares, self.influence, strict=True)
        ]
        means = Estimates.of(weights @ (shares @ self.scores), np.hstack(parts), self.words)
        return cells[list(axes)].drop_duplicates(ignore_index=True), means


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
        scored = [n for n, t in scorable(self.evaluations).items() if len(t.items) >= FEW_ITEMS]
        fitting = (t for t in self.outline.testsets if {t.task, t.counts_as} & set(kinds))
        if not (names := [t.name for t in fitting if t.name in scored and not t.own]):
            raise NotPossibleError(
                f"the study has no test set for {' or '.join(kinds)} with {FEW_ITEMS} covered items"
            )
        return names

    def means(self, models: Sequence[str], testsets: Sequence[str]) -> Estimates:
        """The models' mean scores over these test sets, by the paper's metric."""
        evaluations = [self.evaluations[name] for name in testsets]
        scores = [[e.models[model].scores[0] for e in evaluations] for model in models]
        values = np.array([[score.value for score in row] for row in scores]).mean(axis=1)
        influence = np.array([np.concatenate([s.influence for s in row]) for row in scores])
        words = words_shared_in([evaluation.shared for evaluation in evaluations])
        return Estimates.of(values, influence / len(testsets), words)

    def leads(self, firsts: Sequence[str], seconds: Sequence[str], testsets: Sequence[str]) -> Sums:
        """The mean lead of each of the first models over each of the second."""
        numbers = np.indices((len(firsts), len(seconds))).reshape(2, -1)
        means = self.means([*firsts, *seconds], testsets)
        return means.differences(numbers[0], len(firsts) + numbers[1])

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
    def grid(self) -> GridScores:
        self.findings["cells"]  # says why, if there is none
        first = self.outline.grids[0]
        tables = {
            testset: rows
            for (encoder, testset), path in self.grids.items()
            if encoder == first
            and len(rows := read_table(path, "grid", [*AXES, "fair", "influence"]).to_pandas())
        }
        testsets = [self.evaluations[name].shared for name in tables]
        if sum(len(items.items) for items in testsets) < FEW_ITEMS:
            raise NotPossibleError(f"the grid of {first} has fewer than {FEW_ITEMS} covered items")
        return GridScores(
            next(iter(tables.values()))[AXES],
            np.nan_to_num([rows["fair"] for rows in tables.values()]),
            [np.nan_to_num(np.stack(rows["influence"])) for rows in tables.values()],
            words_shared_in(testsets),
        )


ClaimTest = Callable[[Replication], ClaimResult]
_CLAIMS: list[tuple[str, str, ClaimTest]] = []  # numbered in the order of this file


def _claim(claim: str, rule: str) -> Callable[[ClaimTest], None]:
    """Enter the decorated function as the test of a claim."""
    return lambda test: _CLAIMS.append((claim, rule, test))


def _few_contexts(run: Replication) -> str:
    contexts = next(m.contexts for m in run.outline.models if m.encoder == run.outline.grids[0])
    few = contexts and contexts < LEAST_CONTEXTS
    return f"with fewer than {LEAST_CONTEXTS} contexts the aggregations coincide" if few else ""


def _with_medoids(run: Replication) -> GridScores:
    if not run.grid.cells["aggregation"].isin(MEDOIDS).any():
        raise NotPossibleError("the study scores only the centroid cells")
    return run.grid


def _centroid_means(run: Replication, axes: Sequence[str]) -> tuple[pd.DataFrame, Estimates]:
    cells, means = run.grid.means(axes, is_centroid(run.grid.cells))
    if cells["vectorization"].nunique() < 2 or means.values.std() < 1e-12:
        raise NotPossibleError("the grid has no layers that differ")
    return cells, means


@_claim(
    "Centroid poolings and aggregations beat medoids.",
    "All 12 centroid combinations rank among the best 13 by mean standardized score.",
)
def centroids_win(run: Replication) -> ClaimResult:
    cells, means = _with_medoids(run).means(["pooling", "aggregation"])
    centroid = is_centroid(cells).to_numpy()
    among = int((means.values[centroid] >= np.sort(means.values)[-13]).sum())
    figure = f"{among} of the 12 are among the best 13 of {len(centroid)}."
    firsts, seconds = np.nonzero(centroid[:, None] & ~centroid)
    leads = _ends(means.differences(firsts, seconds)).reshape(3, centroid.sum(), -1)
    margin = Gap(*np.sort(leads)[..., 1].min(axis=1).tolist())  # each may trail one other
    name = "the weakest one's standardized lead over the second best of the rest"
    return judged({name: margin}, figure, _few_contexts(run))


@_claim(
    "Fractional distances bring no advantage.",
    f"l0.5medoid gains at most {SMALL_GAIN} in mean score over the better of l1medoid and "
    "l2medoid.",
)
def fractional_distances(run: Replication) -> ClaimResult:
    margins = {}
    for axis in ("pooling", "aggregation"):
        cells, means = _with_medoids(run).means([axis], standardized=False)
        fractional, *others = map(cells[axis].tolist().index, MEDOIDS)
        losses = _ends(means.differences(others, [fractional] * 2).plus(SMALL_GAIN))
        margins[f"what the gain in {axis} lacks of {SMALL_GAIN}"] = Gap(
            *losses.max(axis=1).tolist()
        )
    gains = (SMALL_GAIN - margin.difference for margin in margins.values())
    figure = "The gain is {:+.4f} in pooling and {:+.4f} in aggregation.".format(*gains)
    return judged(margins, figure, _few_contexts(run))


@_claim(
    "Among centroid cells the layer matters more than pooling or aggregation.",
    "The vectorization explains more of their variance than either of the two.",
)
def layer_matters(run: Replication) -> ClaimResult:
    cells, means = _centroid_means(run, AXES)
    values, explaining = means.values, []
    for axis in AXES:  # the share that an axis explains is a quadratic form of the values
        same = cells[axis].to_numpy()[:, None] == cells[axis].to_numpy()
        explaining.append((same / same.sum(axis=1) - 1 / len(cells)) / len(cells) / values.var())
    forms = explaining[0] - np.array(explaining[1:])
    # An axis with more values explains more by luck alone.
    by_luck = (forms * means.covariance).sum(axis=(1, 2))
    excess = narrowest(Sums(means, 2 * forms @ values, forms @ values @ values - by_luck))
    figure = "It explains {:.0%} of the variance, pooling {:.1%} and aggregation {:.1%}."
    shares = (values @ form @ values for form in explaining)
    margins = {"the share that it explains beyond luck and beyond the next of them": excess}
    return judged(margins, figure.format(*shares), _few_contexts(run))


@_claim(
    "sum is the best vectorization, and sum-median-median the best cell.",
    "Both rank first by mean standardized score, among the centroid cells.",
)
def sum_is_best(run: Replication) -> ClaimResult:
    margins, figures = {}, []
    for axes, wanted in ((["vectorization"], "sum"), (AXES, PAPER_CELL)):
        cells, means = _centroid_means(run, axes)
        names = cells.agg("-".join, axis=1).tolist()
        if wanted not in names:
            raise NotPossibleError("the study does not keep 'sum'")
        others = [index for index, name in enumerate(names) if name != wanted]
        leads = means.differences([names.index(wanted)] * len(others), others)
        margins[f"the standardized lead of {wanted} over its best rival"] = narrowest(leads)
        rank = 1 + int((leads.values < 0).sum())
        best = f" (best: {names[means.values.argmax()]})" if rank > 1 else ""
        figures.append(f"{wanted} ranks {rank} of {len(names)}{best}")
    return judged(margins, f"{'; '.join(figures)}.", _few_contexts(run))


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
    leads = [run.leads([tuned], others, [name]) for name in testsets]
    gain = narrowest(run.leads([tuned], [plain], simlex))
    wins = sum(bool((lead.values >= 0).all()) for lead in leads)
    figure = (
        f"It is best on {wins} of {len(testsets)} test sets, and gains {gain.difference:+.3f} on "
        f"SimLex.{run.stand_ins(testsets)}"
    )
    margins = {"its least lead": narrowest(*leads), "that gain": gain}
    return judged(margins, figure, _small_corpus(run))


@_claim(
    "Every static model beats BERT on choice, by 0.06 to 0.23.",
    "Every static model leads on every choice set.",
)
def static_wins_choice(run: Replication) -> ClaimResult:
    testsets = run.testsets("choice")
    leads = [run.leads(run.statics, [run.bert], [name]) for name in testsets]
    values = np.concatenate([lead.values for lead in leads])
    figure = (
        f"The static models' scores minus BERT's are {values.min():+.3f} to {values.max():+.3f}."
    )
    margins = {"the least of these": narrowest(*leads)}
    return judged(margins, figure + run.stand_ins(testsets), _small_corpus(run))


@_claim(
    "On GermaNet that fastText beats BERT by 0.06, and word2vec with 768 dimensions by 0.08.",
    "Both lead.",
)
def germanet(run: Replication) -> ClaimResult:
    testsets = run.testsets("germanet")
    models = [run.static("fasttext", 768, 2), run.static("word2vec", 768)]
    leads = run.leads(models, [run.bert], testsets)
    noise, unmet = _in_sample(run, testsets, [*models, run.bert])
    figure = "Minus BERT's score, fastText has {:+.3f} and word2vec {:+.3f}.".format(*leads.values)
    return judged({"the lesser lead": narrowest(leads)}, figure + noise, unmet)


def _leads_by_kind(run: Replication, testsets: list[str], other: str) -> Estimates:
    """BERT's mean lead in F1 over the derivations, and over the inflections."""
    evaluations = [run.evaluations[name] for name in testsets]
    kinds = [[name.partition(":")[0] for name in e.shared.relations] for e in evaluations]
    chosen = [np.equal.outer(["derivation", "inflection"], of_testset) for of_testset in kinds]
    if not (sizes := np.hstack(chosen).sum(axis=1)).all():
        raise NotPossibleError("the study does not cover both derivations and inflections")
    leads, influence = np.zeros(2), []
    for evaluation, relations in zip(evaluations, chosen, strict=True):
        gold, weights = evaluation.shared.gold, relations / sizes[:, None]
        first, second = (np.array(evaluation.models[model].outcomes) for model in (run.bert, other))
        leads += weights @ (f1_per_class(first, gold) - f1_per_class(second, gold))
        moved = [
            f1_influence(first, gold, row) - f1_influence(second, gold, row) for row in weights
        ]
        influence.append(np.array(moved))
    return Estimates.of(
        leads, np.hstack(influence), words_shared_in([e.shared for e in evaluations])
    )


@_claim(
    "BERT wins on Wiktionary (0.91), mainly through derivations; overlap does not explain F1.",
    "BERT leads, by more on derivations than on inflections, and the slope of F1 on overlap "
    f"lies within ±{SMALL_SLOPE}.",
)
def wiktionary(run: Replication) -> ClaimResult:
    testsets = run.testsets("wiktionary")
    *static, bert = run.means([*run.statics, run.bert], testsets).values
    other = run.statics[int(np.argmax(static))]
    leads = _leads_by_kind(run, testsets, other)
    fit = run.findings["regression"].set_index(["model", "term"]).loc[(run.bert, "overlap")]
    variance, freedom = np.array([[fit["standard_error"] ** 2]]), max(fit["relations"] - 4, 2)
    slope = Estimates(np.array([fit["coefficient"]]), variance, variance, freedom + 1)
    room = slope.combined(np.array([[1], [-1]])).plus(SMALL_SLOPE)
    margins = {
        "BERT's least lead": narrowest(run.leads([run.bert], run.statics, testsets)),
        "its lead on derivations minus that on inflections": narrowest(leads.differences([0], [1])),
        f"what the slope lacks of ±{SMALL_SLOPE}": narrowest(room),
    }
    noise, unmet = _in_sample(run, testsets, [run.bert, other])
    figure = (
        f"BERT scores {bert:.3f} and {other} {max(static):.3f}; the difference is "
        f"{leads.values[0]:+.3f} on derivations and {leads.values[1]:+.3f} on inflections.{noise} "
        f"The slope of its cross-validated F1 on overlap is {fit['coefficient']:+.2f}, with a "
        f"standard error of {fit['standard_error']:.2f}.{run.stand_ins(testsets)}"
    )
    return judged(margins, figure, unmet)


@_claim(
    "That fastText beats BERT with probability 89.1 %; BERT against word2vec with 300 "
    "dimensions is open (47.9 % to 51.8 %).",
    "The first probability reaches 80 %, and neither of the other two does. It fails if the "
    "first is at most 5 %, or one of the others reaches 95 %.",
)
def bayesian(run: Replication) -> ClaimResult:
    tuned, plain = run.static("fasttext", 768, 2), run.static("word2vec", 300)
    wins = run.win_probability(tuned, run.bert)
    between = run.win_probability(run.bert, plain), run.win_probability(plain, run.bert)
    against = max(between)
    outcome = decided(holds=wins >= 0.8 > against, fails=wins <= 0.05 or against >= 0.95)
    figure = "fastText wins with {:.1%}; BERT against word2vec stands {:.1%} to {:.1%}."
    return ClaimResult(outcome, figure.format(wins, *between), _small_corpus(run))


@_claim(
    "The distances of synonyms spread much more widely in static spaces than in BERT's.",
    f"Every static model's deviation is at least {WIDER} times BERT's.",
)
def synonym_spread(run: Replication) -> ClaimResult:
    lists, margins = run.findings["synonym_distances"].groupby("synonyms", sort=False), []
    for _, rows in lists:
        by_model = [rows[rows["model"] == model] for model in (run.bert, *run.statics)]
        distances = np.array([of_model["standardized"] for of_model in by_model])
        squares = np.square(distances - distances.mean(axis=1, keepdims=True))
        variances = np.maximum(squares.mean(axis=1), 1e-24)
        ratios = np.sqrt(variances[1:] / variances[0])
        on_logarithm = (squares / variances[:, None] - 1) / (2 * squares.shape[1])
        influence = ratios[:, None] * (on_logarithm[1:] - on_logarithm[0])
        words = SharedWords(by_model[0][["word1", "word2"]].to_numpy().tolist())
        margins.append(Estimates.of(ratios, influence, words).each.plus(-WIDER))
    every = WIDER + np.concatenate([margin.values for margin in margins])
    figure = (
        f"The static deviations are {every.min():.2f} to {every.max():.2f} times BERT's "
        f"({', '.join(lists.groups)})."
    )
    return judged({f"the least minus {WIDER}": narrowest(*margins)}, figure, _small_corpus(run))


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
