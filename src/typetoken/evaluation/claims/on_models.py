"""The paper's claims on static models against BERT."""

import numpy as np

from typetoken.core.streams import Stream
from typetoken.evaluation.analysis.findings import NotPossibleError
from typetoken.evaluation.claims.replication import ClaimResult, Replication, decided, verdict
from typetoken.evaluation.tasks.relation import f1_per_class

SAMPLES = 500
LEAST_WORDS = 1_000_000_000  # a twentieth of the paper's corpus
MAX_NOISE = 0.5  # of the in-sample score, for it to say more of a model than of its size
SMALL_SLOPE = 0.2  # of F1, between words that share no letter and words that share all


def _unmet_premise(run: Replication) -> str:
    if run.corpus_words >= LEAST_WORDS:
        return ""
    words = f"{run.corpus_words:,}"
    return f"the paper's static models read 21 billion words, and this corpus has {words}"


def _in_sample(run: Replication, testsets: list[str], models: list[str]) -> tuple[str, str]:
    """A sentence on what noise scores, and the premise that is missing."""
    noise = [np.mean([run.evaluations[t].models[m].noise or 0 for t in testsets]) for m in models]
    shown = " and ".join(dict.fromkeys(f"{score:.3f}" for score in noise))
    unmet = _unmet_premise(run)
    if not unmet and max(noise) > MAX_NOISE:
        unmet = "the relations are so small that in-sample scores say little"
    return f" These are in-sample scores; random vectors of the same sizes get {shown}.", unmet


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
    return ClaimResult(verdict(leads, gain), figure + run.stand_ins(testsets), _unmet_premise(run))


def static_wins_choice(run: Replication) -> ClaimResult:
    testsets = run.testsets("choice")
    leads = np.hstack([run.lead(model, run.bert, testsets) for model in run.statics])
    figure = f"The static models lead by {leads[0].min():+.3f} to {leads[0].max():+.3f}."
    return ClaimResult(verdict(leads), figure + run.stand_ins(testsets), _unmet_premise(run))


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


def bayesian(run: Replication) -> ClaimResult:
    tuned, plain = run.static("fasttext", 768, 2), run.static("word2vec", 300)
    wins = run.win_probability(tuned, run.bert)
    between = run.win_probability(run.bert, plain), run.win_probability(plain, run.bert)
    against = max(run.win_probability(run.bert, tuned), *between)
    outcome = decided(holds=wins >= 0.8 > against, fails=against >= 0.95)
    figure = "fastText wins with {:.1%}; BERT against word2vec stands {:.1%} to {:.1%}."
    return ClaimResult(outcome, figure.format(wins, *between), _unmet_premise(run))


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
    return ClaimResult(verdict(*(ratio - 1.25 for ratio in ratios)), figure, _unmet_premise(run))
