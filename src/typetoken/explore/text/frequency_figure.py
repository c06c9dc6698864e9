"""A panel for each word: its rate in each group, over the rates of the single documents."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from typetoken.core.errors import InputError
from typetoken.corpus.selections.fields import number_in
from typetoken.explore.text.frequency import Frequencies
from typetoken.report.drawing import COLOURS, legend_above, panels

MOST_GROUPS, MANY_DOCUMENTS = 40, 5000
SHOWN_SHARE = 0.97  # of the documents; the rest would flatten all else, and stand at the edge
_RATE, _GREY = "per million words", "#8c8c8c"
_HATCHES = ("", "////", "....", "\\" * 4, "xxxx", "----", "")  # for print in black and white
_INTERVALS = {
    "authors": {"fmt": "o", "label": "all, with 95 % interval by authors"},
    "documents": {"fmt": "s", "label": "all, with 95 % interval for these texts"},
    "": {"fmt": "o", "mfc": "white", "label": "all, too few for an interval"},
}


def _edge(groups: pd.DataFrame, documents: pd.DataFrame) -> float:
    highest = max(documents["per_million"].quantile(SHOWN_SHARE), groups["per_million"].max())
    return 1.1 * float(np.fmax(highest, groups["high"].max())) or 1


def _panel(
    axes: Any, frequencies: Frequencies, groups: pd.DataFrame, documents: pd.DataFrame
) -> None:
    width = frequencies.search.width

    def as_xy(along: Any, rates: Any) -> tuple[Any, Any]:
        return (along, rates) if width else (rates, along)

    if width:
        positions = documents["value"].map(number_in).to_numpy(float)
        middles = np.unique(positions // width) * width + (width - 1) / 2
    else:
        middles = np.arange(len(frequencies.members), dtype=float)
        spread = (np.arange(len(documents)) * 0.618 % 1 - 0.5) / 2  # so that dots hide no others
        positions = pd.factorize(documents["group"])[0] + spread
    edge, rates = _edge(groups, documents), documents["per_million"].to_numpy()
    dots = {"color": _GREY, "linestyle": "", "markeredgewidth": 0, "clip_on": False, "alpha": 0.55}
    dots["in_layout"] = False  # or a set without dots would count as lying in the figure's corner
    dots["rasterized"] = len(documents) > MANY_DOCUMENTS
    beyond = rates > edge
    axes.plot(
        *as_xy(positions[~beyond], rates[~beyond]), marker="o", ms=2.4, label="one document", **dots
    )
    axes.plot(
        *as_xy(positions[beyond], np.full(beyond.sum(), edge)),
        marker="^" if width else ">", ms=3.6, label="one beyond the scale", **dots,
    )  # fmt: skip
    rate, style = groups["per_million"].to_numpy(), {"color": COLOURS[0], "clip_on": False}
    errors = np.maximum([rate - groups["low"], groups["high"] - rate], 0)
    for unit, mark in _INTERVALS.items():
        if (drawn := (groups["unit"] == unit).to_numpy()).any():
            axes.errorbar(
                *as_xy(middles[drawn], rate[drawn]), ms=4, elinewidth=1.2, zorder=3,
                **{"yerr" if width else "xerr": errors[:, drawn]}, **mark, **style,
            )  # fmt: skip
    if width:
        gaps = np.flatnonzero(np.diff(middles) > width) + 1  # no line through empty periods
        axes.plot(np.insert(middles, gaps, np.nan), np.insert(rate, gaps, np.nan), lw=1.2, **style)
        axes.set(ylim=(0, edge), ylabel=_RATE)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
    else:
        names = [name if len(name) <= 30 else f"{name[:29]}…" for name in groups["group"]]
        axes.set_yticks(middles, names)
        axes.set(xlim=(0, edge), xlabel=_RATE, ylim=(len(names) - 0.5, -0.5))
    axes.grid(axis="y" if width else "x")


def _members(axes: Any, frequencies: Frequencies) -> None:
    """The members' rates on top of each other. The rarer ones are drawn as one."""
    rows, width = frequencies.by_member, frequencies.search.width
    rates = rows.pivot(index="word", columns="group", values="per_million")
    rates = rates.loc[rows["word"].unique(), list(frequencies.members)]
    if (further := len(rates) - len(COLOURS) + 1) > 1:
        rest = rates[-further:].sum().to_frame(f"{further} others").T
        rates = pd.concat([rates[:-further], rest])
    starts = [float(name.rpartition("–")[0] or name) for name in rates] if width else []
    places = np.add(starts, (width - 1) / 2) if width else np.arange(rates.shape[1])
    draw, size = (axes.bar, 0.8 * width) if width else (axes.barh, 0.7)
    below, colours = rates.cumsum() - rates, (*COLOURS[:-1], _GREY)
    for word, colour, hatch in zip(rates.index, colours, _HATCHES, strict=False):
        style = {"color": colour, "hatch": hatch, "edgecolor": "white", "lw": 0.3}
        draw(places, rates.loc[word], size, below.loc[word], label=word[:30], **style)
    axes.set_title("what each member adds", loc="left")
    axes.set(**{"ylabel" if width else "xlabel": _RATE})


def frequency_figure(frequencies: Frequencies, as_field: bool) -> Figure:
    groups, documents = frequencies.by_group, frequencies.by_document
    count, by, width = (
        len(frequencies.hits) + as_field,
        frequencies.search.by,
        frequencies.search.width,
    )
    if width:
        figure, each = panels(count, 1 if count < 4 else 2, 2.6 if count == 1 else 1.7, sharex=True)
        figure.supxlabel(f"{by}, in periods of {width}", fontsize="medium")
    elif len(frequencies.members) <= MOST_GROUPS:
        figure, each = panels(count, 3, 0.8 + 0.22 * len(frequencies.members), sharey=True)
        figure.supylabel(by, fontsize="medium")
    else:
        raise InputError(
            f"'{by}' has {len(frequencies.members):,} values, and a figure holds {MOST_GROUPS}. "
            "Choose some with --where."
        )
    if as_field:
        _members(each[-1], frequencies)
    for axes, query in zip(each, frequencies.hits, strict=False):
        _panel(axes, frequencies, *(table[table["word"] == query] for table in (groups, documents)))
        axes.set_title(query, loc="left", style="italic")
    figure.align_ylabels()
    legend_above(figure, each, columns=4 if as_field else 3)
    return figure
