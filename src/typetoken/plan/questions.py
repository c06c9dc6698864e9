"""The saved questions of a study's folder, and what each needs."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from typetoken.config.encoders import Encoder
from typetoken.config.questions import Encoded, Question, Senses, kept_label_files, saved_questions
from typetoken.config.schema import Config
from typetoken.config.sources import Source
from typetoken.core.errors import located_at
from typetoken.sources.locate import Locator


class SavedQuestions:
    def __init__(self, config: Config, locator: Locator) -> None:
        self._config, self._locator = config, locator
        self.each: dict[str, Question] = {}
        self.encoders: dict[str, Encoder] = {}  # by question
        self.labels: dict[str, list[str]] = {}
        for path, question in saved_questions().items():
            self.each[name := path.stem] = question
            with located_at(path):
                self._located([str(path)])
                if isinstance(question, Encoded):
                    self.encoders[name] = config.sense_encoder(question.encoder)
                if isinstance(question, Senses):
                    named = [question.labels] if question.labels else []
                    self.labels[name] = self.kept_labels + self._located(named)

    @cached_property
    def kept_labels(self) -> list[str]:
        """Those of all words, since a word's term is known only once the corpus is read."""
        return self._located(map(str, kept_label_files()))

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
