"""The curves' points, and where static models overtake distilled ones."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from typetoken.core.vectors import Vectors
from typetoken.evaluation.analysis.scores import described
from typetoken.evaluation.scoring.contest import Leaderboard
from typetoken.evaluation.scoring.coverage import shared_by
from typetoken.evaluation.scoring.judge import Scorer
from typetoken.evaluation.testsets.items import Items

Models = Mapping[str, Vectors]
OWN, FIXED = "covered at that size", "covered at all sizes"


def by_size(
    testsets: Mapping[str, Items],
    sizes: Mapping[int, Models],
    distilled: Collection[str],
    scorer: Scorer,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every score, and the lead of the best static model over the best distilled one."""
    scores, leads = [], []
    for testset, items in testsets.items():
        covered = {words: shared_by(items, models.values()) for words, models in sizes.items()}
        scorable = [words for words in sizes if not covered[words].why_unscored]
        fixed = shared_by(items, (model for words in scorable for model in sizes[words].values()))
        for words in scorable:
            for scored_on, part in ((OWN, covered[words]), (FIXED, fixed)):
                if part.why_unscored:
                    continue
                by_model = {
                    name: scorer.main_score(part, model) for name, model in sizes[words].items()
                }
                by_model = {
                    name: score for name, score in by_model.items() if not math.isnan(score.value)
                }
                point = {"testset": testset, "scored_on": scored_on, "words": words}
                scores += [point | {"model": name} | described(s) for name, s in by_model.items()]
                best = {
                    name in distilled: name
                    for name in sorted(by_model, key=lambda n: by_model[n].value)
                }
                if len(best) == 2:
                    pair = {"static": best[False], "distilled": best[True]}
                    leads.append(point | pair | Leaderboard(by_model).gap(best[False], best[True]))
    return pd.DataFrame(scores), pd.DataFrame(leads)


def crossing(words: Sequence[int], leads: Sequence[float]) -> tuple[str, float]:
    """From where on static models stay ahead, interpolated over the logarithm of the size."""
    if leads[-1] <= 0:
        return "distilled ahead at the largest size", math.nan
    for (small, behind), (large, ahead) in reversed(
        list(itertools.pairwise(zip(words, leads, strict=True)))
    ):
        if behind <= 0:
            return "static overtakes", small * (large / small) ** (behind / (behind - ahead))
    return "static ahead at every size", math.nan


def crossings(leads: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (testset, scored_on), curve in leads.groupby(["testset", "scored_on"], sort=False):
        outcome, words = crossing(curve["words"].tolist(), curve["difference"].tolist())
        last = curve.iloc[-1]
        rows.append(
            {"testset": testset, "scored_on": scored_on, "outcome": outcome, "at_words": words}
            | {"static_lead_smallest": curve["difference"].iloc[0]}
            | {"static_lead_largest": last["difference"], "low": last["low"], "high": last["high"]}
        )
    return pd.DataFrame(rows)


def crossing_in_words(row: Mapping[Any, Any]) -> str:
    """A row of `crossings` in words, which name a leader only if its interval does."""
    outcome = row["outcome"]
    if not (row["low"] > 0 or row["high"] < 0):
        outcome = "too close to call at the largest size"
    elif not math.isnan(words := row["at_words"]):
        outcome += f" at about {float(f'{words:.2g}'):,.0f} words"
    return (
        f"{row['testset']}: {outcome}. The best static model's lead goes from "
        f"{row['static_lead_smallest']:+.2f} to {row['static_lead_largest']:+.2f} "
        f"({row['low']:+.2f} to {row['high']:+.2f})."
    )


def context_counts(most: int) -> list[int]:
    """1, 2, 3, 5, 10, 20, 30, 50 and so on."""
    return [n * 10**power for power in range(3) for n in (1, 2, 3, 5) if n * 10**power < most] + [
        most
    ]
