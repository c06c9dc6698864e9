"""Static embeddings or type vectors distilled from BERT: which serve a corpus better?"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typetoken.core.errors import InputError
    from typetoken.embeddings.distil.distiller import distill
    from typetoken.explore.meaning.usages import Usage, find_senses, measure_change
    from typetoken.explore.results import Results

__all__ = ["InputError", "Results", "Usage", "distill", "find_senses", "measure_change"]
__version__ = "0.4.0"

_HOMES = {
    "InputError": "core.errors",
    "Results": "explore.results",
    "distill": "embeddings.distil.distiller",
    "Usage": "explore.meaning.usages",
    "measure_change": "explore.meaning.usages",
    "find_senses": "explore.meaning.usages",
}


def __getattr__(name: str) -> Any:
    # Imported on demand, since most jobs run in environments without Numba.
    if name in _HOMES:
        return getattr(importlib.import_module(f"typetoken.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
