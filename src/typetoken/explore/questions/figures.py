"""The figure of a question that ranks words: a panel of dots for each group or model."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from typetoken.explore.questions.reply import spaced
from typetoken.report.drawing import COLOURS, legend_above, panels

MOST_WORDS = 30
_PLAIN = {"marker": "o", "c": "#555555"}
_MARKED = {"marker": "^", "c": COLOURS[0], "ms": 6}, {"marker": "v", "c": COLOURS[3], "ms": 6}


def ranked_words(rows: pd.DataFrame, axis: str, marks: Mapping[str, str]) -> Figure:
    """`rows` have `panel`, `label`, `value` and `mark`, and perhaps a `note` and `chance`.

    `marks` has the legend's text for up to two marks, and last for the dots without one.
    """
    by_panel = rows.groupby("panel", sort=False).head(MOST_WORDS).groupby("panel", sort=False)
    most, styles = by_panel.size().max(), dict(zip(filter(None, marks), _MARKED, strict=False))
    columns = 2 if len(by_panel) == 4 else 3
    figure, axes = panels(len(by_panel), columns, 0.7 + 0.15 * most, sharex=True)
    for panel, (name, part) in zip(axes, by_panel, strict=True):
        part = part.reset_index()
        for mark, dots in part.groupby("mark"):
            style = {"ls": "", "ms": 4, "label": marks.get(mark, "")} | styles.get(mark, _PLAIN)
            panel.plot(dots["value"], dots.index, **style)
        if "chance" in part:
            line = {"ls": "", "marker": "|", "ms": 8, "c": "black", "label": "reached by chance"}
            panel.plot(part["chance"], part.index, **line)
        labels = [spaced(label)[:28] for label in part["label"]]
        notes = (f" ({note:,})" for note in part["note"]) if "note" in part else [""] * len(part)
        panel.set_yticks(part.index, list(map(str.__add__, labels, notes)))
        panel.set(title=str(name)[:45], ylim=(most - 0.4, -0.6))
        panel.tick_params(axis="y", length=0)
        panel.grid(axis="y")
        panel.margins(x=0.08)
    figure.supxlabel(axis, fontsize="medium")
    if marks or "chance" in rows:
        legend_above(figure, axes, columns=3)
    return figure
