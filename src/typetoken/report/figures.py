"""The step that draws every figure that the findings allow, as PDF and PNG with its table."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from typetoken.evaluation.analysis.findings import Findings, NotPossibleError
from typetoken.report import grid_figures, model_figures
from typetoken.report.drawing import draw_and_save

FIGURES = {
    "faithfulness": model_figures.disguise,
    "models": model_figures.models,
    "frequency": model_figures.frequency,
    "simplex": model_figures.simplex,
    "grid": grid_figures.grid,
    "pooling_aggregation": grid_figures.pooling_aggregation,
    "layers": grid_figures.layers,
    "relations": model_figures.relations,
    "overlap": model_figures.overlap,
    "stacking": model_figures.stacking,
    "synonyms": model_figures.synonyms,
}


def draw_figures(findings: Path, figures: Path) -> None:
    results = Findings.read(findings)
    figures.mkdir()
    for name, draw in FIGURES.items():
        with suppress(NotPossibleError):  # the report gives the reason
            draw_and_save(partial(draw, results), figures, name)
