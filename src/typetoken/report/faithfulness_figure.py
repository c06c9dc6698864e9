"""The two questions against each other: for the models, and for each grid's cells."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from typetoken.evaluation.analysis.findings import Findings
from typetoken.report.style import legend_above, marks, panels

_CELLS = ("encoder", "vectorization", "pooling", "aggregation")


def _draw_disguised_models(panel: Any, rows: pd.DataFrame) -> None:
    for row, style in zip(rows.itertuples(), marks(rows["model"]).values(), strict=True):
        line = {"color": style["color"], "linewidth": 0.8, "alpha": 0.6}
        panel.plot([row.score_low, row.score_high], [row.disguised] * 2, **line)
        panel.plot([row.score] * 2, [row.disguised_low, row.disguised_high], **line)
        panel.plot(row.score, row.disguised, linestyle="", label=row.model, zorder=3, **style)
        if np.isfinite(row.no_corpus):  # which in disguise can only guess
            label = f"{row.model}, no corpus"
            panel.plot(
                row.no_corpus, row.chance, linestyle="", mfc="white", label=label, zorder=3, **style
            )
    panel.set_title("models")


def _draw_disguised_cells(figure: Figure, panel: Any, encoder: str, rows: pd.DataFrame) -> None:
    names = rows["vectorization"].replace({"inputemb": "layer0"})
    layer = names.str.extract(r"^layer(\d+)$")[0].astype(float)
    mixed, single = rows[layer.isna()], rows[layer.notna()]
    panel.scatter(mixed["score"], mixed["disguised"], s=7, color="grey", marker="x", linewidths=0.5)
    if len(single):
        points = panel.scatter(
            single["score"],
            single["disguised"],
            s=6,
            c=layer.dropna(),
            cmap=colormaps["viridis"],
            linewidths=0,
        )
        figure.colorbar(points, ax=panel, label="layer (×: several)", pad=0.02, aspect=30)
    panel.set_title(f"the {len(rows):,} cells of {encoder}")


def disguise(findings: Findings) -> tuple[Figure, pd.DataFrame]:
    means = findings["faithfulness_means"]
    rows = means[means["testsets"] == means["testsets"].iloc[0]]
    cells = findings.tables.get("faithfulness_grid", pd.DataFrame(columns=_CELLS))
    grids = cells.groupby("encoder", sort=False)
    figure, axes = panels(
        1 + len(grids), 2, 3.2, 0.3 + 0.2 * (len(rows) // 2), sharex=True, sharey=True
    )
    _draw_disguised_models(axes[0], rows)
    for panel, (encoder, grid) in zip(axes[1:], grids, strict=True):
        _draw_disguised_cells(figure, panel, encoder, grid)
    chance = rows["chance"].iloc[0]
    for panel in axes:
        panel.axline((chance, chance), slope=1, color="grey", linewidth=0.6, linestyle=":")
        panel.axhline(chance, color="grey", linewidth=0.6)
        panel.set_xlabel("knows the language: score")
        panel.grid()
    axes[0].set_ylabel("tells about these texts: score in disguise")
    legend_above(figure, axes[0], 3)
    return figure, pd.concat([rows, cells], ignore_index=True)
