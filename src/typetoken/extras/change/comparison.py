"""A comparison's records: what the config asks for, and the stored list of its words."""

from pydantic import BaseModel

from typetoken.config.extras import Comparison, WordChoice
from typetoken.files.versioned_json import Stored


class Asked(BaseModel):
    options: Comparison
    models: list[str]
    leading: list[str] = []  # the model of its `encoder`
    shown: list[str]
    ratings: dict[str, float]

    @property
    def named(self) -> list[str]:
        """The words that are compared whatever their class and spread."""
        return list(dict.fromkeys([*self.shown, *self.ratings]))

    @property
    def choice(self) -> WordChoice:
        return WordChoice(**self.options.model_dump(include=set(WordChoice.model_fields)))

    @property
    def config_key(self) -> str:
        return ", ".join(filter(None, ["config", "change", self.options.name]))


class Presence(BaseModel):
    """How often, in how many documents and by how many known authors each group has a word."""

    count: list[int]
    documents: list[int]
    authors: list[int]


class ComparedWords(Stored):
    VERSION = 3
    totals: list[int]  # each group's words
    words: dict[str, Presence]
    context: list[str]  # the commonest content words, which describe the others
    donors: dict[int, int]  # by index: words with a planted change, and whose sentences they get
    named: list[str] = []  # the terms that the config asks for
    too_rare: dict[str, list[int]] = {}  # those that it asks for in vain, with each group's count
    unit_totals: list[int] = []  # each unit's words
    unit_counts: dict[str, list[int]] = {}  # and its occurrences of each named word
