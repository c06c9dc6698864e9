"""A search's winner as entries to paste into a config."""

import json
from collections.abc import Mapping, Sequence

from typetoken.config.derived import Derived
from typetoken.config.schema import StaticModel

# A count model that joins the search, as does one model `through` each encoder.
WIDE_COUNTS = StaticModel(name="wide-counts", algorithm="ppmi", window=15)
Entry = StaticModel | Derived
_IMPLIED = {"engine", "epochs"}  # the count model has no use for them


def recipe_text(winner: str, steps: Sequence[Derived], added: Mapping[str, Entry]) -> str:
    """`added` are the candidates that the config lacks. A model of the config needs no recipe."""
    used = {winner, *(name for step in steps for name in step.of)}
    entries = [*(entry for name, entry in added.items() if name in used), *steps]
    text = ""
    for heading, kind in (("static: # beside your own", StaticModel), ("derived:", Derived)):
        if of_kind := [
            e.model_dump(exclude_defaults=True, exclude=_IMPLIED)
            for e in entries
            if isinstance(e, kind)
        ]:
            text += (
                heading
                + "".join(f"\n  - {json.dumps(e, ensure_ascii=False)}" for e in of_kind)
                + "\n"
            )
    return text
