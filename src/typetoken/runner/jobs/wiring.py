"""What a rule hands to its job: the settings and the files of its step."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel
from snakemake.io import unpack

from typetoken.runner.session import failing_plainly

# On standard input, since thousands of file names are too long for an argument.
COMMAND = (
    '"$TYPETOKEN_PYTHON" "$TYPETOKEN_CALL" {threads} {log:q} '
    """<<< ['"{params.step}"',{params.arguments:q},{params.files:q}]"""
)


def one_of(names: Iterable[str]) -> str:
    """A wildcard's constraint. Without names, it matches nothing."""
    return "|".join([*map(re.escape, sorted(names)), "(?!)"])


def _plain(value: BaseModel) -> Any:
    """With the defaults, since a later release may change them."""
    return value.model_dump(mode="json", exclude_none=True)


def _resolved(values: Mapping[str, Any], wildcards: Any) -> dict[str, Any]:
    return {key: value(wildcards) if callable(value) else value for key, value in values.items()}


def values(**settings: Any) -> Callable[[Any], str]:
    """A param with the step's settings, each of which may be a function of the wildcards."""

    def as_json(wildcards: Any) -> str:
        return json.dumps(_resolved(settings, wildcards), default=_plain)

    vars(as_json).update(arguments=list(settings))
    return as_json


def by_name(**inputs: Any) -> Any:
    """Inputs that are mappings of names to files, or None if they are left out.

    Each may be a function of the wildcards.
    """

    def flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, Mapping):
            yield f"{name}/", []  # says that it is a mapping, also if it is empty
            for key, inner in value.items():
                yield from flat(f"{name}/{key}", inner)
        elif value is not None:
            yield name, value

    def unpacked(wildcards: Any) -> dict[str, Any]:
        with failing_plainly():
            resolved = _resolved(inputs, wildcards)
        return dict(pair for entry in resolved.items() for pair in flat(*entry))

    vars(unpacked).update(arguments=list(inputs))
    return unpack(unpacked)


def files(wildcards: Any, input: Any, output: Any) -> str:
    """A param with the job's files by their names."""

    def named(group: Any) -> dict[str, Any]:
        nested: dict[str, Any] = {}
        for name, paths in group.items():
            *outer, last = (name or "").split("/")
            inner = nested
            for key in outer:
                inner = inner.setdefault(key, {})
            if last:
                inner[last] = str(paths) if isinstance(paths, str) else list(map(str, paths))
        return nested

    return json.dumps({"input": named(input), "output": named(output)})
