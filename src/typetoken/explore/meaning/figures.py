"""The figure of words' senses: each one's share in each group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.transforms import offset_copy

from typetoken.report.drawing import Drawn, marks, panels
from typetoken.report.tables import stated


def senses_figure(rows: pd.DataFrame, words: Sequence[str]) -> Drawn:
    """A panel for each word, with a mark for each sense in each group."""
    rows, names = rows[rows["word"].isin(words)], list(dict.fromkeys(rows["group"]))
    words = [word for word in words if word in set(rows["word"])]
    most = rows.groupby("word")["sense"].nunique().max()
    height = 0.7 + 0.14 * most + len(names) * max(0.18, 0.09 * most)
    figure, axes = panels(len(words), 2, height)
    for panel, word in zip(axes, words, strict=True):
        by_sense = rows[rows["word"] == word].groupby("sense", sort=False)
        for number, (sense, mark) in enumerate(marks(by_sense.obj["sense"]).items()):
            part = by_sense.get_group(sense)
            y = np.arange(len(names)) + (number - (len(by_sense) - 1) / 2) * 0.7 / len(by_sense)
            label = f"{sense}: {', '.join(part['markers'].iloc[0].split()[:3])}".rstrip(": ")
            label += "" if pd.isna(q := part["q"].iloc[0]) else f" (q {stated(q, 'q')})"
            panel.hlines(y, part["low"], part["high"], color=mark["color"], lw=1)
            panel.plot(part["share"], y, ls="", ms=3.5, label=label, clip_on=False, **mark)
        sampled = (f"{name[:20]} ({n})" for name, n in zip(names, part["sampled"], strict=True))
        panel.set_yticks(range(len(names)), list(sampled))
        panel.set(title=f"{word}: {_of_shares(by_sense.obj)}", ylim=(len(names) - 0.5, -0.5))
        panel.set_xticks(np.linspace(0, 1, 5), ["0", "25", "50", "75", "100 %"])
        panel.grid(axis="x")
        below = offset_copy(panel.transAxes, figure, y=-14, units="points")
        anchor = {"bbox_to_anchor": (0, 0), "bbox_transform": below, "borderaxespad": 0}
        panel.legend(loc="upper left", fontsize=7, **anchor)
    return figure, rows


def _of_shares(rows: pd.DataFrame) -> str:
    if rows["sense"].nunique() == 1:
        return "one sense"
    if rows["q"].isna().all():
        return "shares not tested" if rows["group"].nunique() > 1 else "its senses"
    return "the shares differ" if rows["flagged"].any() else "no share is flagged"
