"""Words on their axes, associations, and the differences between groups."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from typetoken.explore.axes import with_placebo_before
from typetoken.explore.draws import ERROR_RATE
from typetoken.report.drawing import COLOURS, WIDTH, Drawn, legend_above, marks, panels

MAX_WORDS = 60


def _in_order(rows: pd.DataFrame, value: str) -> list[str]:
    """From the top: the words farthest from 0, by their values, and then what is no word."""
    is_word = ~rows["word"].str.startswith("(")
    means = rows[is_word].groupby("word")[value].mean()
    kept = means[means.abs().rank(ascending=False, method="first") <= MAX_WORDS]
    return [*kept.sort_values(ascending=False).index, *dict.fromkeys(rows["word"][~is_word])]


def _rows_of(panel: Any, labels: list[str]) -> None:
    panel.axvline(0, color="grey", linewidth=0.8)
    panel.set_yticks(range(len(labels)), [label.replace("_", " ") for label in labels])
    panel.set_ylim(len(labels) - 0.4, -0.6)
    others = [row for row, label in enumerate(labels) if label.startswith("(")]
    if 0 < len(others) < len(labels):
        panel.axhline(others[0] - 0.5, color="grey", linewidth=0.5)
    panel.locator_params(axis="x", nbins=5)
    panel.grid()


def _inches(lines: int, marks_each: int) -> float:
    return 0.7 + lines * max(0.16, 0.065 * marks_each)


def _draw_values(
    panel: Any, rows: pd.DataFrame, labels: list[str], marked: str, style: Any
) -> None:
    shifts = (np.arange(len(style)) - (len(style) - 1) / 2) * 0.7 / len(style)
    for shift, (name, mark) in zip(shifts, style.items(), strict=True):
        values = rows[rows[marked] == name].set_index("word").reindex(labels)
        y = np.arange(len(labels)) + shift
        panel.hlines(y, values["low"], values["high"], color=mark["color"], linewidth=0.9)
        lacks = values["low"].isna() & rows["low"].notna().any()
        panel.plot(values["value"][~lacks], y[~lacks], ls="", ms=3.5, label=name, **mark)
        panel.plot(values["value"][lacks], y[lacks], ls="", ms=3.5, mfc="none", alpha=0.45, **mark)
    _rows_of(panel, labels)


def in_corpus(rows: pd.DataFrame, key: str, meanings: dict[str, str]) -> Drawn:
    """A panel for each axis or association, with a mark for each model."""
    parts = dict(list(with_placebo_before(rows).groupby(key, sort=False)))
    style = marks(rows["model"])
    labels = {name: _in_order(values, "value") for name, values in parts.items()}
    heights = [_inches(len(words), len(style)) for words in labels.values()]
    figure = Figure(figsize=(WIDTH, sum(heights) + 0.4), layout="constrained")
    ratios = [height - 0.6 for height in heights]
    axes = figure.subplots(len(parts), squeeze=False, height_ratios=ratios)[:, 0]
    for panel, (name, values) in zip(axes, parts.items(), strict=True):
        _draw_values(panel, values, labels[name], "model", style)
        panel.set(title=name, xlabel=meanings[name])
    legend_above(figure, axes[0])
    return figure, rows


def by_group(rows: pd.DataFrame, meaning: str) -> Drawn:
    """A panel for each model, with a mark for each group."""
    drawn, style = with_placebo_before(rows), marks(rows["group"])
    labels, parts = _in_order(drawn, "value"), drawn.groupby("model", sort=False)
    figure, axes = panels(len(parts), 2, _inches(len(labels), len(style)), sharey=True)
    for panel, (model, values) in zip(axes, parts, strict=True):
        _draw_values(panel, values, labels, "group", style)
        panel.set(title=model, xlabel=meaning)
    legend_above(figure, axes[0])
    return figure, rows


def differences(rows: pd.DataFrame, meaning: str) -> Drawn:
    titles = rows["model"] + ": " + rows["group"] + " minus " + rows["against"]
    drawn = rows.assign(panel=titles)
    labels = _in_order(drawn, "difference")
    figure, axes = panels(titles.nunique(), 2, _inches(len(labels), 1), sharey=True)
    for panel, (title, shown) in zip(axes, drawn.groupby("panel", sort=False), strict=True):
        values, y = shown.set_index("word").reindex(labels), np.arange(len(labels))
        ends = values["chance_low"], values["chance_high"]
        panel.hlines(y, *ends, color="#cccccc", linewidth=5, label="95 % of shuffled groups")
        beyond = values["q"] <= ERROR_RATE
        for chosen, name, mark in [
            (~beyond, "not flagged", {"marker": "o", "color": "#444444", "mfc": "white"}),
            (beyond, f"flagged: q ≤ {ERROR_RATE:g}", {"marker": "D", "color": COLOURS[3]}),
        ]:
            panel.plot(values["difference"][chosen], y[chosen], ls="", ms=4, label=name, **mark)
        _rows_of(panel, labels)
        panel.set(title=title, xlabel=meaning)
    legend_above(figure, axes[0])
    return figure, rows
