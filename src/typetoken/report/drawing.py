"""What all figures share: their look, fonts that have their letters, saving, and links."""

import math
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from typetoken.core.progress import log
from typetoken.report.tables import write_frame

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

BUNDLED_FONT = "DejaVu Sans"  # it has the Latin, Greek and Cyrillic scripts
# By the first word of a letter's name in Unicode. Other scripts have a Noto font of their name.
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC")

Drawn = tuple[Figure, pd.DataFrame]  # a figure with the table that it shows
Drawing = Callable[[], Drawn]
_NOTE_INCHES = 0.2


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
    """Put the legend of one or several axes above the figure, with labels that start with _ too."""
    each = axes if isinstance(axes, list) else [axes]
    drawn = [a for x in each for a in (*x.lines, *x.patches, *x.collections, *x.containers)]
    named = {a.get_label(): a for a in drawn if not _UNNAMED.fullmatch(a.get_label() or "")}
    legend = figure.legend(
        list(named.values()), ["label"] * len(named),
        loc="outside upper center", ncols=min(len(named), columns),
    )  # fmt: skip
    for text, label in zip(legend.get_texts(), named, strict=True):
        text.set_text(label)


def headed(figure: Figure, title: str, subtitle: str) -> Figure:
    """Makes room above all else, so that the figure can stand alone."""
    lines = textwrap.wrap(title, 85), textwrap.wrap(subtitle, 125)
    titled, height = 0.08 + 0.18 * len(lines[0]), figure.get_figheight()
    figure.set_figheight(whole := height + titled + 0.14 * len(lines[1]) + 0.04)
    for legend in figure.legends:  # the layout no longer makes room for one that is anchored
        legend.set_bbox_to_anchor((0, 0, 1, height / whole))
        height -= legend.get_window_extent().height / figure.dpi + 0.08
    figure.get_layout_engine().set(rect=(0, 0, 1, height / whole))  # type: ignore[union-attr, call-arg]
    figure.text(0.01, 1 - 0.06 / whole, "\n".join(lines[0]), va="top", size=10, weight="bold")
    figure.text(0.01, 1 - titled / whole, "\n".join(lines[1]), va="top", size=7.5, c="#444444")
    return figure


def _drawn_by(font: FT2Font, letters: set[str]) -> set[str]:
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _installed() -> Iterator[tuple[str, FT2Font]]:
    """The system's scalable fonts. matplotlib's cached list lacks those installed lately."""
    paths = font_manager.findSystemFonts()
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        with suppress(OSError, RuntimeError):  # a file that FreeType cannot read
            if (font := FT2Font(path)).scalable and "lastresort" not in path.lower():
                yield path, font


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The families that draw the text between them, and the letters that none has."""
    letters = {sign for sign in text if unicodedata.category(sign)[0] in "LMN"}
    lacking = letters - _drawn_by(FT2Font(font_manager.findfont(BUNDLED_FONT)), letters)
    families = [BUNDLED_FONT]
    for path, font in _installed() if lacking else ():
        if drawn := _drawn_by(font, lacking):
            font_manager.fontManager.addfont(path)
            families.append(font.family_name)
            if not (lacking := lacking - drawn):
                break
    return families, lacking


def font_advice(letters: set[str]) -> str:
    """A note that names the fonts to install for these letters."""
    names = (unicodedata.name(letter, "symbols") for letter in letters)
    scripts = {name.replace("-", " ").split()[0] for name in names}
    fonts = sorted({f"Noto Sans {'CJK' if s in _EAST_ASIAN else s.title()}" for s in scripts})
    return (
        f"Some letters are drawn as boxes. Install the font {' and '.join(fonts)}, "
        "delete this figure's folder, and run again."
    )


def _labels(figure: Figure) -> list[Text]:
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def draw_and_save(draw: Drawing, folder: Path, name: str) -> Drawn:
    """Save a figure's table, and itself as PNG and PDF, in fonts for its letters or with a note."""
    (folder / name).parent.mkdir(exist_ok=True)
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure, rows = draw()
        to_pdf: Any = {"fname": folder / f"{name}.pdf", "metadata": {"CreationDate": None}}
        figure.savefig(**to_pdf)  # only now do all ticks have their labels
        families, lacking = fonts_for("".join(text.get_text() for text in _labels(figure)))
        if families[1:] or lacking:
            matplotlib.rcParams["font.family"] = families
            figure, rows = draw()
            if lacking:
                log.warning(f"warning: figure {name}: {font_advice(lacking)}")
                _note_below(figure, font_advice(lacking))
            figure.savefig(**to_pdf)
        figure.set_dpi(300)  # last and for good, so that the labels' places are the picture's
        figure.savefig(folder / f"{name}.png", dpi=300)
    write_frame(folder / f"{name}.tsv", rows)
    return figure, rows


def _note_below(figure: Figure, note: str) -> None:
    share = _NOTE_INCHES / figure.get_figheight()
    if layout := figure.get_layout_engine():
        layout.set(rect=(0, share, 1, layout.get()["rect"][3] - share))  # type: ignore[call-arg]
    figure.text(0.01, share / 2, note, fontsize=7, va="center", color="#9a3c00")


def label_boxes(words: Collection[str], figure: Figure) -> list[dict[str, Any]]:
    """The box of each label that is one of the words, in per cent from the upper left corner."""
    boxes = []
    for text in _labels(figure):
        word = text.get_text()
        if word in words or (word := word.replace(" ", "_")) in words:
            with warnings.catch_warnings(action="ignore"):
                extent = Text.get_window_extent(text)  # an annotation's own includes its arrow
            box = extent.transformed(figure.transFigure.inverted())
            sides = {"left": box.x0, "top": 1 - box.y1, "width": box.width, "height": box.height}
            if 0 <= box.x0 < 1 and 0 <= box.y0 < 1:
                boxes.append({"word": word} | {k: round(100 * v, 2) for k, v in sides.items()})
    return boxes
