"""Figures of the distillation grid. Each comes with the table that it shows."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from typetoken.evaluation.analysis.findings import Findings
from typetoken.report.style import COLOURS, panels

_LABEL = "mean standardized score"


def _axes(findings: Findings, encoder: str) -> list[list[str]]:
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
        layers, poolings, aggregations = _axes(findings, encoder)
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
        figure.colorbar(image, label=_LABEL, pad=0.015, aspect=30).ax.set_yscale("linear")
    return figure, rows


def pooling_aggregation(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    rows = findings["pooling_aggregation"]
    groups = rows.groupby("encoder", sort=False)
    figure, axes = panels(len(groups), 1, 3, 0)
    for panel, (encoder, cells) in zip(axes, groups, strict=True):
        _, poolings, aggregations = _axes(findings, encoder)
        scores = cells.pivot(index="pooling", columns="aggregation", values="standardized")
        values = scores.loc[poolings, aggregations].to_numpy()
        image = _heat(panel, values)
        for (y, x), value in np.ndenumerate(values):
            ink = "white" if abs(image.norm(value) - 0.5) > 0.3 else "black"
            panel.text(x, y, f"{value:+.2f}", ha="center", va="center", color=ink)
        panel.set_xticks(range(len(aggregations)), aggregations)
        panel.set_yticks(range(len(poolings)), poolings)
        panel.set(title=f"{encoder}: {_LABEL}", xlabel="aggregation", ylabel="pooling")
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
