"""What an extra's `spec.py` defines. A spec is read before any job starts, so it stays light."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from typetoken.config.encoders import Encoder
from typetoken.config.schema import Config
from typetoken.config.sources import Source
from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.selections.variants import Variant
from typetoken.evaluation.tasks.task import Task
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.files.inputs import InputFile
from typetoken.sources.locate import Locator


@dataclass(frozen=True)
class Sampling:
    """What an extra's pass samples in variants of the corpus."""

    variants: list[Variant]
    contexts: int
    words: list[str] | None = None  # by default all that the encoder's models have


class Spec:
    has_pass = False  # it needs other occurrences than the test words', and encodes them apart
    shows_words = False  # its section names words, so the report needs their pages
    quotes = False  # it quotes the corpus, and so may those pages
    remakes_models = False  # it trains or distils again, which imported vectors do not allow

    def __init__(
        self, name: str, config: Config, tasks: Mapping[str, Task], locator: Locator
    ) -> None:
        """`tasks` are those of the scored test sets."""
        self.name, self.config, self.tasks, self._locator = name, config, tasks, locator
        self.normalise = Normaliser(config.text_settings)
        self.on = bool(self.config.extras[name].run)
        imported = {model.name for model in self.config.static if model.path}
        models = config.listed_models if name == "change" else config.models  # it has its own words
        usable = [m for m in models if not (self.remakes_models and m in imported)]
        wanted = self.wanted(usable)
        for model in wanted:
            if model not in usable:
                self.refuse(f"it cannot use a model '{model}'. {suggestion(model, usable)}")
        self.models = [model for model in usable if model in wanted]
        self.trained = [m.name for m in self.config.static if m.algorithm and m.name in wanted]
        self.encoders = [e.name for e in config.all_encoders if set(e.models) & set(wanted)]
        self.encoders_with_pass = self.encoders if self.has_pass else []
        self.named_words: list[str] = []  # those that it needs a distilled vector of
        self.testsets: list[str] = []  # those that it needs whole in disguise
        self.variants: dict[str, list[Variant]] = {}  # by model: those that it is made again for
        self.notes: list[str] = []  # costs that its settings do not show
        self.prepare()

    def wanted(self, usable: list[str]) -> list[str]:
        """The study's models that its settings ask for."""
        return getattr(self.config.extras[self.name], "models", None) or usable

    def prepare(self) -> None:
        """Reads the files that its settings name and, if it is on, checks that it can run."""

    def sampling(self, encoder: Encoder) -> Sampling:
        """Of an extra whose pass is sampled by `sample_variants`."""
        raise NotImplementedError

    def further_words(self, counts: Path) -> Mapping[str, int]:
        """The words that it adds to the distilled models, with their counts."""
        return {}

    def occurrences(self, listed: int, further: int) -> int:
        """How many occurrences its pass samples, given those of the listed and further words."""
        return 0

    def refuse(self, reason: str) -> NoReturn:
        raise InputError(f"config, {self.name}: {reason}")

    def file(self, path: str, key: str) -> InputFile:
        file = self._locator.locate_one(Source(path=path), f"config, {self.name}, {key}")
        return InputFile(Path(file.path), language=self.config.language)

    def words(self, given: list[str] | str, key: str) -> list[str]:
        words = read_word_list(self.file(given, key)) if isinstance(given, str) else given
        return list(dict.fromkeys(map(self.normalise, words)))
