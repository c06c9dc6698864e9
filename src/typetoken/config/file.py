"""A config file's plain values."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor

from typetoken.core.errors import InputError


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


def read_config(path: Path) -> dict[str, Any]:
    """By YAML 1.2, in which `no` is text and a repeated key is an error."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsTyped
    try:
        values = yaml.load(path.read_text(encoding="utf-8"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, which a config must be. Save it so.") from None
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Write one with 'typetoken init'.") from None
    except YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        remedy = (
            "Start each entry of a list with a dash, and write numbers in { } without commas."
            if isinstance(error, DuplicateKeyError)
            else "Indent with spaces, and put quotes round a value that starts with * or holds "
            "a colon."
        )
        location = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{location}: not valid YAML ({cause}). {remedy}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} holds no settings. Write one with 'typetoken init'.")
    return values
