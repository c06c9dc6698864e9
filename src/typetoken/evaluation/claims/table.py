"""The paper's ten claims, each judged on this run by a stated rule."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from typetoken.evaluation.analysis.findings import NotPossibleError
from typetoken.evaluation.claims import on_cells, on_models
from typetoken.evaluation.claims.replication import ClaimResult, Replication


class Claim(NamedTuple):
    claim: str
    rule: str
    test: Callable[[Replication], ClaimResult]


CLAIMS = (
    Claim(
        "Centroid poolings and aggregations beat medoids.",
        "All 12 centroid combinations rank among the best 13 by mean standardized score.",
        on_cells.centroids_win,
    ),
    Claim(
        "Fractional distances bring no advantage.",
        "l0.5medoid gains at most 0.005 in mean score over the better of l1medoid and l2medoid.",
        on_cells.fractional_distances,
    ),
    Claim(
        "Among centroid cells the layer matters more than pooling or aggregation.",
        "The vectorization explains more of their variance than either of the two.",
        on_cells.layer_matters,
    ),
    Claim(
        "sum is the best vectorization, and sum-median-median the best cell.",
        "Both rank first by mean standardized score, among the centroid cells.",
        on_cells.sum_is_best,
    ),
    Claim(
        "fastText with 768 dimensions and window 2 is best on relatedness, similarity and choice; "
        "the two changes gain about 0.05 on SimLex.",
        "It has the top score on each such test set, and gains on SimLex over the default.",
        on_models.fasttext_is_best,
    ),
    Claim(
        "Every static model beats BERT on choice, by 0.06 to 0.23.",
        "Every static model leads on every choice set.",
        on_models.static_wins_choice,
    ),
    Claim(
        "On GermaNet that fastText beats BERT by 0.06, and word2vec with 768 dimensions by 0.08.",
        "Both lead.",
        on_models.germanet,
    ),
    Claim(
        "BERT wins on Wiktionary (0.91), mainly through derivations; overlap does not explain F1.",
        "BERT leads, by more on derivations than on inflections, and the slope of F1 on overlap "
        f"lies within ±{on_models.SMALL_SLOPE}.",
        on_models.wiktionary,
    ),
    Claim(
        "That fastText beats BERT with probability 89.1 %; BERT against word2vec with 300 "
        "dimensions is open (47.9 % to 51.8 %).",
        "The first probability reaches 80 %, and neither of the other two does. It fails if one "
        "of those, or BERT's against fastText, reaches 95 %.",
        on_models.bayesian,
    ),
    Claim(
        "The distances of synonyms spread much more widely in static spaces than in BERT's.",
        "Every static model's deviation is at least 1.25 times BERT's.",
        on_models.synonym_spread,
    ),
)


def claims(run: Replication) -> pd.DataFrame:
    """`here` is what this run shows, whether or not it can be compared with the paper's."""
    rows = []
    for number, claim in enumerate(CLAIMS, 1):
        try:
            here, figure, unmet = claim.test(run)
        except NotPossibleError as reason:
            here, figure, unmet = "not testable", _sentence(str(reason)), ""
        rows.append(
            {"number": number, "claim": claim.claim, "verdict": "not comparable" if unmet else here}
            | {"this_run": f"{figure} {_sentence(unmet)}" if unmet else figure}
            | {"rule": claim.rule, "here": here}
        )
    return pd.DataFrame(rows)


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
