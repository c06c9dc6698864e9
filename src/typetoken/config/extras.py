"""The keys of what can be switched on and off: the extras and the disguised scores."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from typetoken.config.base import (
    Count,
    Extra,
    Keys,
    Name,
    Positive,
    Texts,
    Unit,
    Whole,
    Words,
    check_distinct,
    key,
)
from typetoken.config.change import Change

RESAMPLES = 10
WordsPair = Annotated[list[Words], Field(min_length=2, max_length=2)]


class Faithfulness(Extra):
    items: Count = key(
        "The pairs to draw from each test set of ratings. Other test sets give a third as many "
        "items. With `recommend`, its test sets give at least 2,000.",
        100,
    )


class Axis(Keys):
    name: Name
    poles: WordsPair
    words: Words


class Association(Keys):
    name: Name
    targets: WordsPair
    attributes: WordsPair


class WordField(Keys):
    name: Name
    words: Words


class Evidence(Extra):
    page_words: Annotated[Whole, Field(le=50_000)] = key(
        "The words on the report's page: those named here, the test words and `words`, then the "
        "commonest.",
        3000,
    )
    senses: Words = key("Words whose occurrences the first encoder clusters.", [])
    axes: list[Axis] = key(
        "Each with a `name`, two lists of `poles`, and the `words` to place.", []
    )
    associations: list[Association] = key(
        "Each with a `name`, two lists of `targets` and two of `attributes`.", []
    )
    fields: list[WordField] = key(
        "Word fields to draw as maps, each with a `name` and `words`.", []
    )
    resamples: Annotated[Whole, Field(le=100)] | None = key(
        "Random halves of the documents, which give axes and associations their intervals: 0, or 3 "
        "to 100. Each trains the static models on half of the text.",
        None,
        f"{RESAMPLES} if there are axes or associations",
    )
    control_gender: bool = key("Take grammatical gender out of axes and associations.", True)
    gendered_nouns: WordsPair | None = key(
        "For that control: a list of masculine and one of feminine nouns for things without a sex.",
        None,
        "the language's, if typetoken has some",
    )

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.resamples in (1, 2):
            raise ValueError("an interval needs at least 3 'resamples'. For none, write 0.")
        for entries in (self.axes, self.associations, self.fields):
            check_distinct("entries", (entry.name for entry in entries))
        return self

    @property
    def halves(self) -> int:
        usual = RESAMPLES if self.axes or self.associations else 0
        return usual if self.resamples is None else self.resamples


class Vocabulary(Extra):
    min_count: Count = key("Distil the words that occur this often.", 5)
    max_words: Count | None = key("Only that many of the commonest.", None, "all")


class Recommend(Extra):
    exports = ("recommended",)

    testsets: Texts = key(
        "Those to choose and report on.", [], "all of rated pairs, else all of choices"
    )
    choose_on: Texts = key("Test sets to choose on instead.", [], "half of the items")


class Curves(Extra):
    models: Texts = key("The models to draw.", [], "all")
    sizes: list[Positive] = key(
        "Shares of the corpus, or numbers of words. The whole corpus is always the last point.",
        [1 / 16, 1 / 8, 1 / 4, 1 / 2],
        "`[1/16, 1/8, 1/4, 1/2]`",
        min_length=1,
        max_length=30,
    )
    max_epochs: Count = key(
        "A sample gets as many updates as the whole corpus, but no more passes than this.", 100
    )


class Stability(Extra):
    models: Texts = key("The models to make again.", [], "all but imported ones")
    runs: Annotated[Count, Field(ge=2, le=100)] = key("Runs of each kind, from 2 to 100.", 5)
    unit: Unit = key("Resample `documents` or `stretches`.", "auto")


class Extras(Keys):
    """Each has a folder of its name in the package `extras`."""

    vocabulary: Vocabulary = Vocabulary(run=None)
    recommend: Recommend = Recommend(run=None)
    curves: Curves = Curves(run=None)
    stability: Stability = Stability(run=None)
    change: Change = Change(run=None)
    evidence: Evidence = Evidence(run=None)

    @property
    def extras(self) -> dict[str, Extra]:
        return {name: getattr(self, name) for name in Extras.model_fields}
