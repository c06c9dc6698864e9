"""How loops are compiled with Numba, and cached so that many nodes can share the cache."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from typetoken.core.hashing import fingerprint

# Sums may be reordered, which vector instructions need. Nothing is approximated.
_OPTIONS = {
    "fastmath": {"reassoc", "nsz", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
# For one that only kernels call: a way in from Python would take as long to compile as its body.
inner_kernel = numba.njit(no_cpython_wrapper=True, **_OPTIONS)


@cache
def _source_hash(module: str) -> str:
    """Hashes a module's text and, if it has kernels, the modules of its package that it imports.

    Numba watches only a kernel's own file, but compiles imported kernels and constants into it.
    """
    source = Path(str(sys.modules[module].__file__)).read_text("utf-8")
    if f"from {__name__} import" not in source:
        return fingerprint(source)
    package = module.partition(".")[0]
    imported = re.findall(rf"^from ({package}\.\S+) import", source, re.MULTILINE)
    return fingerprint(source, *map(_source_hash, imported))


class _SharedCache(FunctionCache):  # type: ignore[misc]
    """Gives each processor, signature and version of the source files of its own.

    Numba numbers them in one index without a lock, so two jobs can take the same number.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = _source_hash(function.__module__)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        key = super()._index_key(signature, codegen)
        variant = fingerprint(repr(key), self._sources, numba.__version__)
        name = f"{self._impl.filename_base}.{variant}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, self._sources)
        return key


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function at its first call. It runs without the GIL."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable, so each job compiles for itself
        compiled._cache = _SharedCache(function)
    return compiled
