"""The keys of an encoder: one that is listed for the contest, or one that leads a comparison."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, field_validator, model_validator

from typetoken.config.base import Contexts, Count, Keys, Listed, Name, Precision, Texts, key
from typetoken.core.cells import Cell, check_vectorization

SENSE_ENCODER = "builtin:senses"


class EncoderKeys(Keys):
    """Where it comes from, and how it is run."""

    name: Name = key("A distilled model is called `<name>-<cell>`.")
    model: str = key(
        "A name on the model hub, or a folder; see [which ones work](data.md#encoders)."
    )
    revision: str | None = key("A commit on the hub.", None, "the latest at the first run")
    allow_pickle: bool = key(
        "Load `pytorch_model.bin` if the model has no safetensors weights. Only its numbers are "
        "read, but [trust its source](data.md#encoders).",
        False,
    )
    precision: Precision = key(
        "`float32`, `bfloat16`, `float16` or `int8`, which takes the processor and no GPU. `auto` "
        "is int8 [where that is faster](performance.md#precision), and else float32.",
        "auto",
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = key(
        "`auto` takes a GPU if torch can drive one. `cuda` and Apple's `mps` fail without it, and "
        "`cpu` leaves it alone.",
        "auto",
    )
    jobs: Count = key("The most jobs that extraction is split into.", 4)

    @model_validator(mode="after")
    def _int8_takes_the_processor(self) -> Self:
        if self.precision == "int8" and self.device not in ("auto", "cpu"):
            raise ValueError("int8 is for the processor. On a GPU, set 'precision: float16'.")
        return self


class Encoder(EncoderKeys):
    contexts: Contexts = key("Occurrences per word, at most 1,000.", 100)
    cells: Texts = key(
        "The [cells](method.md#distilling) to export and compare.",
        ["sum-median-median"],
        min_length=1,
    )
    keep: Annotated[list[Annotated[str, AfterValidator(check_vectorization)]], Listed] = key(
        "Store only what these vectorizations need. `[sum]` takes a thirteenth of the disk. "
        "Changing it encodes anew.",
        [],
        "all layers",
    )

    @field_validator("cells")
    @classmethod
    def _parse_cells(cls, cells: list[str]) -> list[str]:
        return [str(Cell.parse(cell)) for cell in cells]

    @property
    def models(self) -> list[str]:
        return [f"{self.name}-{cell}" for cell in self.cells]


class ComparingEncoder(Encoder):
    """One that only comparisons use. It has one model, which bears its name."""

    cells: Texts = ["sum-mean-mean"]

    @property
    def models(self) -> list[str]:
        return [self.name]


def with_name(value: Any) -> Any:
    """An encoder's keys from its model alone, which then gives it a name."""
    keys = {"model": value} if isinstance(value, str) else value
    if not isinstance(keys, dict) or not isinstance(model := keys.get("model"), str):
        return keys
    name = re.sub(r"^[\W_]+|[^\w.-]", "", PurePath(model).name)[:60] or "encoder"
    return {"name": "sense-encoder" if model == SENSE_ENCODER else name} | keys


NamedByModel = Annotated[EncoderKeys, BeforeValidator(with_name)]
