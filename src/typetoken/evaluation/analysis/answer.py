"""Which model does best on the test sets: for each task, and overall."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from typetoken.core.outline import ModelInfo, Outline
from typetoken.evaluation.analysis.findings import table
from typetoken.evaluation.analysis.scores import NO_SCORE, Evaluations, scorable
from typetoken.evaluation.scoring.leaderboard import Leaderboard
from typetoken.evaluation.scoring.scorer import mean_chance, mean_scores
from typetoken.evaluation.testsets.items import TestSets, for_overall_answer, large_enough

LANGUAGE, CORPUS = "language", "corpus"  # the two questions


def _public_and_custom(testsets: TestSets, outline: Outline) -> tuple[TestSets, list[list[str]]]:
    custom = [t.name for t in outline.testsets if t.own and t.name in testsets]
    return {name: t for name, t in testsets.items() if name not in custom}, [
        [name] for name in custom
    ]


def overall_groups(testsets: TestSets, outline: Outline) -> list[list[str]]:
    """The public test sets of meaning together, then each of the user's alone."""
    public, custom = _public_and_custom(testsets, outline)
    return [for_overall_answer(public), *custom] if public else custom


def _task_groups(testsets: TestSets, outline: Outline) -> Iterator[list[str]]:
    public, custom = _public_and_custom(testsets, outline)
    yield from custom
    for task in dict.fromkeys(items.task for items in public.values()):
        yield large_enough({name: items for name, items in public.items() if items.task == task})


def _leaderboard(
    evaluations: Evaluations, names: list[str], models: Sequence[ModelInfo], seed: int
) -> Leaderboard:
    outcomes = {
        m.name: [evaluations[n].models[m.name].fair_outcomes for n in names] for m in models
    }
    return Leaderboard(mean_scores([evaluations[name].shared for name in names], outcomes, seed))


def _is_own(names: list[str], outline: Outline) -> bool:
    return any(testset.own for testset in outline.testsets if testset.name in names)


def vocabularies(evaluations: Evaluations) -> dict[str, int]:
    return {name: result.words for name, result in next(iter(evaluations.values())).models.items()}


def answer(evaluations: Evaluations, outline: Outline) -> pd.DataFrame:
    """Per task, the best model, its lead over the other kind, and its lead over all others."""
    distilled = {model.name: model.distilled for model in outline.models}
    rows = []
    for names in _task_groups(scorable(evaluations), outline):
        leaderboard = _leaderboard(evaluations, names, outline.models, outline.seed)
        best, *rest = leaderboard.ranked
        rival = next((m for m in rest if distilled[m] != distilled[best]), rest[0] if rest else "")
        score = leaderboard.scores[best]
        rows.append(
            {"task": evaluations[names[0]].task, "testsets": ", ".join(names)}
            | {"metric": score.metric, "items": score.items, "best": best, "score": score.value}
            | {"rival": rival, "rival_score": leaderboard.scores[rival or best].value}
            | leaderboard.gap(best, rival or best)
            | leaderboard.lead()
            | {"words": vocabularies(evaluations)[best], "own": _is_own(names, outline)}
        )
    return table(rows, NO_SCORE)


def overall_row(
    question: str,
    names: list[str],
    leaderboard: Leaderboard,
    words: Mapping[str, int],
    outline: Outline,
    chance: float,
) -> dict[str, object]:
    score = leaderboard.scores[leaderboard.best]
    return (
        {"question": question, "testsets": ", ".join(names), "own": _is_own(names, outline)}
        | {"metric": score.metric, "items": score.items, "best": leaderboard.best}
        | {"words": words[leaderboard.best], "score": score.value}
        | {"low": leaderboard.low, "high": leaderboard.high, "chance": chance}
        | leaderboard.lead()
    )


def language_answers(evaluations: Evaluations, outline: Outline) -> Iterator[dict[str, object]]:
    """The rows of two_answers.tsv that name the best model by its plain score."""
    models, testsets = outline.models + outline.derived, scorable(evaluations)
    for names in overall_groups(testsets, outline):
        leaderboard = _leaderboard(evaluations, names, models, outline.seed)
        chance = mean_chance([testsets[name] for name in names])
        yield overall_row(LANGUAGE, names, leaderboard, vocabularies(evaluations), outline, chance)
