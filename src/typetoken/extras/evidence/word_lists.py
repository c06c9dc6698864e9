"""The lists of words in the settings of the evidence."""

from collections.abc import Callable
from typing import Any

from typetoken.config.extras import Evidence


def with_words(options: Evidence, changed: Callable[[Any, str], list[str]]) -> Evidence:
    """With each list replaced by `changed(list, the name of its entry)`."""

    def pairs(entry: Any, *keys: str) -> dict[str, Any]:
        return {key: [changed(side, entry.name) for side in getattr(entry, key)] for key in keys}

    axes = [
        axis.model_copy(update=pairs(axis, "poles") | {"words": changed(axis.words, axis.name)})
        for axis in options.axes
    ]
    tests = [t.model_copy(update=pairs(t, "targets", "attributes")) for t in options.associations]
    fields = [f.model_copy(update={"words": changed(f.words, f.name)}) for f in options.fields]
    nouns = [changed(side, "gendered_nouns") for side in options.gendered_nouns or ()] or None
    return options.model_copy(
        update={"senses": changed(options.senses, "senses"), "axes": axes, "associations": tests}
        | {"fields": fields, "gendered_nouns": nouns}
    )
