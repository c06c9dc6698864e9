"""From a YAML file to its plain values, and from those to a checked config."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor

from typetoken.config.schema import Config
from typetoken.core.errors import InputError
from typetoken.files.older_releases import upgrade_config

Schema = TypeVar("Schema", bound=BaseModel)


class _AsTyped(SafeConstructor):
    """Only the schema knows whether `010`, `1.10` or a date is meant as text."""

    def number_or_text(self, node: Any) -> int | float | str:
        for kind in (int, float):
            with suppress(ValueError):
                if str(kind(node.value)) == node.value:
                    return kind(node.value)
        return str(node.value)


for _tag in ("int", "float", "timestamp"):
    _AsTyped.add_constructor(f"tag:yaml.org,2002:{_tag}", _AsTyped.number_or_text)


def read_config(path: Path, remedy: str = "Write one with 'typetoken init'.") -> dict[str, Any]:
    """By YAML 1.2, in which `no` is text and a repeated key is an error."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsTyped
    try:
        values = yaml.load(path.read_text(encoding="utf-8"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, which a config must be. Save it so.") from None
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. {remedy}") from None
    except YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        advice = (
            "Start each entry of a list with a dash, and write numbers in { } without commas."
            if isinstance(error, DuplicateKeyError)
            else "Indent with spaces, and put quotes round a value that starts with * or holds "
            "a colon."
        )
        location = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{location}: not valid YAML ({cause}). {advice}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} holds no settings. {remedy}")
    return values


def with_defaults(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The default study's test sets and encoder suit only its language, and its models are there
    to be scored. A study in another language, or without test sets, does not get them."""
    unfit = set()
    if given.get("language", defaults["language"]) != defaults["language"]:
        unfit |= {"testsets", "encoders"}
    if not given.get("testsets", "testsets" not in unfit):
        unfit |= {"static", "encoders"}
    return {key: value for key, value in defaults.items() if key not in unfit} | dict(given)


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
    return validated(upgrade_config(dict(values)), origin, _StoredConfig)


def validate(values: Mapping[str, Any]) -> Config:
    return validated(values, "config", Config)


def validated(values: Mapping[str, Any], origin: str, schema: type[Schema]) -> Schema:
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
