"""The answers about the models, as cards in plain words."""

import math
from collections.abc import Iterator
from typing import Any

from typetoken.core.errors import listing
from typetoken.core.outline import Outline
from typetoken.evaluation.analysis.answer import CORPUS, LANGUAGE
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.scoring.scorer import LEAST_LEAD, is_clear
from typetoken.evaluation.tasks.table import TASKS

Card = dict[str, str]
QUESTIONS = {
    LANGUAGE: "Which model knows the language best?",
    CORPUS: "Which model tells most about these texts?",
}
GOOD_FOR = {
    LANGUAGE: "Take it to find synonyms or to build a word list, where knowledge from outside "
    "your texts does no harm.",
    CORPUS: "Take it to say how your texts use a word: for neighbours, axes and associations.",
}


def _sureness(row: Any) -> str:
    if not row.closest:
        return "no rival"
    if row.clear:
        return "clear"
    return "few items" if row.lead_low >= LEAST_LEAD else "too close to call"


def _lead(row: Any) -> str:
    if not row.closest:
        return ""
    interval = f"{row.lead_low:z.2f} to {row.lead_high:z.2f}"
    return f" It leads {row.closest} by {row.lead:z.2f} ({interval})."


def _basis(row: Any) -> str:
    metric = next(task.metrics[row.metric] for task in TASKS.values() if row.metric in task.metrics)
    return f"{metric}; {row.items:,} items of {row.testsets}"


def _card(title: str, row: Any, why: str) -> Card:
    title = f"{title} By your own {row.testsets}" if row.own else title
    why += f" It has vectors for {row.words:,} words."
    return {"title": title, "use": row.best, "sure": _sureness(row), "why": why}


def _reliance_on_spelling(findings: Findings, row: Any) -> str:
    """A sentence on the best model's scores in disguise and without a corpus, if it fails there."""
    if (means := findings.tables.get("faithfulness_means")) is None:
        return ""
    of_best = means[(means["model"] == row.best) & (means["testsets"] == row.testsets)]
    if (failed := of_best[of_best["fails"].astype(bool)]).empty:
        return ""
    mean = failed.iloc[0]
    alone = f", and {mean.no_corpus:z.2f} with no corpus at all"
    return (
        f" That says little about these texts: on a sample of the items it scores "
        f"{mean.score:z.2f} as it is{'' if math.isnan(mean.no_corpus) else alone}, "
        f"but {mean.disguised:z.2f} in disguise."
    )


def two_answers(findings: Findings) -> Iterator[Card]:
    """A card for each of the two questions, by the public test sets and then the user's."""
    if (rows := findings.tables.get("two_answers")) is None:
        return
    for row in rows.sort_values("own", kind="stable").itertuples():
        how = " in disguise" if row.question == CORPUS else ""
        said = f"{row.score:z.2f}{how} ({row.low:z.2f} to {row.high:z.2f}; {_basis(row)})"
        if row.low > row.chance:
            beside = _reliance_on_spelling(findings, row) if row.question == LANGUAGE else ""
            card = _card(QUESTIONS[row.question], row, f"It scores {said}.{_lead(row)}{beside}")
            yield card | {"good_for": GOOD_FOR[row.question]}
        else:
            why = f"The highest is that of {row.best}, {said}. Guessing gives {row.chance:z.2f}."
            card = _card(QUESTIONS[row.question], row, why)
            yield card | {"use": "None", "sure": "within chance", "good_for": ""}


def as_text(findings: Findings) -> list[tuple[str, str]]:
    """The cards of `two_answers` as questions and paragraphs."""
    return [
        (card["title"], f"{card['use']} ({card['sure']}). {card['why']}")
        for card in two_answers(findings)
    ]


def by_task(findings: Findings) -> Iterator[Card]:
    for row in findings.tables["answer"].itertuples() if "answer" in findings.tables else ():
        why = f"It scores {row.score:z.2f} ({_basis(row)}).{_lead(row)}"
        yield _card(f"{TASKS[row.task].purpose}.", row, why)


def headline(findings: Findings, outline: Outline) -> str:
    """A sentence on whether static or distilled vectors score higher in each task."""
    if (rows := findings.tables.get("answer")) is None:
        return "No test set could be scored."
    distilled = {model.name: model.distilled for model in outline.models}
    if len(set(distilled.values())) == 1:
        kind = "distilled" if outline.models[0].distilled else "static"
        return f"This study has only {kind} vectors, so it does not compare the two kinds."
    groups: dict[str, list[str]] = {}
    for row in rows.itertuples():
        kind = "distilled" if distilled[row.best] else "static"
        verdict = "neither kind is clearly ahead"
        if is_clear(row.low, row.items):
            verdict = f"{kind} vectors score higher"
        groups.setdefault(verdict, []).append(f"your own {row.testsets}" if row.own else row.task)
    parts = [f"{verdict} for {listing(tasks)}" for verdict, tasks in groups.items()]
    return f"On the test sets, {'; '.join(parts)}."


def predictive(findings: Findings) -> list[dict[Any, Any]]:
    """Who wins on a new test set, without baycomp's columns."""
    if (rows := findings.tables.get("comparisons")) is None:
        return []
    names = {"p_new_first": "p_first_wins", "p_new_tie": "p_tie", "p_new_second": "p_second_wins"}
    return rows[["first", "second", *names]].rename(columns=names).to_dict("records")
