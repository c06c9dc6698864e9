"""The step that draws every figure that the findings allow, of the models and of the grid.

Each function gives a figure its name, and returns it with the table that it shows.
"""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.figure import Figure
from scipy.stats import gaussian_kde

from typetoken.evaluation.analysis.findings import Findings, NotPossibleError
from typetoken.evaluation.scoring.evaluation import BANDS
from typetoken.evaluation.tasks.table import TASKS
from typetoken.report.drawing import COLOURS, DASHES, draw_and_save, legend_above, marks, panels

METRIC_NAMES = {name: words for task in TASKS.values() for name, words in task.metrics.items()}
SCALINGS = {
    "centred": "each centred and at length 1",
    "unit": "each at length 1",
    "raw": "as they are, so the longer decides",
}
CONDITIONS = {
    "score": "as it is",
    "disguised": "in disguise",
    "masked": "its encoder at a mask",
    "no_corpus": "with no corpus",
}
MAX_RELATIONS = 120
MAX_PAIRS = 12

_CELLS = ("encoder", "vectorization", "pooling", "aggregation")
# None of the legend's colours, which stand for conditions.
_LAYER_COLOURS = LinearSegmentedColormap.from_list("layers", ["#e6c4ec", "#3b0a57"])
_CELL_SCORE = "mean standardized score"


def draw_figures(findings: Path, figures: Path) -> None:
    results = Findings.read(findings)
    figures.mkdir()
    of_models = (faithfulness, models, frequency, simplex, relations, overlap, stacking, synonyms)
    of_grids = (grid, pooling_aggregation, layers)
    for draw in (*of_models, *of_grids):
        with suppress(NotPossibleError):  # the report gives the reason
            draw_and_save(partial(draw, results), figures, draw.__name__)


