"""The one function that answers each kind of question, for commands, `Results` and the workflow."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from typetoken.config.questions import Question
from typetoken.explore.study_files import StudyFiles


def answerer(kind: str) -> Callable[[Question, StudyFiles], Any]:
    """It is imported only now, so that a question waits for no other's libraries."""
    return resolve_name(f"typetoken.explore.questions.{kind}:{kind}")


def answer(question: Question, study: StudyFiles) -> Any:
    """A `Reply` of the question's kind. The study's folder is the working directory."""
    return answerer(question.kind)(question, study)
