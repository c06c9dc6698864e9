"""The step that writes the report: one page that needs no other file and no network."""

import base64
import hashlib
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from typetoken.core.outline import Outline
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.disguise.caution import caution, failing_models
from typetoken.files.versioned_json import read_stored
from typetoken.report import answer, methods
from typetoken.report.public import PublicStudy
from typetoken.report.questions import NO_QUESTION, WHAT_TO_ASK, answers
from typetoken.report.section import read_section
from typetoken.report.tables import shown
from typetoken.report.templates import ASSETS, templates
from typetoken.report.word_data import address_in_report, word_data

AXES = ("pooling", "aggregation", "vectorization")

SCRIPTS = ("tables.js", "grid.js", "words.js", "search.js", "print.js", "address.js")


def _view(name: str, scores: pd.Series) -> dict[str, Any]:
    """The cells' rounded scores and their ranks. A cell without a score has rank 0."""
    ranks = scores.rank(ascending=False, method="min").fillna(0).astype(int)
    return {"name": name, "scores": [shown(s, "score") for s in scores], "ranks": ranks.tolist()}


def grid_data(cells: pd.DataFrame) -> list[dict[str, Any]]:
    """Per encoder, its axes and one view per test set, with the cells in the order of the axes."""
    grids = []
    for encoder, rows in cells.groupby("encoder", sort=False):
        means = rows.groupby(list(AXES), sort=False)["standardized"].mean()
        views = [_view("all test sets (mean standardized score)", means)]
        views += [_view(name, part["score"]) for name, part in rows.groupby("testset", sort=False)]
        axes = {axis: list(dict.fromkeys(rows[axis])) for axis in AXES}
        grids.append({"name": encoder, "views": views} | axes)
    return grids


def images_in(folder: Path, pattern: str = "*.png") -> dict[str, str]:
    files = {p.relative_to(folder).with_suffix("").as_posix(): p for p in folder.rglob(pattern)}
    return {name: base64.b64encode(file.read_bytes()).decode() for name, file in files.items()}


def _public_section(path: Path, study: PublicStudy) -> dict[str, Any]:
    section = read_section(path)
    for block in section["blocks"]:
        for row in (*block.get("rows", ()), *block["by_word"]):
            if "source" in row:
                row["source"] = study.source(row["source"])
    return section


def write_report(
    doubts: Path,
    manifest: Path,
    sections: dict[str, Path],
    folders: dict[str, Path],
    report: Path,
    outline: Outline,
    findings: Path | None = None,
    scored: Path | None = None,
    figures: Path | None = None,
    word_pages: Path | None = None,
) -> None:
    """Render report.html. `sections` and `folders` are by extra; `scored` is results/tables."""
    results = Findings.read(findings) if findings else Findings()
    study = PublicStudy(read_stored(manifest))
    script = "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in SCRIPTS)
    extras = [
        _public_section(section, study) | {"images": images_in(folders[extra])}
        for extra, section in sections.items()
    ]
    failing = failing_models(scored, *folders.values()) if scored else []
    paged = [extra for extra in extras if "/" not in extra["name"]]  # saved questions have none
    words, quotations = word_data(word_pages, study, paged, failing) if word_pages else ({}, {})
    citations = dict.fromkeys(testset.citation for testset in outline.testsets if testset.citation)
    template = templates().get_template("report.html")
    page = template.render(
        outline=outline,
        answers=answers(extras, failing),
        no_question=NO_QUESTION,
        what_to_ask=WHAT_TO_ASK,
        doubts=read_stored(doubts)["warnings"],
        manifest=study.manifest,
        two_answers=list(answer.two_answers(results)),
        kinds_of_model=answer.kinds_of_model(outline),
        headline=answer.headline(results, outline),
        advice=list(answer.by_task(results)),
        predictive=answer.predictive(results),
        dependent=results.dependent,
        methods=methods.paragraph(study.manifest, outline, results),
        references=[*methods.references(results.tables), *citations],
        tables={name: table.to_dict("records") for name, table in results.tables.items()},
        omitted=results.omitted,
        images=images_in(figures) if figures else {},
        extras=[extra for extra in extras if extra["blocks"]],
        grids=grid_data(results["cells"]) if "cells" in results.tables else [],
        words=words,
        quotations=quotations,
        address_of=partial(address_in_report, set(words.get("words", ()))),
        caution=partial(caution, failing=failing),
        left_out=[],  # the templates fill it
        style=(ASSETS / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    report.write_text(page, encoding="utf-8", errors="backslashreplace")
