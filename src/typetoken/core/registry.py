"""A table of the variants of one thing, each imported only when it is asked for."""

import pkgutil
from collections.abc import Iterator, Mapping
from typing import TypeVar

from typetoken.core.errors import InputError, suggestion

T = TypeVar("T")


class LazyRegistry(Mapping[str, T]):
    def __init__(self, kind: str, targets: Mapping[str, str]) -> None:
        """`targets` has each variant's import path, as "package.module:name"."""
        self._kind, self._targets = kind, targets

    def __getitem__(self, name: str) -> T:
        if name not in self._targets:
            raise InputError(f"there is no {self._kind} '{name}'. {suggestion(name, self)}")
        return pkgutil.resolve_name(self._targets[name])

    def __contains__(self, name: object) -> bool:
        return name in self._targets

    def __iter__(self) -> Iterator[str]:
        return iter(self._targets)

    def __len__(self) -> int:
        return len(self._targets)
