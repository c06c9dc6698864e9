"""Figures of change. Each comes with the table that it shows, and chance is always grey."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from typetoken.explore.significance import CHANCE
from typetoken.extras.change.neighbourhoods import SHARED
from typetoken.report.drawing import COLOURS, Drawn, legend_above, panels

TOP = 20
GREY, FLAGGED, UNFLAGGED = "#d4d4d4", COLOURS[3], "#555555"
_CHANCE = "does not stand out"
_MARKS = {
    True: {"c": FLAGGED, "label": "flagged"},
    False: {"c": UNFLAGGED, "mfc": "white", "label": "not flagged"},
}


def verdicts(ranking: pd.DataFrame) -> dict[str, str]:
    """Each word's rank and whether it is flagged, for the titles of one model's panels."""
    unflagged = np.select(
        [ranking["p"].isna(), ranking["p"] > CHANCE], ["not tested", _CHANCE], "not flagged"
    )
    rows = ranking.assign(verdict=np.where(ranking["flagged"], "flagged", unflagged))
    return {row.word: f"rank {row.rank}, {row.verdict}" for row in rows.itertuples()}


def _below_all(rows: pd.DataFrame) -> float:
    """Where the grey begins. Only large scores are tested, so all small ones lie on it."""
    values = np.append(rows[["score", "chance"]].to_numpy(float), 0)
    return float(np.nanmin(values) - 0.06 * (np.nanmax(values) - np.nanmin(values) or 1))


def ranking(rows: pd.DataFrame, models: Sequence[str]) -> Drawn:
    """Flagged words come first, since a word also scores high for having several senses."""
    rows = rows.sort_values("flagged", ascending=False, kind="stable").groupby("model").head(TOP)
    figure, axes = panels(len(models), 3, 0.8 + 0.15 * TOP)
    for panel, model in zip(axes, models, strict=True):
        top = rows[rows["model"] == model]
        top, least = top.set_index(-np.arange(len(top))), _below_all(top)
        panel.barh(top.index, top["chance"] - least, left=least, color=GREY, label=_CHANCE)
        for flagged, mark in _MARKS.items():
            part = top[top["flagged"] == flagged]
            panel.plot(part["score"], part.index, "o", ms=4, **mark)
        panel.set_yticks(top.index, top["word"])
        panel.set(title=model, xlabel="size of the change", xlim=(least, None))
        panel.locator_params(axis="x", nbins=5)
        panel.grid(axis="x")
    legend_above(figure, axes[0])
    return figure, rows


def paths(
    rows: pd.DataFrame,
    words: Sequence[str],
    titles: Mapping[str, Mapping[str, str]],
    are_periods: bool,
) -> Drawn:
    """A row for each word and a column for each model, which has one scale for all its words."""
    rows, names = rows[rows["word"].isin(words)], list(dict.fromkeys(rows["group"]))
    figure, axes = panels(len(words) * len(titles), len(titles), 1.15, 1, sharex=True, sharey="col")
    for panel, (word, model) in zip(axes, ((w, m) for w in words for m in titles), strict=True):
        least = _below_all(rows[rows["model"] == model])
        path = rows[(rows["word"] == word) & (rows["model"] == model)]
        x, verdict = path["group"].map(names.index), titles[model].get(word, "no vector")
        mark = _MARKS[verdict.endswith(", flagged")] | {"ls": "-" if are_periods else ""}
        panel.bar(x[1:], path["chance"][1:] - least, 0.5, least, color=GREY)
        panel.plot(x, path["score"], marker="o", ms=3.5, lw=1, clip_on=False, **mark)
        panel.set_xticks(range(len(names)), [name[:20] for name in names], rotation=30, ha="right")
        panel.set_title(f"{model}\n{word}: {verdict}" if word == words[0] else f"{word}: {verdict}")
        panel.set_xlim(-0.5, len(names) - 0.5)
        panel.grid(axis="y")
    figure.supylabel(f"size of the difference from {names[0][:30]}", fontsize=8)
    return figure, rows


def maps(rows: pd.DataFrame, names: Sequence[str], titles: Mapping[str, str]) -> Drawn:
    """`chance` is the share of a word's arrow that shuffled groups can give it."""
    groups, ends = rows.groupby("word", sort=False), (names[0], names[-1])
    colours = {ends[0]: COLOURS[0], SHARED: COLOURS[6], ends[1]: COLOURS[2]}
    labels = {end: f"near it only in {end[:30]}" for end in ends} | {SHARED: "near it in both"}
    figure, axes = panels(len(groups), 2, 3.2, 0.6, sharex=True, sharey=True)
    limits = 1.4 * rows[["x", "y"]].min().min() - 0.42, 1.05  # with room for the labels
    for panel, (word, points) in zip(axes, groups, strict=True):
        itself, others = points[points["label"] == word], points[points["label"] != word]
        start, end = itself[["x", "y"]].to_numpy()[[0, -1]]
        reach = np.array([start, start + (end - start) * points["chance"].iloc[0]])
        panel.plot(*reach.T, c=GREY, lw=7, solid_capstyle="butt", label=_CHANCE)
        colour = FLAGGED if titles[word].endswith(", flagged") else UNFLAGGED
        arrow = {"arrowstyle": "->", "color": colour, "shrinkA": 0, "shrinkB": 0}
        panel.annotate("", end, start, arrowprops=arrow)
        for (name, colour), marker in zip(colours.items(), "osD", strict=True):
            part = others[others["group"] == name]
            panel.plot(part["x"], part["y"], marker, ms=2.5, c=colour, label=labels[name])
        panel.set(title=f"{word}: {titles[word]}", xlim=limits, ylim=limits)
        panel.axline((1, 1), slope=1, c=GREY, lw=0.5, zorder=0)
        _label(panel, others, colours)
    figure.supxlabel(f"likeness to the word in {ends[0][:30]}", fontsize=8)
    figure.supylabel(f"likeness to the word in {ends[1][:30]}", fontsize=8)
    legend_above(figure, axes[0])
    return figure, rows


def _label(panel: Any, points: pd.DataFrame, colours: Mapping[str, str]) -> None:
    """Names the points: to the left above the diagonal, else to the right, without overlap."""
    size = np.ptp(panel.get_xlim())
    for side, beside in points.groupby(np.where(points["x"] < points["y"], -1, 1)):
        x = beside["x"].agg("min" if side < 0 else "max") + 0.04 * side * size
        y, align = np.inf, "right" if side < 0 else "left"
        for point in beside.sort_values("y", ascending=False).itertuples():
            y, colour = min(point.y, y - 0.045 * size), colours[point.group]
            line = {"arrowstyle": "-", "color": colour, "lw": 0.3, "relpos": (side < 0, 0.5)}
            panel.annotate(
                point.label[:30], (point.x, point.y), (x, y),
                color=colour, fontsize=7, ha=align, va="center", arrowprops=line,
            )  # fmt: skip
