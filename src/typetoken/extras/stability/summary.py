"""The step that gathers the runs: the range of each score, and how often each neighbour returns."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from typetoken.core.neighbours import NEIGHBOURS, as_rows, nearest
from typetoken.core.outline import ModelInfo
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import Variant
from typetoken.corpus.terms.table import WordClasses
from typetoken.embeddings.distil.variants import PassFiles, VariantVectors
from typetoken.evaluation.testsets.items import Items
from typetoken.explore.design import scope
from typetoken.explore.neighbours import neighbour_candidates
from typetoken.files.arrow import write_table
from typetoken.files.vectors import read_vectors
from typetoken.files.versioned_json import read_words
from typetoken.report.drawing import Drawn, legend_above, marks, panels
from typetoken.report.figures import METRIC_NAMES
from typetoken.report.section import Section

_LABELS = {"seed": "other seeds", "resample": "resampled text"}
_SHARES = [f"share_{kind}" for kind in _LABELS]

Runs = dict[tuple[str, str], list[Vectors]]  # by model and kind of run


def score_ranges(rows: pd.DataFrame) -> Drawn:
    models = list(dict.fromkeys(rows["model"]))
    groups = rows.groupby(["testset", "metric"], sort=False)
    figure, axes = panels(len(groups), 3, 0.9 + 0.3 * len(models), sharey=True)
    for panel, ((testset, metric), scores) in zip(axes, groups, strict=True):
        for shift, (kind, mark) in zip((0.15, -0.15), marks(_LABELS).items(), strict=True):
            part = scores[scores["varied"] == kind]
            y = shift - part["model"].map(models.index)
            panel.hlines(y, part["low"], part["high"], color=mark["color"])
            panel.plot(part["mean"], y, ls="", ms=4, label=_LABELS[kind], **mark)
        panel.set_yticks([-row for row in range(len(models))], models)
        panel.set(title=testset, xlabel=METRIC_NAMES[metric], ylim=(0.5 - len(models), 0.5))
        panel.grid(axis="x")
    legend_above(figure, axes[0])
    return figure, rows


def summarise(
    corpus: Corpus,
    trained: dict[str, dict[str, Path]],
    encoded: dict[str, PassFiles],
    vectors: dict[str, Path],
    shared_by_all: list[Path],
    shared: dict[str, Path],
    words: Path,
    counts: Path,
    folder: Path,
    section: Path,
    shares: Path,
    models: list[ModelInfo],
    variants: list[Variant],
    seed: int,
    classes: Path | None = None,
) -> None:
    """`trained` is by model and variant."""
    asked = read_words(words)
    among = WordClasses(classes).wanted(neighbour_candidates(counts, shared_by_all))
    wanted, kinds = {*asked, *among}, Counter(variant.kind for variant in variants)
    kept: Runs = defaultdict(list)
    vectors_of, rows = VariantVectors(corpus, trained, encoded, seed), []
    for model in models:
        seen: Counter[tuple[str, str, str]] = Counter()
        for variant in variants:
            (again,), kind = vectors_of(model, variant, wanted), variant.kind
            kept[model.name, kind].append(again.only(asked))
            for word, near in nearest(again, asked, among).items():
                seen.update((kind, word, other.word) for other in near)
        whole = read_vectors(vectors[model.name], wanted)
        for row in as_rows(model.name, nearest(whole, asked, among)):
            pair = row["word"], row["neighbour"]
            rows.append(row | {f"share_{kind}": seen[kind, *pair] / n for kind, n in kinds.items()})
    columns = ["model", "word", "rank", "neighbour", "cosine", *_SHARES]
    neighbours = pd.DataFrame(rows, columns=columns)
    write_table(shares, "shares", neighbours.to_dict("list"))
    items = {name: Items.read(path) for name, path in shared.items()}
    out = Section("stability", "Stability", folder)
    drawn = corpus.groups(None, variants[-1].unit)
    out.say(
        f"Each model was made again with {kinds['seed']} other seeds, and on {kinds['resample']} "
        f"resamples of the corpus's {drawn.unit} with those seeds. {' '.join(scope(drawn))}".strip()
    )
    _report(out, pd.DataFrame(_scores(items, kept, seed)), neighbours)
    out.write(section)


def next_run_interval(values: list[float]) -> tuple[float, float]:
    """Where a further run falls with 95 % probability, if runs vary normally."""
    count = len(values)
    reach = stats.t.ppf(0.975, count - 1) * np.std(values, ddof=1) * np.sqrt(1 + 1 / count)
    return float(np.mean(values) - reach), float(np.mean(values) + reach)


def _scores(testsets: dict[str, Items], runs: Runs, seed: int) -> Iterator[dict[str, object]]:
    for testset, every in testsets.items():
        if (items := every.shared_by(itertools.chain(*runs.values()))).why_unscored:
            continue
        for (model, kind), repeated in runs.items():
            values = [items.scored(run, seed) for run in repeated]
            low, high = np.clip(next_run_interval(values), items.kind.least, 1)
            yield (
                {"testset": testset, "metric": items.kind.advised_by, "model": model}
                | {"varied": kind, "items": len(items.items)}
                | {"mean": np.mean(values), "deviation": np.std(values, ddof=1)}
                | {"low": low, "high": high, "least": min(values), "most": max(values)}
            )


def _report(out: Section, scores: pd.DataFrame, neighbours: pd.DataFrame) -> None:
    if scores.empty:
        out.say("No test set has enough items that all runs cover. Analogies are left out.")
    else:
        caption = "Mean scores, and where a further run would fall with 95 % probability."
        out.figure("scores", caption, partial(score_ranges, scores))
    out.table("scores", "Scores over the runs, on the items that all runs cover", scores)
    means = neighbours.groupby("model", sort=False, as_index=False)[_SHARES].mean()
    title = f"How often one of a word's {NEIGHBOURS} nearest neighbours is among them again"
    out.rests_on(means["model"])
    out.table("neighbour_summary", title, means)
    out.table("neighbours", "Each neighbour's share of the runs", neighbours, shown=50)
