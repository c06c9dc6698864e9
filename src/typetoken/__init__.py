"""Static embeddings or type vectors distilled from BERT: which serve a corpus better?"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typetoken.errors import InputError
    from typetoken.evidence.results import Results
    from typetoken.grid.distiller import distill

__all__ = ["InputError", "Results", "distill"]
__version__ = "0.2.0"

_HOMES = {"InputError": "errors", "Results": "evidence.results", "distill": "grid.distiller"}


def __getattr__(name: str) -> Any:
    # Imported on demand, since most jobs run in environments without Numba.
    if name in _HOMES:
        return getattr(importlib.import_module(f"typetoken.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
