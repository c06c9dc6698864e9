"""The names of the grid: vectorizations, poolings, aggregations and the cells they form."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from typetoken.core.errors import InputError, suggestion

CENTROIDS = ("mean", "median", "meannorm")
MEDOIDS = ("l0.5medoid", "l1medoid", "l2medoid")
AGGREGATIONS = (*CENTROIDS, *MEDOIDS)
CENTROID_POOLINGS = ("nopooling", *CENTROIDS)
POOLINGS = (*CENTROID_POOLINGS, *MEDOIDS, "first", "last")

LAST_LAYER = "lastlayer"  # for an extra to keep, whatever the encoder's depth

_VECTORIZATION = re.compile(r"inputemb|sum|alllayers|layer([1-9]\d*)(?:to([1-9]\d*))?")


def state_names(depth: int) -> list[str]:
    return ["inputemb", *(f"layer{layer}" for layer in range(1, depth + 1))]


def vectorizations(depth: int) -> list[str]:
    """The vectorizations of an encoder with `depth` layers: 17 for 12 layers."""
    ends = ["layer1to4", f"layer{depth - 3}to{depth}"] if depth >= 4 else []
    return [*state_names(depth), *dict.fromkeys(ends), "sum", "alllayers"]


def check_vectorization(name: str) -> str:
    if not _VECTORIZATION.fullmatch(name):
        raise InputError(f"no vectorization '{name}'. {suggestion(name, vectorizations(12))}")
    return name


def planes_of(vectorization: str, depth: int) -> list[str]:
    """The planes that a vectorization concatenates. A plane is one state, or their sum."""
    if vectorization not in vectorizations(depth):
        raise InputError(
            f"an encoder of {depth} layers has no vectorization '{vectorization}'. "
            + suggestion(vectorization, vectorizations(depth))
        )
    if vectorization == "alllayers":
        return state_names(depth)
    if "to" in vectorization:
        first, last = map(int, vectorization.removeprefix("layer").split("to"))
        return state_names(depth)[first : last + 1]
    return [vectorization]


def kept_planes(keep: Iterable[str], depth: int) -> list[str]:
    """The planes to store for the given vectorizations; all states if none is given."""
    states = state_names(depth)
    names = (states[-1] if name == LAST_LAYER else name for name in keep)
    needed = {plane for name in names for plane in planes_of(name, depth)}
    if not needed or needed.issuperset(states):
        return states
    return [plane for plane in (*states, "sum") if plane in needed]


def available(planes: Sequence[str], depth: int) -> list[str]:
    """The vectorizations that stored planes allow."""
    if set(planes).issuperset(state_names(depth)):
        return vectorizations(depth)
    return [name for name in vectorizations(depth) if set(planes_of(name, depth)) <= set(planes)]


class Cell(NamedTuple):
    vectorization: str
    pooling: str
    aggregation: str

    def __str__(self) -> str:
        return "-".join(self)

    @classmethod
    def parse(cls, name: str) -> Self:
        parts = name.split("-")
        if len(parts) != 3:
            raise InputError(
                f"'{name}' is no cell. Write vectorization-pooling-aggregation, "
                "such as sum-median-median."
            )
        cell = cls(*parts)
        check_vectorization(cell.vectorization)
        if cell.pooling not in POOLINGS:
            raise InputError(f"no pooling '{cell.pooling}'. {suggestion(cell.pooling, POOLINGS)}")
        if cell.aggregation not in AGGREGATIONS:
            hint = suggestion(cell.aggregation, AGGREGATIONS)
            raise InputError(f"no aggregation '{cell.aggregation}'. {hint}")
        return cell


@dataclass(frozen=True)
class Grid:
    """Every combination of some poolings, aggregations and vectorizations."""

    poolings: Sequence[str]
    aggregations: Sequence[str]
    vectorizations: Sequence[str]

    @classmethod
    def named(cls, extent: str, vectorizations: Sequence[str]) -> Self:
        if extent == "centroids":
            return cls(CENTROID_POOLINGS, CENTROIDS, vectorizations)
        return cls(POOLINGS, AGGREGATIONS, vectorizations)

    @classmethod
    def covering(cls, cells: Sequence[Cell]) -> Self:
        """The smallest grid that has these cells."""
        return cls(
            [name for name in POOLINGS if any(cell.pooling == name for cell in cells)],
            [name for name in AGGREGATIONS if any(cell.aggregation == name for cell in cells)],
            list(dict.fromkeys(cell.vectorization for cell in cells)),
        )

    @property
    def cells(self) -> list[Cell]:
        axes = itertools.product(self.poolings, self.aggregations, self.vectorizations)
        return [Cell(vectorization, pooling, agg) for pooling, agg, vectorization in axes]
