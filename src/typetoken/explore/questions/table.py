"""The one function that answers each kind of question, for commands, `Results` and the workflow."""

from pkgutil import resolve_name
from typing import Any

from typetoken.config.questions import Question
from typetoken.explore.study_files import StudyFiles

# By name, so that a question waits for no other's libraries.
_ANSWERED_BY = {
    "concordance": "typetoken.explore.questions.concordance:concordance",
    "frequency": "typetoken.explore.questions.frequency:frequency",
    "collocates": "typetoken.explore.questions.collocates:collocates",
    "keywords": "typetoken.explore.questions.keywords:keywords",
    "neighbours": "typetoken.explore.questions.neighbours:neighbours",
    "passages": "typetoken.explore.questions.passages:passages",
    "senses": "typetoken.explore.questions.senses:senses",
    "compare": "typetoken.explore.questions.compare:compare",
}


def answer(question: Question, study: StudyFiles) -> Any:
    """A `Reply` of the question's kind. The study's folder is the working directory."""
    return resolve_name(_ANSWERED_BY[question.kind])(question, study)