def models(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["intervals"]
    style = marks(rows["model"])
    height = {model: -index for index, model in enumerate(style)}
    groups = rows.groupby(["testset", "metric"], sort=False)
    figure, axes = panels(len(groups), 3, 0.9 + 0.2 * len(style), 0.1, sharey=True)
    for panel, ((testset, metric), scores) in zip(axes, groups, strict=True):
        for row in scores.itertuples():
            y = height[row.model]
            panel.plot([row.low, row.high], [y, y], color=style[row.model]["color"])
            panel.plot(row.score, y, markersize=5, **style[row.model])
            panel.annotate(
                f"{row.score:.2f}", (row.score, y), (0, 4.5), textcoords="offset points",
                ha="center", fontsize=6.5,
            )  # fmt: skip
        note = "; × is noise" if scores["noise"].notna().any() else ""
        panel.plot(scores["noise"], scores["model"].map(height), "x", color="grey", markersize=4)
        panel.set_title(f"{testset}\n{scores['items'].max():,} items{note}")
        panel.set(xlabel=METRIC_NAMES[metric], ylim=(0.5 - len(style), 0.9))
        panel.set_yticks(list(height.values()), list(height))
        panel.margins(x=0.12)
        panel.grid(axis="x")
    return figure, rows


def frequency(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["frequency"]
    style = marks(rows["model"])
    groups = rows.groupby(["testset", "metric"], sort=False)
    figure, axes = panels(len(groups), 3, 2, 0.3 + 0.2 * (len(style) // 4))
    for panel, ((testset, metric), scores) in zip(axes, groups, strict=True):
        bands = sorted(set(scores["rarest_word"]), key=list(BANDS).index)
        for index, (model, mark) in enumerate(style.items()):
            part = scores[scores["model"] == model]
            x = part["rarest_word"].map(bands.index) + 0.3 * (index / len(style) - 0.4)
            panel.vlines(x, part["low"], part["high"], color=mark["color"], alpha=0.4)
            panel.plot(x, part["score"], markersize=3.5, linewidth=1, label=model, **mark)
        sizes = scores.groupby("rarest_word")["items"].max()
        labels = [f"{band}\n({sizes[band]})" for band in bands]
        panel.set_xticks(range(len(bands)), labels, fontsize=6.5)
        panel.set(title=testset, ylabel=METRIC_NAMES[metric])
        panel.grid(axis="y")
    figure.supxlabel("occurrences of an item's rarest word (items in brackets)", fontsize=8)
    legend_above(figure, axes[0])
    return figure, rows


def _leaders_pairs(overall: pd.DataFrame) -> tuple[str, list[tuple[str, str]]]:
    """The model that is likeliest to win against the others, and its pairs, the closest first."""
    wins = pd.concat([overall["p_new_first"], overall["p_new_second"].swaplevel()])
    leader = wins.groupby(level=0, sort=False).sum().idxmax()
    rivals = wins[leader].sort_values(kind="stable").index
    return leader, [(leader, r) if (leader, r) in overall.index else (r, leader) for r in rivals]


def simplex(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["draws"]
    overall = findings["comparisons"].set_index(["first", "second"])
    groups, pairs = rows.groupby(["first", "second"]), list(overall.index)
    title = ""
    if len(pairs) > MAX_PAIRS:
        leader, pairs = _leaders_pairs(overall)
        pairs = pairs[:MAX_PAIRS]
        title = f"The {len(pairs)} closest pairs with {leader}, of {len(overall)} pairs in all"
    figure, axes = panels(len(pairs), 3, 2.5, 0.3 if title else 0.1)
    if title:
        figure.suptitle(title)
    corners = np.array([[0, 0], [0.5, np.sqrt(0.75)], [1, 0]])
    for panel, pair in zip(axes, pairs, strict=True):
        points = groups.get_group(pair)[["p_first", "p_tie", "p_second"]].to_numpy() @ corners
        panel.scatter(*points.T, s=4, alpha=0.3, color=COLOURS[0], linewidths=0, zorder=2)
        panel.fill(*corners.T, fill=False, linewidth=0.8)
        for side in (corners + np.roll(corners, 1, axis=0)) / 2:
            panel.plot(*np.array([side, corners.mean(axis=0)]).T, color="grey", linewidth=0.5)
        chances = overall.loc[pair]
        panel.text(0.5, 0.9, f"tie {chances['p_new_tie']:.1%}", ha="center", va="bottom")
        panel.text(0, -0.04, f"{chances['p_new_first']:.1%} {pair[0]}", ha="left", va="top")
        panel.text(1, -0.13, f"{pair[1]} {chances['p_new_second']:.1%}", ha="right", va="top")
        panel.set(aspect="equal", xlim=(-0.05, 1.05), ylim=(-0.25, 1))
        panel.axis("off")
    return figure, rows


def relations(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["relations"]
    sizes = rows.groupby(["testset", "relation"], sort=False)["pairs"].first()
    sizes = sizes[sizes.rank(ascending=False, method="first") <= MAX_RELATIONS]
    counts = sizes.groupby("testset", sort=False).size()
    height = 0.6 + 0.16 * len(sizes) + 0.45 * len(counts)
    figure, axes = panels(len(counts), 1, 0, height, sharex=True, height_ratios=list(counts + 1))
    for panel, testset in zip(axes, counts.index, strict=True):
        f1 = rows[rows["testset"] == testset].pivot(index="relation", columns="model", values="f1")
        f1 = f1.loc[f1.loc[sizes[testset].index].mean(axis=1).sort_values().index]
        for model, style in marks(rows["model"]).items():
            panel.plot(f1[model], range(len(f1)), ls="", ms=4, alpha=0.85, label=model, **style)
        labels = [f"{name[:50]} ({sizes[testset][name]:,})" for name in f1.index]
        panel.set_yticks(range(len(f1)), labels, fontsize=7)
        panel.set(title=testset, xlim=(-0.02, 1.02), ylim=(-0.7, len(f1) - 0.3))
        panel.grid()
    axes[-1].set_xlabel("cross-validated F1 (pairs in brackets)")
    legend_above(figure, axes[0])
    return figure, rows


def overlap(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows, slopes = findings["relations"], findings["regression"].set_index(["model", "term"])
    groups = rows.groupby("model", sort=False)
    figure, axes = panels(len(groups), 3, 2.1, sharex=True, sharey=True)
    for panel, (model, of_model) in zip(axes, groups, strict=True):
        for testset, style in marks(rows["testset"]).items():
            points = of_model[of_model["testset"] == testset]
            panel.plot(points["overlap"], points["f1"], ls="", ms=3.5, label=testset, **style)
        slope = slopes.loc[(model, "overlap")]
        panel.set_title(f"{model}\nslope {slope['coefficient']:+.2f}, p = {slope['p']:.2g}")
        panel.grid()
    figure.supxlabel("overlap of the two words", fontsize=8)
    figure.supylabel("cross-validated F1", fontsize=8)
    legend_above(figure, axes[0])
    return figure, rows


def stacking(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["stacking"]
    testsets = list(dict.fromkeys(rows["testset"]))
    groups = rows.groupby(["distilled", "static"], sort=False)
    figure, axes = panels(len(groups), 2, 0.8 + 0.3 * len(testsets), sharex=True, sharey=True)
    for panel, ((distilled, static), gains) in zip(axes, groups, strict=True):
        panel.axvline(0, color="grey", linewidth=0.8)
        for shift, (scaling, style) in zip((0.2, 0, -0.2), marks(SCALINGS).items(), strict=True):
            part = gains[gains["scaling"] == scaling]
            y = [shift - testsets.index(name) for name in part["testset"]]
            panel.hlines(y, part["gain_low"], part["gain_high"], color=style["color"])
            panel.plot(part["gain"], y, ls="", ms=4, label=SCALINGS[scaling], **style)
        panel.set_yticks(-np.arange(len(testsets)), testsets)
        panel.set(title=f"{distilled} + {static}", xlabel="gain over the better of the two")
        panel.grid(axis="x")
    legend_above(figure, axes[0])
    return figure, rows


def synonyms(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["synonym_distances"]
    groups = rows.groupby("synonyms", sort=False)
    figure, axes = panels(len(groups), 2, 2.6, sharey=True)
    for panel, (name, pairs) in zip(axes, groups, strict=True):
        x = np.linspace(pairs["standardized"].min() - 0.5, pairs["standardized"].max() + 0.5, 400)
        for index, (model, style) in enumerate(marks(rows["model"]).items()):
            values = pairs[pairs["model"] == model]["standardized"]
            line = {"ls": DASHES[index % len(DASHES)], "color": style["color"], "label": model}
            if values.std() > 1e-9:
                panel.plot(x, gaussian_kde(values)(x), **line)
            else:  # the legend is that of the first panel, and must have every model
                panel.axvline(values.mean(), **line)
        panel.axvline(0, color="grey", linewidth=0.8)
        panel.set(title=name, xlabel="cosine distance, in deviations from random pairs")
    axes[0].set_ylabel("density")
    legend_above(figure, axes[0])
    return figure, rows


def _draw_conditions(panel: Any, rows: pd.DataFrame) -> None:
    """A line for each score that a model has, under its name."""
    scored = rows[list(CONDITIONS)].notna().to_numpy()
    heights = -(scored.cumsum().reshape(scored.shape) + np.arange(len(rows))[:, None])
    for index, (condition, style) in enumerate(marks(CONDITIONS).items()):
        part, y = rows[scored[:, index]], heights[scored[:, index], index]
        if len(part):
            panel.hlines(y, part[f"{condition}_low"], part[f"{condition}_high"], style["color"])
            panel.plot(part[condition], y, ls="", ms=4, label=CONDITIONS[condition], **style)
    panel.set_yticks((heights[:, 0] + heights[:, -1]) / 2, rows["model"])
    for edge in heights[:-1, -1]:
        panel.axhline(edge - 1, color="#e4e4e4", linewidth=0.8)
    panel.axvline(rows["chance"].iloc[0], color="grey", linewidth=0.8)
    panel.set(title="models", xlabel=METRIC_NAMES[rows["metric"].iloc[0]])
    panel.tick_params(axis="y", length=0)
    panel.grid(axis="x")


def _draw_disguised_cells(figure: Figure, panel: Any, encoder: str, rows: pd.DataFrame) -> None:
    names = rows["vectorization"].replace({"inputemb": "layer0"})
    layer = names.str.extract(r"^layer(\d+)$")[0].astype(float)
    mixed, single = rows[layer.isna()], rows[layer.notna()]
    panel.scatter(mixed["score"], mixed["disguised"], s=7, color="grey", marker="x", linewidths=0.5)
    if len(single):
        x, y = single["score"], single["disguised"]
        points = panel.scatter(x, y, s=6, c=layer.dropna(), cmap=_LAYER_COLOURS, linewidths=0)
        figure.colorbar(points, ax=panel, label="layer (×: several)", pad=0.02, aspect=30)
    panel.set_title(f"the {len(rows):,} cells of {encoder}")
    panel.set(xlabel=CONDITIONS["score"], ylabel=CONDITIONS["disguised"])
    panel.grid()


def faithfulness(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    means = findings["faithfulness_means"]
    rows = means[means["testsets"] == means["testsets"].iloc[0]]
    cells = findings.tables.get("faithfulness_grid", pd.DataFrame(columns=_CELLS))
    grids = cells.groupby("encoder", sort=False)
    figure, axes = panels(1 + len(grids), 2, max(2.6, 0.8 + 0.4 * len(rows)), 0.3)
    _draw_conditions(axes[0], rows)
    chance = rows["chance"].iloc[0]
    for panel, (encoder, of_encoder) in zip(axes[1:], grids, strict=True):
        _draw_disguised_cells(figure, panel, encoder, of_encoder)
        panel.axline((chance, chance), slope=1, color="grey", linewidth=0.8, linestyle=":")
        panel.axhline(chance, color="grey", linewidth=0.8)
    legend_above(figure, axes[0])
    return figure, pd.concat([rows, cells], ignore_index=True)


def _grid_axes(findings: Findings, encoder: str) -> list[list[str]]:
    """The encoder's vectorizations, poolings and aggregations, in the grid's order."""
    cells = findings["cells"][findings["cells"]["encoder"] == encoder]
    return [list(cells[axis].unique()) for axis in ("vectorization", "pooling", "aggregation")]


def _heat(panel: Any, values: np.ndarray) -> Any:
    # Two slopes: a few very poor cells would otherwise wash out the differences among the rest.
    norm = TwoSlopeNorm(0, min(values.min(), -0.01), max(values.max(), 0.01))
    panel.spines[:].set_visible(False)
    panel.tick_params(length=0)
    return panel.imshow(values, cmap="PuOr", norm=norm, aspect="auto", interpolation="none")


def grid(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["ranking"]
    groups = rows.groupby("encoder", sort=False)
    figure, axes = panels(len(groups), 1, 3.7, 0)
    for panel, (encoder, cells) in zip(axes, groups, strict=True):
        layers, poolings, aggregations = _grid_axes(findings, encoder)
        columns = [(pooling, aggregation) for pooling in poolings for aggregation in aggregations]
        table = cells.pivot(index="vectorization", columns=["pooling", "aggregation"])
        image = _heat(panel, table["standardized"].loc[layers, columns].to_numpy())
        panel.set_yticks(range(len(layers)), layers)
        panel.set_xticks(range(len(columns)), aggregations * len(poolings), rotation=90, fontsize=6)
        step = len(aggregations)
        above = panel.secondary_xaxis("top")
        above.set_xticks(np.arange(len(poolings)) * step + (step - 1) / 2, poolings, fontsize=7)
        above.tick_params(length=0)
        above.spines[:].set_visible(False)
        for edge in range(step, len(columns), step):
            panel.axvline(edge - 0.5, color="white", linewidth=1.5)
        best = cells.iloc[0]
        x, y = columns.index((best.pooling, best.aggregation)), layers.index(best.vectorization)
        panel.plot(x, y, "*", color="white", markersize=7)
        name = f"{best.vectorization}-{best.pooling}-{best.aggregation}"
        panel.set_title(f"{encoder}: best cell {name} (star)")
        panel.set_xlabel("pooling (above) and aggregation")
        figure.colorbar(image, label=_CELL_SCORE, pad=0.015, aspect=30).ax.set_yscale("linear")
    return figure, rows


def pooling_aggregation(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["pooling_aggregation"]
    groups = rows.groupby("encoder", sort=False)
    figure, axes = panels(len(groups), 1, 3, 0)
    for panel, (encoder, cells) in zip(axes, groups, strict=True):
        _, poolings, aggregations = _grid_axes(findings, encoder)
        scores = cells.pivot(index="pooling", columns="aggregation", values="standardized")
        values = scores.loc[poolings, aggregations].to_numpy()
        image = _heat(panel, values)
        for (y, x), value in np.ndenumerate(values):
            ink = "white" if abs(image.norm(value) - 0.5) > 0.3 else "black"
            panel.text(x, y, f"{value:+.2f}", ha="center", va="center", color=ink)
        panel.set_xticks(range(len(aggregations)), aggregations)
        panel.set_yticks(range(len(poolings)), poolings)
        panel.set(title=f"{encoder}: {_CELL_SCORE}", xlabel="aggregation", ylabel="pooling")
    return figure, rows


def layers(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["layers"]
    groups = rows.groupby(["encoder", "testset"], sort=False)
    figure, axes = panels(len(groups), 3, 1.9, 0.1)
    for panel, ((encoder, testset), cells) in zip(axes, groups, strict=True):
        x = np.arange(len(cells))
        single = cells["vectorization"].str.fullmatch(r"inputemb|layer\d+").to_numpy()
        for part, colour, line in ((single, COLOURS[0], "o-"), (~single, COLOURS[3], "s")):
            drawn = cells[part]
            panel.vlines(x[part], drawn["least"], drawn["most"], color=colour, alpha=0.4)
            panel.plot(x[part], drawn["score"], line, color=colour, markersize=3)
        names = cells["vectorization"].replace({"inputemb": "input", "alllayers": "all"})
        names = names.str.removeprefix("layer").str.replace("to", "–")
        panel.set_xticks(x, names, rotation=90, fontsize=6.5)
        panel.set_title(f"{encoder}, {testset}")
        panel.grid(axis="y")
    figure.supylabel("score", fontsize=8)
    return figure, rows
