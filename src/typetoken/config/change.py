"""The keys that compare groups of texts."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from typetoken.config.base import (
    CheckedCondition,
    Contexts,
    Count,
    Extra,
    Keys,
    Name,
    Share,
    Texts,
    Words,
    check_distinct,
    key,
)
from typetoken.files.workspace import Workspace

MAX_GROUPS = 20
# The few words that are asked about can afford the larger sample that a test needs for its power.
CONTEXTS, NAMED_CONTEXTS = 50, 200
COLLOCATES = "collocates"  # the model that a comparison brings with it
ShuffledUnit = Literal["auto", "authors", "documents", "stretches"]


class WordChoice(Keys):
    max_words: Annotated[Count, Field(ge=20)] = key(
        "How many words to compare: the commonest, by the group in which each is rarest.", 400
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
    by: str | None = key("The metadata field that divides the corpus.", None)
    groups: list[CheckedCondition] = key(
        "From 2 to 20 conditions as in `where`, in their order. Other documents are left out.",
        [],
        "one for each value",
        max_length=MAX_GROUPS,
    )
    width: Count | None = key("Instead of groups: periods of that many years.", None)
    unit: ShuffledUnit = key(
        "Shuffle `authors`, `documents` or `stretches`. `auto` takes the first of which the groups "
        "have enough.",
        "auto",
    )
    words: Words = key("Words to compare as well, and to draw.", [])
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
    shuffles: Annotated[Count, Field(ge=4, le=100)] = key(
        "Controls of the static models, from 4 to 100. Each trains them again.", 5
    )
    error_rate: Share = key("The share of flags that may be false.", 0.05)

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
