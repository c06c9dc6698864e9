"""Which static models the fast engine can train."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

# The libraries' options that it has, each with its own name for the setting.
FAST_OPTIONS = {
    "word2vec": {
        "alpha": "rate", "min_alpha": "last_rate", "sample": "threshold", "negative": "negatives",
        "ns_exponent": "exponent", "shrink_windows": "shrink",
    },
    "fasttext": {
        "lr": "rate", "minn": "shortest", "maxn": "longest", "neg": "negatives", "t": "threshold",
    },
}  # fmt: skip
_LIMITS = {"negatives": (1, 1000), "threshold": (0, 1), "shortest": (0, 1000), "longest": (0, 1000)}


def fast_engine_obstacle(algorithm: Any, architecture: Any, options: Mapping[str, Any]) -> str:
    """Why the fast engine cannot train such a model, with the remedy. Empty if it can."""
    if not (settings := FAST_OPTIONS.get(str(algorithm))):
        return f"{algorithm} has no fast engine. Remove 'engine'."
    if architecture == "cbow":
        return "the fast engine cannot train 'cbow'. Write 'engine: library'."
    for option, value in options.items():
        if option not in settings:
            return (
                f"the fast engine has no option '{option}', only {', '.join(settings)}. "
                "Remove it, or write 'engine: library'."
            )
        if limits := _LIMITS.get(settings[option]):
            least, most = limits
            with suppress(TypeError, ValueError, OverflowError):  # `checked_options` names these
                if not least <= float(value) <= most:
                    return (
                        f"with the fast engine, '{option}' must be from {least} to {most}, "
                        f"not {value}. Change it, or write 'engine: library'."
                    )
    return ""
