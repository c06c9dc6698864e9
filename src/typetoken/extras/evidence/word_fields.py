"""A map of a word field: its words on the plane that keeps most of what tells them apart."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.transforms import Bbox

from typetoken.core.errors import InputError
from typetoken.core.pca import with_fixed_signs
from typetoken.core.vectors import Vectors, unit
from typetoken.report.drawing import COLOURS, Drawn, panels

MIN_WORDS = 3
_LABEL = {"fontsize": 7, "va": "center", "in_layout": False}
# Where a label may stand, in points from its dot. The nearer ones come first.
_OFFSETS = [(side * 3, rise) for rise in (0, 6, -6, 12, -12, 18, -18) for side in (1, -1)]


def map_points(groups: Mapping[str, Vectors], words: Sequence[str]) -> pd.DataFrame:
    """The groups lie in one space, and share the plane of their mean."""
    known = [word for word in words if all(word in vectors.row for vectors in groups.values())]
    if len(known) < MIN_WORDS:
        raise InputError(f"a map needs {MIN_WORDS} words with a vector, and it has {len(known)}.")
    rows = np.array([unit(vectors.of(known)) for vectors in groups.values()], np.float64)
    centred = rows - rows.mean(axis=1, keepdims=True)
    mean = np.pad(centred.mean(axis=0), ((0, 0), (0, 1)))  # so that one dimension is enough
    plane = with_fixed_signs(np.linalg.svd(mean, full_matrices=False)[2][:2])[:, :-1]
    tables = []
    for name, directions, spread in zip(groups, rows, centred, strict=True):
        points, cosines = spread @ plane.T, directions @ directions.T - 3 * np.eye(len(known))
        table = pd.DataFrame({"group": name, "word": known, "x": points[:, 0], "y": points[:, 1]})
        table["neighbour"] = np.array(known)[cosines.argmax(axis=1)]
        table["cosine"] = cosines.max(axis=1)
        tables.append(table.assign(kept=(points**2).sum() / max((spread**2).sum(), 1e-30)))
    return pd.concat(tables, ignore_index=True)


def draw_maps(rows: pd.DataFrame) -> Drawn:
    maps = rows.groupby(["model", "group"], sort=False)
    figure, axes = panels(len(maps), 2, 3.4 if len(maps) > 1 else 5, 0)
    for panel, ((model, group), points) in zip(axes, maps, strict=True):
        coordinates = points.set_index("word")[["x", "y"]]
        for word, neighbour in zip(points["word"], points["neighbour"], strict=True):
            ends = coordinates.loc[[word, neighbour]].to_numpy()
            panel.plot(*ends.T, color="#cccccc", linewidth=0.7)
        panel.plot(points["x"], points["y"], "o", ms=3, color=COLOURS[0])
        panel.update_datalim(rows.loc[rows["model"] == model, ["x", "y"]])  # one scale for groups
        panel.margins(0.17)
        name = f"{model}, {group}" if group else model
        title = f"{name} ({points['kept'].iloc[0]:.0%} kept)"
        panel.set(title=title, xticks=[], yticks=[], aspect="equal", adjustable="datalim")
        panel.spines[:].set(visible=True, color="#cccccc")
    figure.draw_without_rendering()  # labels are placed by their sizes on the finished panels
    for panel, (_, points) in zip(axes, maps, strict=True):
        _label(panel, points)
    return figure, rows


def _label(panel: Any, points: pd.DataFrame) -> None:
    """Puts each word's label where it covers the fewest dots and labels."""
    dots = panel.transData.transform(points[["x", "y"]])
    taken = [Bbox([dot - 1, dot + 1]) for dot in dots]
    for word, x, y in points[["word", "x", "y"]].itertuples(index=False):
        text = word.replace("_", " ")
        label = panel.annotate(text, (x, y), (0, 0), textcoords="offset points", **_LABEL)
        overlaps = [_move(label, offset).count_overlaps(taken) for offset in _OFFSETS]
        taken.append(_move(label, _OFFSETS[np.argmin(overlaps)]))


def _move(label: Any, offset: tuple[int, int]) -> Any:
    """Moves the label, and returns its box there."""
    label.set(position=offset, ha="left" if offset[0] > 0 else "right")
    return label.get_window_extent()
