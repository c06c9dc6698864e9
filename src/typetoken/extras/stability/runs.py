"""Which text and seed each of the repeated runs has."""

from typetoken.config.extra import Unit
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Selection, each_group
from typetoken.corpus.selections.stretches import Stretches


def selection_of(run: str, stretches: Stretches, unit: Unit, seed: int) -> Selection:
    """`seed-3` has the third new seed; `resample-3` also draws units with replacement."""
    kind, _, number = run.partition("-")
    seed += int(number)
    if kind == "seed":
        return Selection(seed)
    whole = Groups.whole(stretches, unit)
    return each_group(whole, seed, times=whole.resample(seed))[0]
