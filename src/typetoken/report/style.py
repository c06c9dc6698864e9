"""The look that all figures share."""

import math
import re
from collections.abc import Iterable
from typing import Any

from matplotlib.figure import Figure

WIDTH = 7.2  # inches: a journal's text block
# Okabe and Ito's palette, which colour-blind readers can tell apart; shapes repeat the message.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
MARKERS = "osD^vP*X<>"
DASHES = ("-", "--", "-.", ":")
_UNNAMED = re.compile(r"|_(child|container)\d+|_nolegend_")  # matplotlib's own labels
SETTINGS: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a $ in a name is a $
}


def marks(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {
        name: {"color": COLOURS[i % len(COLOURS)], "marker": MARKERS[i % len(MARKERS)]}
        for i, name in enumerate(dict.fromkeys(names))
    }


def panels(
    count: int, columns: int, height: float, extra: float = 0.4, **shared: Any
) -> tuple[Figure, list[Any]]:
    """A figure with `count` axes in rows of the given height."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(WIDTH, rows * height + extra), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for index in range(count, len(axes)):
        axes[index].remove()
        axes[index - columns].xaxis.set_tick_params(labelbottom=True)
    return figure, axes[:count]


def legend_above(figure: Figure, axes: Any, columns: int = 4) -> None:
    """Put the axes' legend above the figure, with labels that start with _ too."""
    drawn = (*axes.lines, *axes.patches, *axes.collections, *axes.containers)
    named = {a.get_label(): a for a in drawn if not _UNNAMED.fullmatch(a.get_label() or "")}
    legend = figure.legend(
        list(named.values()), ["label"] * len(named),
        loc="outside upper center", ncols=min(len(named), columns),
    )  # fmt: skip
    for text, label in zip(legend.get_texts(), named, strict=True):
        text.set_text(label)
