"""The answers about the models, as cards in plain words."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from typetoken.core.errors import listing
from typetoken.core.outline import Outline
from typetoken.evaluation.analysis.answer import AT_A_MASK, CORPUS, LANGUAGE
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.disguise.caution import caution
from typetoken.evaluation.scoring.scorer import is_clear
from typetoken.evaluation.tasks.table import TASKS
from typetoken.evaluation.testsets.items import FEW_ITEMS

QUESTIONS = {
    LANGUAGE: "Which model knows the language best?",
    CORPUS: "Which model tells most about these texts?",
}
GOOD_FOR = {
    LANGUAGE: "to find synonyms or to build a word list",
    CORPUS: "for neighbours, axes and associations",
}
TEST_WORDS_ONLY = (
    "It has vectors only for the test words and those that you name; 'vocabulary: true' adds the "
    "rest."
)


class Card(NamedTuple):
    title: str
    use: str  # with `sure`, the claim
    sure: str
    number: str  # a sentence with one figure
    advice: str
    details: list[str]

    @property
    def text(self) -> str:
        return " ".join([f"{self.use} ({self.sure}).", self.number, self.advice, *self.details])


def _is_masked(model: str) -> bool:
    return model.endswith(AT_A_MASK.format(""))


def _metric(row: Any) -> str:
    return next(task.metrics[row.metric] for task in TASKS.values() if row.metric in task.metrics)


def _what_to_do(row: Any, purpose: str) -> str:
    if not row.advised:
        return "The study has no file of such vectors, and no other model beats guessing."
    if row.advised != row.best:
        advice = f"The study has no file of such vectors, so take {row.advised} {purpose}."
    else:
        advice = f"Take it {purpose}."
    if row.test_words_only:
        advice += f" {TEST_WORDS_ONLY}"
    if not row.clear and row.closest not in ("", row.advised) and not _is_masked(row.closest):
        advice += f" {row.closest} may be as good."
    return advice


def _card(title: str, row: Any, purpose: str, interval: str = "", how: str = "") -> Card:
    """`interval` is that of the best score, where the row has it. `how` names the condition."""
    title = f"{title} By your own {row.testsets}" if row.own else title
    if row.items < FEW_ITEMS:
        number = f"All models know the words of only {row.items} items of {row.testsets}."
        advice = "Add test items whose words occur in your texts, or add texts."
        rule = f"No model is named on fewer than {FEW_ITEMS} items."
        return Card(title, "None", "too few items", number, advice, [rule])
    basis = f"The score is {_metric(row)} on {row.items:,} items of {row.testsets}{interval}."
    if not row.advised and not (_is_masked(row.best) and row.low > row.chance):
        number = f"The highest score{how} is {row.score:z.2f}, which guessing could give."
        advice = "Add texts or test items before you rely on any model for this."
        guessing = f"Guessing gives {row.chance:z.2f} on average."
        return Card(title, "None", "within chance", number, advice, [basis, guessing])
    details = [basis]
    if row.closest:
        details.append(
            f"{row.best} leads {row.closest} by {row.lead:z.2f} "
            f"({row.lead_low:z.2f} to {row.lead_high:z.2f})."
        )
    if row.advised:
        owner = "It" if row.advised == row.best else row.advised
        details.append(f"{owner} has vectors for {row.words:,} words.")
    sure = "clear" if row.clear else "too close to call" if row.closest else "no rival"
    number = f"It scores {row.score:z.2f}{how}."
    return Card(title, row.best, sure, number, _what_to_do(row, purpose), details)


def _conditions(findings: Findings, row: Any) -> Iterator[str]:
    """What the disguise and the mask show: of the advised model, or for the corpus of all."""
    if (means := findings.tables.get("faithfulness_means")) is None or row.items < FEW_ITEMS:
        return
    for mean in means[means["testsets"] == row.testsets].itertuples():
        distilled = not math.isnan(mean.no_corpus)
        if row.question == CORPUS and distilled:
            at_mask = f"scores {mean.masked:z.2f} at a mask, from its sample of sentences alone"
            yield (
                f"{mean.model} scores {mean.disguised:z.2f} in disguise; its encoder "
                f"{'has no mask token for a second test' if math.isnan(mean.masked) else at_mask}."
            )
        elif row.question == LANGUAGE and mean.model == row.advised and mean.fails:
            alone = f", {mean.no_corpus:z.2f} with no corpus at all" if distilled else ""
            yield (
                "Its score need not come from these texts: on a sample of the items it has "
                f"{mean.score:z.2f} as it is{alone}, and {mean.disguised:z.2f} in disguise."
            )
        if row.question == CORPUS and mean.model == row.advised and mean.fails:
            yield caution([mean.model], [mean.model])


def two_answers(findings: Findings) -> Iterator[Card]:
    """A card for each of the two questions, by the public test sets and then the user's."""
    if (rows := findings.tables.get("two_answers")) is None:
        return
    for row in rows.sort_values("own", kind="stable").itertuples():
        how = " when spelling is no help" if row.question == CORPUS else ""
        interval = f"; its 95 % interval is {row.low:z.2f} to {row.high:z.2f}"
        card = _card(QUESTIONS[row.question], row, GOOD_FOR[row.question], interval, how)
        yield card._replace(details=[*card.details, *_conditions(findings, row)])


def as_text(findings: Findings) -> list[tuple[str, str]]:
    """The cards of `two_answers` as questions and paragraphs."""
    return [(card.title, card.text) for card in two_answers(findings)]


def by_task(findings: Findings) -> Iterator[Card]:
    for row in findings.tables["answer"].itertuples() if "answer" in findings.tables else ():
        yield _card(f"{TASKS[row.task].purpose}.", row, "for this task")


def kinds_of_model(outline: Outline) -> dict[str, str]:
    """The terms of the first screen that this study needs, in plain words."""
    algorithms = {model.algorithm for model in outline.models}
    trained = [m.name for m in outline.models if m.algorithm not in ("distilled", "imported")]
    encoders = list(dict.fromkeys(model.encoder for model in outline.models if model.encoder))
    static = [f"learnt from these texts ({listing(trained)})"] if trained else []
    static += [f"ready-made ({listing(outline.imported)})"] if outline.imported else []
    terms = {}
    if static:
        terms["static"] = f"One vector, or row of numbers, for each word, {' or '.join(static)}."
    if "ppmi" in algorithms:
        terms["ppmi"] = "A static model that counts which words stand near each other."
    if encoders:
        terms["distilled"] = (
            f"A word's vector averaged over some of its sentences, as read by {listing(encoders)}: "
            "an encoder, or language model, that was trained on other texts."
        )
    return terms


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
        if row.items < FEW_ITEMS:
            verdict = "there are too few items to tell"
        elif is_clear(row.low, row.items):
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
