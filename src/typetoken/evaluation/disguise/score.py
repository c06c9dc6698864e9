"""Scoring models and cells on the same items as they are, in disguise, at a mask and alone."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

import numpy as np

from typetoken.core.outline import Outline
from typetoken.core.vectors import Vectors
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.states.store import WordStates
from typetoken.evaluation.analysis.answer import AT_A_MASK, CORPUS, overall_groups, overall_row
from typetoken.evaluation.analysis.findings import Row, bounds
from typetoken.evaluation.grid.score import AllCells, cell_scores
from typetoken.evaluation.scoring.evaluation import Score
from typetoken.evaluation.scoring.scorer import Scoreboard, gap_between, is_clear
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items, TestSets
from typetoken.files.vectors import VectorFile
from typetoken.files.versioned_json import read_stored, write_stored

PLAIN, DISGUISED, MASKED, NO_CORPUS = CONDITIONS = "score", "disguised", "masked", "no_corpus"
LEAST_PAIRS = 5  # of a relation
LEAST_KEPT = 0.5  # of its distance from chance, for a model to pass in disguise
Scores = Mapping[tuple[str, str], Score]  # by model and condition


def _without_strays(items: Items) -> Items:
    """A stray pair has no others of its relation to be recognised by."""
    sizes = Counter(item.label for item in items.items)
    least = min(LEAST_PAIRS, max(sizes.values(), default=0))
    return items.where(lambda item: sizes[item.label] >= least) if items.kind.has_classes else items


def covered(testsets: TestSets, known: Container[str]) -> dict[str, Items]:
    """The test sets that can be scored on these words."""
    parts = {name: _without_strays(items.covered_by(known)) for name, items in testsets.items()}
    return {name: items for name, items in parts.items() if not items.why_unscored}


def _columns(scores: Scores, model: str, chance: float) -> Row:
    """A model's score in each condition, the ends of their intervals, and what they rest on."""
    values: Row = {}
    ends: Row = {}
    for condition in CONDITIONS:
        score = scores.get((model, condition))
        values[condition] = score.value if score else np.nan
        ends |= bounds(score, f"{condition}_")
    plain = scores[model, PLAIN]
    return values | ends | {"metric": plain.metric, "items": plain.items, "chance": chance}


def mean_rows(names: list[str], means: Scores, chance: float) -> Iterator[Row]:
    """A model fails if it surely loses in disguise, and keeps too little."""
    for model in dict.fromkeys(model for model, _ in means):
        plain, disguised = means[model, PLAIN], means[model, DISGUISED]
        loses = is_clear(gap_between(plain, disguised).low, plain.items)
        fails = loses and disguised.value - chance < LEAST_KEPT * (plain.value - chance)
        columns = _columns(means, model, chance)
        yield {"model": model, "testsets": ", ".join(names)} | columns | {"fails": fails}


def at_a_mask(index: Path) -> Vectors | None:
    """Each word's mean state at its masks. None for an encoder that has no mask token.

    Every dimension is standardized over the words, since all masks have much in common.
    """
    states = WordStates(index)
    if not states.words:
        return None
    means = np.array([states(word)[0][:, -1].mean(axis=0) for word in states.words])
    return Vectors(states.words, (means - means.mean(axis=0)) / np.maximum(means.std(axis=0), 1e-9))


def score_disguised(
    shared: dict[str, Path],
    disguise: Path,
    vectors: dict[str, Path],
    indexes: dict[str, Path],
    disguised: dict[str, Path],
    alone: dict[str, Path],
    masked: dict[str, Path],
    disguised_scores: Path,
    outline: Outline,
) -> None:
    """`masked` has an index of states for each encoder."""
    exchange = Disguise.read(disguise)
    known, versions, words = set(exchange.spellings), {}, {}
    for name, path in vectors.items():
        file, imported = VectorFile(path, indexes[name]), name in outline.imported
        words[name] = file.count
        versions[name, PLAIN] = file.read(known)
        versions[name, DISGUISED] = exchange.read_model(disguised[name], imported, known)
        if name in alone:
            versions[name, NO_CORPUS] = VectorFile(alone[name]).read(known)
    encoders = {}  # of the models whose encoder has a mask token
    for encoder, index in masked.items():
        if (reading := at_a_mask(index)) is not None:
            for name in (model.name for model in outline.models if model.encoder == encoder):
                versions[name, MASKED], encoders[name] = reading, encoder
    known.intersection_update(*(version.words for version in versions.values()))
    testsets = covered({name: Items.read(path) for name, path in shared.items()}, known)
    board = Scoreboard.of(testsets, versions, outline.seed)
    groups = overall_groups(testsets, outline)
    tables: dict[str, list[Row]] = {"scores": [], "means": [], "answers": []}
    for names in groups:
        means, chance = board.means(names), board.chance(names)
        tables["means"] += mean_rows(names, means, chance)
        rivals = {model: means[model, DISGUISED] for model in vectors}
        rivals |= {AT_A_MASK.format(encoder): means[m, MASKED] for m, encoder in encoders.items()}
        scored = {rival: score for rival, score in rivals.items() if np.isfinite(score.value)}
        if scored.keys() & words.keys():
            row = overall_row(names, scored, words, outline, chance)
            tables["answers"].append({"question": CORPUS} | row)
    failing = {row["model"] for row in tables["means"][: len(vectors)] if row["fails"]}
    for name in testsets:
        scores, chance = board.on(name), board.chance([name])
        for model in vectors:
            row = {"model": model, "testset": name} | _columns(scores, model, chance)
            tables["scores"].append(row | {"fails": model in failing})
    first = {name: (testsets[name].task, testsets[name].items) for name in (groups or [[]])[0]}
    write_stored(disguised_scores, tables | {"items": first})


def score_disguised_grid(
    disguised_scores: Path, disguise: Path, plain: Path, disguised: Path, scores: Path, extent: str
) -> None:
    """Score each cell as it is and in disguise, in the mean over the first answer's test sets.

    `plain` and `disguised` are indexes of the encoder's states.
    """
    spellings, means = Disguise.read(disguise).spellings, {}
    testsets = [
        Items(task, [Item(tuple(words), label) for words, label in items], len(items))
        for task, items in read_stored(disguised_scores)["items"].values()
    ]
    scratch = scores.parent
    renamed = [items.renamed(spellings) for items in testsets]
    for condition, index, named in ((PLAIN, plain, testsets), (DISGUISED, disguised, renamed)):
        grid = AllCells(index, extent)
        per_set = [cell_scores(t, grid.outcomes(t, scratch)[t.kind.advised_by]) for t in named]
        means[condition] = np.mean(per_set, axis=0).tolist() if per_set else []
    rows = [
        cell._asdict() | {PLAIN: score, DISGUISED: disguised_score}
        for cell, score, disguised_score in zip(grid.cells, *means.values(), strict=False)
    ]
    write_stored(scores, {"cells": rows}, indent=None)
