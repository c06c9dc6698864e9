"""The step that scores every model at every size and number of contexts, and draws the curves."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import NullLocator

from typetoken.config.algorithms import algorithm_of, epochs_of
from typetoken.config.schema import StaticModel
from typetoken.core.outline import ModelInfo
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import Variant
from typetoken.embeddings.distil.variants import PassFiles, VariantVectors
from typetoken.evaluation.analysis.findings import described
from typetoken.evaluation.scoring.scorer import Leaderboard, Scorer
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items, words_of
from typetoken.files.vectors import read_vectors
from typetoken.report.drawing import Drawn, legend_above, marks, panels
from typetoken.report.figures import METRIC_NAMES
from typetoken.report.section import Section

Models = Mapping[str, Vectors]
OWN, FIXED = "covered at that size", "covered at all sizes"
TOO_FEW = "too few items to tell"


def by_size(
    testsets: Mapping[str, Items], sizes: Mapping[int, Models], distilled: set[str], scorer: Scorer
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every score, and the lead of the best static model over the best distilled one."""
    scores, leads = [], []
    for testset, items in testsets.items():
        covered = {words: items.shared_by(models.values()) for words, models in sizes.items()}
        scorable = [words for words in sizes if not covered[words].why_unscored]
        fixed = items.shared_by(model for words in scorable for model in sizes[words].values())
        for words in scorable:
            for scored_on, part in ((OWN, covered[words]), (FIXED, fixed)):
                if part.why_unscored:
                    continue
                scored = ((name, scorer.main_score(part, m)) for name, m in sizes[words].items())
                by_model = {name: score for name, score in scored if not math.isnan(score.value)}
                point = {"testset": testset, "scored_on": scored_on, "words": words}
                scores += [point | {"model": name} | described(s) for name, s in by_model.items()]
                rising = sorted(by_model, key=lambda name: by_model[name].value)
                best = {name in distilled: name for name in rising}
                if len(best) == 2:
                    pair = {"static": best[False], "distilled": best[True]}
                    lead = Leaderboard(by_model).gap(best[False], best[True])
                    leads.append(point | pair | {"items": len(part.items)} | lead)
    return pd.DataFrame(scores), pd.DataFrame(leads)


def crossing(words: Sequence[int], leads: Sequence[float]) -> tuple[str, float]:
    """From where on static models stay ahead, interpolated over the logarithm of the size."""
    if leads[-1] <= 0:
        return "distilled ahead at the largest size", math.nan
    steps = list(itertools.pairwise(zip(words, leads, strict=True)))
    for (small, behind), (large, ahead) in reversed(steps):
        if behind <= 0:
            return "static overtakes", small * (large / small) ** (behind / (behind - ahead))
    return "static ahead at every size", math.nan


def crossings(leads: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (testset, scored_on), curve in leads.groupby(["testset", "scored_on"], sort=False):
        outcome, words = crossing(curve["words"].tolist(), curve["difference"].tolist())
        last = curve.iloc[-1]
        if last["items"] < FEW_ITEMS:
            outcome, words = TOO_FEW, math.nan
        rows.append(
            {"testset": testset, "scored_on": scored_on, "outcome": outcome, "at_words": words}
            | {"static_lead_smallest": curve["difference"].iloc[0]}
            | {"static_lead_largest": last["difference"], "low": last["low"], "high": last["high"]}
        )
    return pd.DataFrame(rows)


def crossing_in_words(row: Mapping[Any, Any]) -> str:
    """A row of `crossings` in words, which name a leader only if its interval does."""
    outcome = row["outcome"]
    if outcome != TOO_FEW and not (row["low"] > 0 or row["high"] < 0):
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
    counts = (n * 10**power for power in range(3) for n in (1, 2, 3, 5))
    return [*(count for count in counts if count < most), most]


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1e3:.0f}k" if number < 5e4 else f"{float(f'{number / 1e6:.2g}'):g}M"


