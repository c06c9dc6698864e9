"""A curve for each model and test set."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from typetoken.report.model_figures import METRIC_NAMES
from typetoken.report.style import legend_above, marks, panels


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1e3:.0f}k" if number < 5e4 else f"{float(f'{number / 1e6:.2g}'):g}M"


def curves(rows: pd.DataFrame, x: str, label: str) -> tuple[Figure, pd.DataFrame]:
    style, groups = marks(rows["model"]), rows.groupby(["testset", "metric"], sort=False)
    figure, axes = panels(len(groups), 3, 2.3, 0.3 + 0.2 * (len(style) // 4))
    for panel, ((testset, metric), scores) in zip(axes, groups, strict=True):
        for model, mark in style.items():
            part = scores[scores["model"] == model]
            panel.fill_between(
                part[x], part["low"], part["high"], color=mark["color"], alpha=0.15, lw=0
            )
            panel.plot(part[x], part["score"], markersize=3.5, linewidth=1, label=model, **mark)
        items = scores.groupby(x)["items"].max()
        panel.set(xscale="log", title=testset, ylabel=METRIC_NAMES[metric])
        panel.set_xticks(
            items.index, [f"{_short(at)}\n({n})" for at, n in items.items()], fontsize=6.5
        )
        panel.xaxis.set_minor_locator(NullLocator())
        panel.grid(axis="y")
    figure.supxlabel(f"{label} (items in brackets)", fontsize=8)
    legend_above(figure, axes[0])
    return figure, rows
