"""The types and base classes that the config's groups of keys are built from."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from typetoken.core.errors import suggestion

Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]
Unit = Literal["auto", "authors", "documents", "stretches"]


def key(description: str, default: Any = ..., shown: str | None = None, **limits: Any) -> Any:
    """A field with its description for the manual. `shown` is its default in words."""
    return Field(default, description=description, json_schema_extra={"shown": shown}, **limits)


def check_name(name: str) -> str:
    if not name[:1].isalnum() or not all(c.isalnum() or c in "._-" for c in name) or len(name) > 60:
        raise ValueError(
            f"'{name}' becomes part of file names. Use up to 60 letters, digits, '.', '_' and '-'."
        )
    return name


def check_distinct(kind: str, names: Iterable[str]) -> None:
    folded = [name.casefold() for name in names]  # some file systems ignore case
    if twice := [name for name in folded if folded.count(name) > 1]:
        raise ValueError(f"two {kind} are named '{twice[0]}'. Give each its own name.")


def _as_list(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str | int | float) else value


def _as_number(value: Any) -> Any:
    """Numbers as people write them: 2,000,000, 1e6 and 1/16."""
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}.")
    if not isinstance(value, str):
        return value
    if value == "000":
        raise ValueError("inside [ ] or { } a comma ends the value. Write 2000000 there.")
    grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[, _]\d{3})+", value)
    try:
        number = Fraction(re.sub("[, _]", "", value) if grouped else value[:40])
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"must be a number, not '{value}'.") from None
    return int(number) if number.denominator == 1 and "." not in value else float(number)


Listed, Numeric = BeforeValidator(_as_list), BeforeValidator(_as_number)
Name = Annotated[str, AfterValidator(check_name)]
Texts = Annotated[list[str], Listed]
Whole = Annotated[int, Field(ge=0, strict=True), Numeric]
Count = Annotated[int, Field(gt=0, strict=True), Numeric]
Contexts = Annotated[int, Field(gt=0, le=1000, strict=True), Numeric]
Positive = Annotated[float, Field(gt=0, lt=1e15), Numeric]
Share = Annotated[float, Field(gt=0, lt=1), Numeric]


class Keys(BaseModel):
    """A frozen group of keys that refuses unknown ones, and suggests the nearest."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for name in data if isinstance(data, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(f"unknown key '{name}'. {suggestion(str(name), cls.model_fields)}")
        return data


class Range(Keys):
    min: float | None = None
    max: float | None = None

    def admits(self, number: float) -> bool:
        return (self.min is None or self.min <= number) and (self.max is None or number <= self.max)


def _as_condition(value: Any) -> Any:
    """Checked here, so that a slip gets one message and not one per possible type."""
    if value is None or value in ([], {}, ""):
        raise ValueError("the condition is empty. Give it a value, or remove it.")
    if isinstance(value, list):
        return list(map(_as_condition, value))
    if isinstance(value, dict):
        try:
            ends = {end: _as_number(number) for end, number in value.items() if number is not None}
            are_numbers = all(isinstance(number, int | float) for number in ends.values())
            if value.keys() - {"min", "max"} or not ends or not are_numbers:
                raise ValueError
        except ValueError:
            raise ValueError("write a range with numbers, like {min: 1800, max: 1850}.") from None
        if ends.get("min", -math.inf) > ends.get("max", math.inf):
            raise ValueError("'min' lies above 'max'. Exchange them.")
        return Range(**ends)
    return value if isinstance(value, int | float | Range) else str(value)


Condition = Range | bool | float | str | list[Range | bool | float | str]
CheckedCondition = Annotated[Condition, BeforeValidator(_as_condition)]


def _as_words(value: Any) -> Any:
    if not isinstance(value, str | list):
        raise ValueError("give a list of words, such as [Haus, Hof], or the name of a file.")
    for word in value if isinstance(value, list) else ():
        if isinstance(word, bool) or not isinstance(word, str | int) or not str(word).strip():
            raise ValueError(f"{word!r} is no word. If YAML has misread it, put it in quotes.")
    return value if isinstance(value, str) else list(map(str, value))


Words = Annotated[list[str] | str, BeforeValidator(_as_words)]  # a text names a file of words
