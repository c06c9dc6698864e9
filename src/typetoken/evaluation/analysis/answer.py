"""Which model does best on the test sets: for each task, and overall."""

from collections.abc import Iterator, Mapping

import pandas as pd

from typetoken.core.outline import ModelInfo, Outline
from typetoken.evaluation.analysis.findings import NO_SCORE, Evaluations, Row, scorable, table
from typetoken.evaluation.scoring.evaluation import Evaluation, Score
from typetoken.evaluation.scoring.scorer import Leaderboard, Scoreboard
from typetoken.evaluation.testsets.items import (
    FEW_ITEMS,
    TestSets,
    for_overall_answer,
    large_enough,
)

Scores = dict[str, Score]  # by model
LANGUAGE, CORPUS = "language", "corpus"  # the two questions
AT_A_MASK = "{} at a mask"  # an encoder's reading, which is scored but has no file of vectors


def _public_and_custom(testsets: TestSets, outline: Outline) -> tuple[TestSets, list[list[str]]]:
    custom = [t.name for t in outline.testsets if t.own and t.name in testsets]
    public = {name: items for name, items in testsets.items() if name not in custom}
    return public, [[name] for name in custom]


def overall_groups(testsets: TestSets, outline: Outline) -> list[list[str]]:
    """The public test sets of meaning together, then each of the user's alone."""
    public, custom = _public_and_custom(testsets, outline)
    return [for_overall_answer(public), *custom] if public else custom


def _task_groups(testsets: TestSets, outline: Outline) -> Iterator[list[str]]:
    public, custom = _public_and_custom(testsets, outline)
    yield from custom
    for task in dict.fromkeys(items.task for items in public.values()):
        yield large_enough({name: items for name, items in public.items() if items.task == task})


def _scoreboard(evaluations: Evaluations, models: list[ModelInfo]) -> Scoreboard[str]:
    outcomes = {
        model.name: {name: e.models[model.name].fair_outcomes for name, e in evaluations.items()}
        for model in models
    }
    return Scoreboard(scorable(evaluations), outcomes)


def _is_own(names: list[str], outline: Outline) -> bool:
    return any(testset.own for testset in outline.testsets if testset.name in names)


def _advice(
    leaderboard: Leaderboard, words: Mapping[str, int], outline: Outline, chance: float
) -> Row:
    """The best of the models that have vectors, unless its score could be luck."""
    model = next(model for model in leaderboard.ranked if model in words)
    sure = leaderboard.scores[model].items >= FEW_ITEMS and leaderboard.interval(model)[0] > chance
    return {
        "chance": chance,
        "advised": model if sure else "",
        "words": words[model],
        "test_words_only": model in outline.test_words_only,
    }


def _words(evaluation: Evaluation) -> dict[str, int]:
    return {name: result.words for name, result in evaluation.models.items()}


def answer(evaluations: Evaluations, outline: Outline) -> pd.DataFrame:
    """Per task, the best model, its lead over the other kind, and its lead over all others."""
    distilled = {model.name: model.distilled for model in outline.models}
    board, rows = _scoreboard(evaluations, outline.models), []
    for names in _task_groups(board.testsets, outline):
        leaderboard = Leaderboard(board.means(names))
        best, *rest = leaderboard.ranked
        rival = next((m for m in rest if distilled[m] != distilled[best]), rest[0] if rest else "")
        score = leaderboard.scores[best]
        rows.append(
            {"task": evaluations[names[0]].task, "testsets": ", ".join(names)}
            | {"metric": score.metric, "items": score.items, "best": best, "score": score.value}
            | {"rival": rival, "rival_score": leaderboard.scores[rival or best].value}
            | leaderboard.gap(best, rival or best)
            | leaderboard.lead()
            | _advice(leaderboard, _words(evaluations[names[0]]), outline, board.chance(names))
            | {"own": _is_own(names, outline)}
        )
    return table(rows, NO_SCORE)


def overall_row(
    names: list[str], means: Scores, words: dict[str, int], outline: Outline, chance: float
) -> Row:
    """A row of two_answers.tsv but for its question. `words` has the size of each model."""
    leaderboard = Leaderboard(means)
    score = means[leaderboard.best]
    return (
        {"testsets": ", ".join(names), "own": _is_own(names, outline)}
        | {"metric": score.metric, "items": score.items, "best": leaderboard.best}
        | {"score": score.value, "low": leaderboard.low, "high": leaderboard.high}
        | leaderboard.lead()
        | _advice(leaderboard, words, outline, chance)
    )


def language_answers(evaluations: Evaluations, outline: Outline) -> Iterator[Row]:
    """The rows of two_answers.tsv that name the best model by its plain score."""
    board = _scoreboard(evaluations, outline.models + outline.derived)
    for names in overall_groups(board.testsets, outline):
        words = _words(evaluations[names[0]])
        row = overall_row(names, board.means(names), words, outline, board.chance(names))
        yield {"question": LANGUAGE} | row
