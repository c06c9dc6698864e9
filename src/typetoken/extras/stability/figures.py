"""Each score's range over the runs."""

import pandas as pd
from matplotlib.figure import Figure

from typetoken.report.model_figures import METRIC_NAMES
from typetoken.report.style import legend_above, marks, panels

_LABELS = {"seed": "other seeds", "resample": "resampled text"}


def score_ranges(rows: pd.DataFrame) -> tuple[Figure, pd.DataFrame]:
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