def curves(rows: pd.DataFrame, x: str, label: str) -> Drawn:
    style, groups = marks(rows["model"]), rows.groupby(["testset", "metric"], sort=False)
    figure, axes = panels(len(groups), 3, 2.3, 0.3 + 0.2 * (len(style) // 4))
    for panel, ((testset, metric), scores) in zip(axes, groups, strict=True):
        for model, mark in style.items():
            part = scores[scores["model"] == model]
            band = part[x], part["low"], part["high"]
            panel.fill_between(*band, color=mark["color"], alpha=0.15, lw=0)
            panel.plot(part[x], part["score"], markersize=3.5, linewidth=1, label=model, **mark)
        items = scores.groupby(x)["items"].max()
        panel.set(xscale="log", title=testset, ylabel=METRIC_NAMES[metric])
        ticks = [f"{_short(at)}\n({count})" for at, count in items.items()]
        panel.set_xticks(items.index, ticks, fontsize=6.5)
        panel.xaxis.set_minor_locator(NullLocator())
        panel.grid(axis="y")
    figure.supxlabel(f"{label} (items in brackets)", fontsize=8)
    legend_above(figure, axes[0])
    return figure, rows


def summarise(
    corpus: Corpus,
    trained: dict[str, dict[str, Path]],
    vectors: dict[str, Path],
    encoded: dict[str, PassFiles],
    shared: dict[str, Path],
    folder: Path,
    section: Path,
    models: list[ModelInfo],
    variants: list[Variant],
    static: list[StaticModel],
    seed: int,
) -> None:
    """`trained` is by model and variant."""
    items = {name: Items.read(path) for name, path in shared.items()}
    wanted = set(words_of(items.values()))
    whole = {name: read_vectors(path, wanted) for name, path in vectors.items()}
    vectors_of, total = VariantVectors(corpus, trained, encoded, seed), corpus.words
    distilled = [model for model in models if model.distilled]
    remade = [model for model in models if model.name in trained or model.distilled]
    smaller = (variant for variant in variants if variant.share(total) < 1)
    shares = dict(sorted(((round(v.share(total) * total), v) for v in smaller), key=itemgetter(0)))
    by_words = {
        words: whole | {model.name: vectors_of(model, share, wanted)[0] for model in remade}
        for words, share in shares.items()
    }
    scorer, out = Scorer(seed), Section("curves", "Curves", folder)
    _sizes(out, *by_size(items, by_words | {total: whole}, {m.name for m in distilled}, scorer))
    passes = pd.DataFrame(
        {"model": model.name, "words": words, "epochs": epochs, "words_read": words * epochs}
        for model in static
        if algorithm_of(model.algorithm).iterative
        for words, share in (shares | {total: Variant(kind="share", size=1)}).items()
        for epochs in [share.epochs(epochs_of(model, total), total)]
    )
    most = variants[0].max_epochs
    title = f"Smaller samples get more passes, up to {most}, so that each is trained as long"
    out.table("epochs", title, passes)
    rows = pd.DataFrame(_by_contexts(items, distilled, vectors_of, scorer))
    if not rows.empty:
        caption = "Scores from each word's first contexts, with 95 % intervals."
        out.figure("contexts", caption, partial(curves, rows, "contexts", "contexts per word"))
        out.table("contexts", "Scores by number of contexts", rows)
    out.write(section)


def _sizes(out: Section, scores: pd.DataFrame, leads: pd.DataFrame) -> None:
    if scores.empty:
        out.say("No test set has enough covered items for a curve. Analogies are left out.")
        return
    out.say(
        "Each size is a random sample of the corpus's sentences that contains the smaller ones. "
        "Imported vectors stay as they are."
    )
    if not leads.empty:
        overtaking = crossings(leads)
        for row in overtaking[overtaking["scored_on"] == OWN].to_dict("records"):
            out.say(crossing_in_words(row))
        out.table("crossings", "Where static models overtake distilled ones", overtaking)
    for name, scored_on in (("size", OWN), ("size_fixed_items", FIXED)):
        if len(rows := scores[scores["scored_on"] == scored_on]):
            caption = f"Scores on the items {scored_on}, with 95 % intervals."
            out.figure(name, caption, partial(curves, rows, "words", "words of text"))
    out.table("scores", "Scores by size", scores)
    out.table("leads", "The best static model minus the best distilled one", leads)


def _by_contexts(
    testsets: dict[str, Items], models: list[ModelInfo], vectors_of: VariantVectors, scorer: Scorer
) -> Iterator[dict[str, object]]:
    wanted = set(words_of(testsets.values()))
    for model in models:
        stored = vectors_of.stored[str(model.encoder)]
        rank = np.arange(len(stored.known)) - stored.sample.bounds[stored.sample.owners]
        for contexts in context_counts(int(rank.max(initial=0)) + 1):
            vectors = stored.distil(str(model.cell), rank < contexts, wanted)
            for testset, items in testsets.items():
                if not (covered := items.covered_by(vectors.row)).why_unscored:
                    point = {"testset": testset, "model": model.name, "contexts": contexts}
                    yield point | described(scorer.main_score(covered, vectors))
