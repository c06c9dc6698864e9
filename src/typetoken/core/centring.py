"""Several groups' vectors without what all of a group's words have in common."""

from collections.abc import Sequence

import numpy as np

from typetoken.core.vectors import Vectors, unit

ANCHORS = 5000  # the commonest shared words; rarer ones would add their noise


def anchors_of(groups: Sequence[Vectors]) -> list[str]:
    return [word for word in groups[0].words if all(word in g.row for g in groups)][:ANCHORS]


def centred(groups: Sequence[Vectors]) -> list[Vectors]:
    """Unit vectors after subtracting each group's mean. Empty if the groups share no word."""
    if not (anchors := anchors_of(groups)):
        return [Vectors([], np.empty((0, 0), np.float32)) for _ in groups]
    return [
        Vectors(g.words, unit(unit(g.matrix) - unit(g.of(anchors)).mean(axis=0))) for g in groups
    ]
