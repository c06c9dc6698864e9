"""From the YAML's plain values to a checked config."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import ValidationError, model_validator

from typetoken.config.schema import Config
from typetoken.core.errors import InputError
from typetoken.files.older_releases import upgrade_config


class _StoredConfig(Config):
    """The config of a finished run. Until 0.3.0, a model could have a reserved name."""

    @model_validator(mode="after")
    def _no_reserved_names(self) -> Self:
        return self

    @property
    def recommends_faithful(self) -> bool:
        return super().recommends_faithful and "faithful" not in map(str.casefold, self.exported)


def stored_config(values: Mapping[str, Any], origin: str) -> Config:
    """The config in a manifest of any release."""
    return validate(upgrade_config(dict(values)), origin, _StoredConfig)


def validate(
    values: Mapping[str, Any], origin: str = "config", schema: type[Config] = Config
) -> Config:
    try:
        return schema.model_validate(dict(values))
    except ValidationError as error:
        faults = [_describe(fault, origin) for fault in error.errors()]
        raise InputError("\n".join(faults)) from None


def _describe(fault: Mapping[str, Any], origin: str) -> str:
    steps = [f"entry {step + 1}" if isinstance(step, int) else step for step in fault["loc"]]
    location = ", ".join([origin, *steps])
    if fault["type"] == "value_error":
        return f"{location}: {fault['ctx']['error']}"
    if fault["type"] == "missing":
        return f"{location}: this key is required. Add it."
    if fault["type"] == "too_short":
        return f"{location}: the list is empty. Give at least one entry."
    if fault["type"] == "model_type":
        return f"{location}: expected keys with values, such as 'path: …', not {fault['input']!r}."
    return f"{location}: {fault['msg'].replace('Input should', 'must')}, not {fault['input']!r}."
