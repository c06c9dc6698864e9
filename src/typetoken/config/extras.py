"""The keys of the extras: parts of the study that run only when they are wanted."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from typetoken.config.base import CheckedCondition, Contexts, Count, Listed, Name, Section

NAMES = ("vocabulary", "recommend", "curves", "stability", "change", "evidence")
MAX_GROUPS = 20


def _as_words(value: Any) -> Any:
    if not isinstance(value, str | list):
        raise ValueError("give a list of words, such as [Haus, Hof], or the name of a file.")
    for word in value if isinstance(value, list) else ():
        if isinstance(word, bool) or not isinstance(word, str | int) or len(str(word).split()) != 1:
            raise ValueError(f"{word!r} is not one word. If YAML has misread it, put it in quotes.")
    return value if isinstance(value, str) else list(map(str, value))


Words = Annotated[list[str] | str, BeforeValidator(_as_words)]  # a text names a file of words
Names = Annotated[list[str], Listed]
Unit = Literal["auto", "documents", "stretches"]


class Extra(Section):
    """Written as true, as false, or as its settings, which switch it on too."""

    run: bool | None = None  # None: only if it is asked for

    @model_validator(mode="before")
    @classmethod
    def _switched(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {"run": True} | data
        if data not in (True, False, None, "true", "false"):  # --config leaves those as text
            raise ValueError(f"write true, false or settings with their keys, not {data!r}.")
        return {"run": data in (True, "true")}


class Vocabulary(Extra):
    min_count: Count = 5
    max_words: Count | None = None


class Recommend(Extra):
    testsets: Names = []
    choose_on: Names = []


class Curves(Extra):
    models: Names = []
    sizes: Annotated[
        list[Annotated[float, Field(gt=0, lt=1e15)]], Field(min_length=1, max_length=30)
    ] = [
        1 / 16,
        1 / 8,
        1 / 4,
        1 / 2,
    ]


class Stability(Extra):
    models: Names = []
    runs: Annotated[int, Field(ge=2, le=100, strict=True)] = 5
    unit: Unit = "auto"


class Change(Extra):
    models: Names = []
    by: str | None = None
    groups: Annotated[list[CheckedCondition], Field(max_length=MAX_GROUPS)] = []
    width: Count | None = None
    unit: Unit = "auto"
    words: Words = []
    ratings: str | None = None
    max_words: Annotated[int, Field(ge=20, strict=True)] = 1000
    min_count: Count = 5
    contexts: Contexts = 20
    shuffles: Annotated[int, Field(ge=4, le=100, strict=True)] = 5
    error_rate: Annotated[float, Field(gt=0, lt=1)] = 0.05

    @model_validator(mode="after")
    def _one_way_to_group(self) -> Self:
        if len(self.groups) == 1:
            raise ValueError("a comparison needs two groups. Add one.")
        if self.groups and self.width:
            raise ValueError("give 'groups' or 'width', not both.")
        return self


WordsPair = Annotated[list[Words], Field(min_length=2, max_length=2)]


class Axis(Section):
    name: Name
    poles: WordsPair
    words: Words


class Association(Section):
    name: Name
    targets: WordsPair
    attributes: WordsPair


class Evidence(Extra):
    page_words: Annotated[int, Field(ge=0, le=50_000, strict=True)] = 3000
    senses: Words = []
    axes: list[Axis] = []
    associations: list[Association] = []
