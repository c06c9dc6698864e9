"""How a compared word differs between the groups: its neighbours."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from typetoken.core.neighbours import NEIGHBOURS, nearest
from typetoken.core.vectors import Vectors, unit

WIDER = 3 * NEIGHBOURS  # one that only slips a few places is not lost
SHARED = "(both)"
ON_MAP = 4  # of each kind


class Neighbourhoods:
    def __init__(
        self, vectors: Sequence[Vectors], words: Sequence[str], among: Sequence[str]
    ) -> None:
        """All groups must have the words `among`, or one would lose a neighbour that it lacks."""
        self._vectors = vectors
        self._near = []
        for space in vectors:
            near = nearest(space, words, among, WIDER)
            self._near.append({word: [other.word for other in near[word]] for word in near})

    def __call__(self, word: str, group: int) -> dict[str, list[str]]:
        """The word's neighbours in that group, and those gained, lost or kept since the first."""
        first, here = self._near[0].get(word, []), self._near[group].get(word, [])
        before, now = (first[:NEIGHBOURS], here[:NEIGHBOURS]) if group else ([], [])
        either = dict.fromkeys(now + before)
        return {
            "neighbours": here[:NEIGHBOURS],
            "gained": [other for other in now if other not in first],
            "lost": [other for other in before if other not in here],
            "kept": [other for other in either if other in first and other in here],
        }

    def points(self, word: str, names: Sequence[str]) -> pd.DataFrame:
        """The cosines with the word in the first group (x) and in the last (y)."""
        first, last, by_kind = self._vectors[0], self._vectors[-1], self(word, len(names) - 1)
        points = [
            (name, word, space.of([word])[0])
            for name, space in zip(names, self._vectors, strict=True)
            if word in space.row
        ]
        for name, kind, spaces in (
            (names[0], "lost", [first]),
            (SHARED, "kept", [first, last]),
            (names[-1], "gained", [last]),
        ):
            for other in by_kind[kind][:ON_MAP]:
                summed = np.sum([space.of([other])[0] for space in spaces], axis=0)
                points.append((name, other, unit(summed)))
        groups, labels, rows = zip(*points, strict=True)
        x, y = (np.array(rows) @ space.of([word])[0] for space in (first, last))
        return pd.DataFrame({"word": word, "group": groups, "label": labels, "x": x, "y": y})
