"""The keys of what can be switched on and off: the extras and the disguised scores."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from typetoken.config.base import (
    CheckedCondition,
    Contexts,
    Count,
    Keys,
    Name,
    Positive,
    Share,
    Texts,
    Unit,
    Whole,
    Words,
    check_distinct,
    key,
)
from typetoken.config.encoders import NamedByModel
from typetoken.files.workspace import Workspace

MAX_GROUPS, MAX_SHUFFLES = 20, 100
# The few words that are asked about can afford the larger sample that a test needs for its power.
CONTEXTS, NAMED_CONTEXTS = 50, 200
REACH = 12  # words on each side that an encoder reads for change and senses
COLLOCATES = "collocates"  # the model that a comparison brings with it

MAX_REACH = 500  # more than an encoder takes in
Reach = Annotated[Count, Field(le=MAX_REACH)]
_USUAL_REACH = f"{REACH}, or all in a folder where 0.3.0 has stored whole sentences"

RESAMPLES = 10
WordsPair = Annotated[list[Words], Field(min_length=2, max_length=2)]


def _as_within(value: Any) -> Any:
    """Checked here, so that a slip gets one message and not one per possible type."""
    if value is None or value is False:
        return "none"
    if isinstance(value, str) and value.strip():
        return value.lower() if value.lower() in ("auto", "none", "year") else value
    try:
        return TypeAdapter(Annotated[dict[str, Count | None], Field(min_length=1)]).validate_python(
            value
        )
    except ValueError:
        raise ValueError(
            f"write auto, none, a field, or a field with a width as in {{year: 25}}, not {value!r}."
        ) from None


Within = Annotated[str | dict[str, int | None], BeforeValidator(_as_within)]


class Extra(Keys):
    """Written as true, as false, or as its settings, which switch it on too."""

    run: bool | None = None  # None: only if it is asked for

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {"run": True} | data
        try:
            return {"run": data is not None and TypeAdapter(bool).validate_python(data)}
        except ValueError:
            raise ValueError(
                f"write true, false or settings with their keys, not {data!r}."
            ) from None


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
    reach: Reach | None = key("The words on each side that it reads for that.", None, _USUAL_REACH)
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
        "Random halves of the authors, or else of the documents, which give axes and associations "
        "their intervals: 0, or 3 to 100. Each trains the static models on half of the text.",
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

    def with_words(self, changed: Callable[[Any, str], list[str]]) -> Self:
        """With each list replaced by `changed(list, the name of its entry)`."""

        def pairs(entry: Any, *keys: str) -> dict[str, Any]:
            return {
                key: [changed(side, entry.name) for side in getattr(entry, key)] for key in keys
            }

        axes = [
            axis.model_copy(update=pairs(axis, "poles") | {"words": changed(axis.words, axis.name)})
            for axis in self.axes
        ]
        tests = [t.model_copy(update=pairs(t, "targets", "attributes")) for t in self.associations]
        fields = [f.model_copy(update={"words": changed(f.words, f.name)}) for f in self.fields]
        nouns = [changed(side, "gendered_nouns") for side in self.gendered_nouns or ()] or None
        return self.model_copy(
            update={"senses": changed(self.senses, "senses"), "axes": axes, "associations": tests}
            | {"fields": fields, "gendered_nouns": nouns}
        )


class Vocabulary(Extra):
    min_count: Count = key("Distil the words that occur this often.", 5)
    max_words: Count | None = key("Only that many of the commonest.", None, "all")


class Recommend(Extra):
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
    unit: Unit = key(
        "Resample `authors`, `documents` or `stretches`. `auto` takes the first of which the "
        "corpus has enough.",
        "auto",
    )


class WordChoice(Keys):
    max_words: Whole = key(
        "How many words to compare besides your `words`: the commonest, by the group in which each "
        "is rarest. With 0, [only yours are read](change.md#what-it-costs).",
        400,
    )
    min_count: Count = key("The occurrences that a word needs in every group.", 5)
    min_documents: Count = key(
        "The documents of every group that must have a word, or half of a smaller group's.", 5
    )
    min_authors: Count = key("The same for authors.", 3)
    content_only: bool = key(
        "Leave out function words, names, and words of headings and other very short sentences.",
        True,
    )


class Comparison(WordChoice):
    name: Name | None = key(
        "In a list of several comparisons: the name of this one, and of its folder.", None
    )
    models: Texts = key(
        "The models that compare the groups, `collocates` among them.", [], "all but imported ones"
    )
    encoder: NamedByModel | None = key(
        "One more model, which leads the report and takes no part in the contest: "
        "[`builtin:senses`](change.md#the-encoder), a name on the hub, a folder, or a listed "
        "encoder's name. To say more, give the keys of an [encoder](#encoders) up to `jobs`.",
        None,
    )
    by: str | None = key("The metadata field that divides the corpus.", None)
    groups: list[CheckedCondition] = key(
        "From 2 to 20 conditions as in `where`, in their order. Other documents are left out.",
        [],
        "one for each value",
        max_length=MAX_GROUPS,
    )
    width: Count | None = key("Instead of groups: periods of that many years.", None)
    unit: Unit = key(
        "Shuffle `authors`, `documents` or `stretches`. `auto` takes the first of which the groups "
        "have enough.",
        "auto",
    )
    within: Within = key(
        "What to [hold constant](change.md#what-is-held-constant): a field such as `genre`, "
        "periods such as `{year: 25}`, or `none`. `auto` pairs the parts of one text, and else "
        "holds the year constant if groups that are not periods differ in time.",
        "auto",
    )
    words: Words = key("Words to compare as well. The answer has a sentence on each.", [])
    ratings: str | None = key(
        "A table with the columns `word` and `change`, higher for more. DURel's and SURel's are "
        "read as published.",
        None,
    )
    contexts: Contexts | None = key(
        "The occurrences to encode per word and group.",
        None,
        f"{CONTEXTS}, and {NAMED_CONTEXTS} for your `words`",
    )
    reach: Reach | None = key(
        "The words on each side that an encoder reads, within the sentence.", None, _USUAL_REACH
    )
    shuffles: Annotated[Count, Field(ge=4, le=MAX_SHUFFLES)] | None = key(
        "Controls of the static models, from 4 to 100. Each trains them again. With fewer than the "
        "default, no word can be flagged alone.",
        None,
        "1 divided by `error_rate`, so 20",
    )
    error_rate: Share = key("The share of flags that may be false.", 0.05)

    @property
    def trained_shuffles(self) -> int:
        return self.shuffles or min(max(math.ceil(1 / self.error_rate), 4), MAX_SHUFFLES)

    @property
    def usual_contexts(self) -> int:
        return self.contexts or CONTEXTS

    @property
    def named_contexts(self) -> int:
        return self.contexts or NAMED_CONTEXTS

    @model_validator(mode="after")
    def _one_way_to_group(self) -> Self:
        if len(self.groups) == 1:
            raise ValueError("a comparison needs two groups. Add one.")
        if self.groups and self.width:
            raise ValueError("give 'groups' or 'width', not both.")
        return self


class Change(Extra, Comparison):
    """Written as the keys of one comparison, or as a list of named ones."""

    comparisons: list[Comparison] = []

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, data: Any) -> Any:
        listed = {"comparisons": data} if isinstance(data, list) and data else data
        return Extra._from_shorthand(listed)  # type: ignore[operator]

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        names = [comparison.name or "" for comparison in self.comparisons]
        if "" in names:
            raise ValueError(f"entry {names.index('') + 1} of the list has no 'name'. Add one.")
        check_distinct("comparisons", names)
        if names and self._single != Comparison():
            raise ValueError("each comparison of a list has its own keys. Move them there.")
        return self

    @property
    def _single(self) -> Comparison:
        return Comparison(**{name: getattr(self, name) for name in Comparison.model_fields})

    @property
    def each(self) -> dict[str, Comparison]:
        """By the name under which the workflow knows each. A single one needs none."""
        comparisons = self.comparisons or [self._single]
        return {comparison.name or Workspace.UNNAMED: comparison for comparison in comparisons}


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
