"""What the keys of all extras share."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, TypeAdapter, model_validator

from typetoken.config.base import (
    Keys,
)


def _as_words(value: Any) -> Any:
    if not isinstance(value, str | list):
        raise ValueError("give a list of words, such as [Haus, Hof], or the name of a file.")
    for word in value if isinstance(value, list) else ():
        if isinstance(word, bool) or not isinstance(word, str | int) or not str(word).strip():
            raise ValueError(f"{word!r} is no word. If YAML has misread it, put it in quotes.")
    return value if isinstance(value, str) else list(map(str, value))


Words = Annotated[list[str] | str, BeforeValidator(_as_words)]  # a text names a file of words


Unit = Literal["auto", "documents", "stretches"]


class Extra(Keys):
    """Written as true, as false, or as its settings, which switch it on too."""

    exports: ClassVar[tuple[str, ...]] = ()  # the models that it adds to the vector files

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
