"""The saved questions of a study's folder, and what each needs."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from typetoken.config.base import Name, check_distinct
from typetoken.config.encoders import Encoder
from typetoken.config.questions import Encoded, Question, Senses, read_question
from typetoken.config.schema import Config
from typetoken.config.sources import Source
from typetoken.core.errors import InputError, located_at
from typetoken.files.atomic import is_clutter
from typetoken.files.workspace import Workspace
from typetoken.sources.locate import Locator


def _files(pattern: str) -> list[Path]:
    return sorted(p for p in Path().glob(pattern) if p.is_file() and not is_clutter(p.name))


class SavedQuestions:
    def __init__(self, config: Config, locator: Locator) -> None:
        self._config, self._locator = config, locator
        self.each: dict[str, Question] = {}
        self.encoders: dict[str, Encoder] = {}  # by question
        self.labels: dict[str, list[str]] = {}
        for path in _files(Workspace.QUESTION.format(question="*")):
            name, question = path.stem, read_question(path)
            self.each[name] = question
            with located_at(path):
                self._check_name(name)
                self._located([str(path)])
                if isinstance(question, Encoded):
                    self.encoders[name] = config.sense_encoder(question.encoder)
                if isinstance(question, Senses):
                    self.labels[name] = self.kept_labels + self._located(
                        filter(None, [question.labels])
                    )

    @cached_property
    def kept_labels(self) -> list[str]:
        """Those of all words, since a word's term is known only once the corpus is read."""
        return self._located(map(str, _files(Workspace.LABELS.format(word="*/*"))))

    def _check_name(self, name: str) -> None:
        try:
            check_distinct(
                "questions", [*self.each.keys() - {name}, TypeAdapter(Name).validate_python(name)]
            )
        except ValidationError as error:
            raise InputError(error.errors()[0]["ctx"]["error"]) from None
        except ValueError as error:
            raise InputError(error) from None

    def _located(self, paths: Iterable[str]) -> list[str]:
        return [self._locator.locate_one(Source(path=path), "labels").path for path in paths]

    def depends_on(self, question: Question) -> dict[str, Any]:
        """The settings that may change its reply without changing a file that it reads."""
        keys = {"seed", "language", "text", "deduplicate", "leave_out"}
        settings = self._config.model_dump(mode="json", include=keys)
        if isinstance(question, Encoded):
            encoder = self._config.sense_encoder(question.encoder)
            settings |= {"precision": encoder.precision, "reach": self._config.evidence.reach}
        if question.needs_vectors:
            settings |= {"models": self._config.vector_files, "all": self._config.vocabulary.run}
        return settings
