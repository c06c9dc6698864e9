"""One call of a step, and its recipe: a name for all that decides what the call writes."""

import os
import pkgutil
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from typetoken import __version__
from typetoken.core.hashing import fingerprint
from typetoken.files.clutter import is_clutter
from typetoken.files.digests import Digests
from typetoken.files.records import Record, files_below
from typetoken.plan.steps import STEPS

# Inputs under this name count for the recipe, but the function finds them by itself.
INDIRECT = "indirect"


def _map_paths(function: Callable[[str], Any], files: Any) -> Any:
    if isinstance(files, str):
        return function(files)
    if isinstance(files, Mapping):  # as pairs, since the order matters
        return [(name, _map_paths(function, inner)) for name, inner in files.items()]
    return [_map_paths(function, inner) for inner in files]


def _paths(files: Any) -> Iterator[str]:
    if isinstance(files, str):
        yield files
    else:
        for inner in files.values() if isinstance(files, Mapping) else files:
            yield from _paths(inner)


@dataclass(frozen=True)
class Call:
    id: str
    function: str
    version: int | str
    disposable: bool
    adopts: str | None
    settings: dict[str, Any]
    input: dict[str, Any]
    output: dict[str, str]

    @classmethod
    def of(cls, rule: str, settings: dict[str, Any], files: dict[str, Any]) -> Self:
        step = STEPS[rule]
        version = __version__ if step.version is None else step.version
        return cls(rule, step.function, version, step.disposable, step.adopts, settings, **files)

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(_paths(self.input)))

    def recipe(self, record_of: Callable[[str], Record | None], digests: Digests) -> str:
        """Inputs count by their content, never by their path or date."""

        def digest(path: str) -> str | None:
            if (record := record_of(path)) and record.digest:
                return record.digest
            if os.path.isdir(path):
                files = [file for file in files_below(Path(path)) if not is_clutter(file.name)]
                return fingerprint([(str(f.relative_to(path)), digests(str(f))) for f in files])
            return digests(path) if os.path.exists(path) else None

        return fingerprint(self.id, self.version, self.settings, _map_paths(digest, self.input))


def call_with(function: str, values: Mapping[str, Any], **offered: Any) -> Any:
    """Converts the values to the annotated types. Of `offered` it gets those that it names."""
    called = pkgutil.resolve_name(f"typetoken.{function}")
    types = typing.get_type_hints(called, include_extras=True)
    values = {**values, **{name: value for name, value in offered.items() if name in types}}
    return called(
        **{name: TypeAdapter(types[name]).validate_python(v) for name, v in values.items()}
    )
