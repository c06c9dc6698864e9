"""Figures of change. Each comes with the table that it shows, and chance is always grey."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from typetoken.extras.change.ranking import CHANCE
from typetoken.extras.change.word_details import SHARED
from typetoken.report.drawing import COLOURS, Drawn, legend_above, panels

TOP = 20
LABELLED_SHARE = 0.04  # a narrower bar has no room for its number
GREY, FLAGGED, UNFLAGGED = "#d4d4d4", COLOURS[3], "#555555"
_MARKS = {
    True: {"c": FLAGGED, "label": "flagged"},
    False: {"c": UNFLAGGED, "mfc": "white", "label": "not flagged"},
}


def verdicts(ranking: pd.DataFrame) -> dict[str, str]:
    """Each word's rank and whether it is flagged, for the titles of one model's panels."""
    unflagged = np.where(ranking["p"] > CHANCE, "within chance", "not flagged")
    rows = ranking.assign(verdict=np.where(ranking["flagged"], "flagged", unflagged))
    return {row.word: f"rank {row.rank}, {row.verdict}" for row in rows.itertuples()}


def ranking(rows: pd.DataFrame, models: Sequence[str]) -> Drawn:
    rows = rows[rows["rank"] <= TOP]
    figure, axes = panels(len(models), 3, 0.8 + 0.15 * TOP)
    for panel, model in zip(axes, models, strict=True):
        top = rows[rows["model"] == model]
        panel.barh(-top["rank"], top["chance"].clip(0), color=GREY, label="within chance")
        for flagged, mark in _MARKS.items():
            part = top[top["flagged"] == flagged]
            panel.plot(part["score"], -part["rank"], "o", ms=4, **mark)
        panel.set_yticks(-top["rank"], top["word"])
        panel.set(title=model, xlabel="size of the change", xlim=(min(top["score"].min(), 0), None))
        panel.locator_params(axis="x", nbins=5)
        panel.grid(axis="x")
    legend_above(figure, axes[0])
    return figure, rows


def paths(
    rows: pd.DataFrame, words: Sequence[str], titles: Mapping[str, Mapping[str, str]]
) -> Drawn:
    """A row for each word and a column for each model, which has one scale for all its words."""
    rows, names = rows[rows["word"].isin(words)], list(dict.fromkeys(rows["group"]))
    figure, axes = panels(len(words) * len(titles), len(titles), 1.15, 1, sharex=True, sharey="col")
    for panel, (word, model) in zip(axes, ((w, m) for w in words for m in titles), strict=True):
        path = rows[(rows["word"] == word) & (rows["model"] == model)]
        x, verdict = path["group"].map(names.index), titles[model].get(word, "no vector")
        colour = FLAGGED if verdict.endswith(", flagged") else UNFLAGGED
        panel.bar(x, path["chance"].clip(0), 0.5, color=GREY)
        panel.plot(x, path["score"].clip(0), "o-", ms=3, lw=1, c=colour, clip_on=False)
        panel.set_xticks(range(len(names)), [name[:20] for name in names], rotation=30, ha="right")
        panel.set_title(f"{model}\n{word}: {verdict}" if word == words[0] else f"{word}: {verdict}")
        panel.grid(axis="y")
    figure.supylabel("size of the change since the first group", fontsize=8)
    return figure, rows


def senses(rows: pd.DataFrame, words: Sequence[str], titles: Mapping[str, str]) -> Drawn:
    rows, names = rows[rows["word"].isin(words)], list(dict.fromkeys(rows["group"]))
    words = [word for word in words if word in set(rows["word"])]
    y = range(len(names))
    figure, axes = panels(len(words), 2, 1.35 + 0.16 * len(names), sharex=True)
    for panel, word in zip(axes, words, strict=True):
        shares, left = rows[rows["word"] == word], np.zeros(len(names))
        for colour, (sense, part) in zip(COLOURS, shares.groupby("sense"), strict=False):
            label = f"{sense}: {', '.join(part['markers'].iloc[0].split()[:4])}"[:50]
            bars = panel.barh(y, part["share"], left=left, color=colour, label=label)
            counts = part["occurrences"].astype(str).where(part["share"] >= LABELLED_SHARE, "")
            panel.bar_label(bars, list(counts), label_type="center", c="w")
            left += part["share"].to_numpy()
        panel.set_yticks(y, [name[:20] for name in names])
        panel.set(title=f"{word}: {titles.get(word, 'no vector')}", xlim=(0, 1), xticks=[])
        panel.set_ylim(len(names) - 0.5, -0.5)
        panel.spines["bottom"].set_visible(False)
        panel.legend(loc="upper left", bbox_to_anchor=(0, 0), fontsize=7, borderaxespad=0)
    return figure, rows


def maps(rows: pd.DataFrame, names: Sequence[str], titles: Mapping[str, str]) -> Drawn:
    """`chance` is the share of a word's arrow that shuffled groups can give it."""
    groups, ends = rows.groupby("word", sort=False), (names[0], names[-1])
    colours = {ends[0]: COLOURS[0], SHARED: COLOURS[6], ends[1]: COLOURS[2]}
    labels = {end: f"only in {end[:30]}" for end in ends} | {SHARED: "in both"}
    figure, axes = panels(len(groups), 2, 3.2, 0.6, sharex=True, sharey=True)
    limits = rows[["x", "y"]].min().min() - 0.1, 1.05
    for panel, (word, points) in zip(axes, groups, strict=True):
        itself, others = points[points["label"] == word], points[points["label"] != word]
        start, end = itself[["x", "y"]].to_numpy()[[0, -1]]
        reach = np.array([start, start + (end - start) * points["chance"].iloc[0]])
        panel.plot(*reach.T, c=GREY, lw=7, solid_capstyle="butt", label="within chance")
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
