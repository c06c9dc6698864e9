"""The stored result of scoring all models on one test set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.files.versioned_json import Stored

# Frequency bands, each with its least count.
BANDS = {"0–9": 0, "10–99": 10, "100–999": 100, "1000+": 1000}


def band_of(counts: ArrayLike) -> np.ndarray:
    return np.searchsorted(list(BANDS.values()), np.asarray(counts), side="right") - 1


class Score(BaseModel):
    metric: str
    value: float
    items: int
    least: int  # that the metric allows
    low: float = np.nan  # with `high`, its 95 % interval
    high: float = np.nan
    # What it takes to set it against another score on the same items; see `SharedWords`.
    groups: float = np.nan
    influence: list[float] = []
    shared_influence: list[float] = []
    bands: dict[str, "Score"] = {}  # by the frequency of an item's rarest word

    def brief(self) -> "Score":
        """To be stored where it is compared with no other."""
        return self.model_copy(update={"influence": [], "shared_influence": []})


class Gap(NamedTuple):
    """A difference of two scores with its 95 % interval."""

    difference: float
    low: float
    high: float


class ModelResult(BaseModel):
    known: int  # the items that this model alone would cover
    scores: list[Score] = []  # on the shared items; the first is the paper's
    own_scores: list[Score] = []  # on all that it knows, if the config asks for that
    unseen: dict[str, Score] = {}  # with fastText's vectors for words that it never saw
    outcomes: list[float] = []
    cross_validated: list[list[float]] = []  # each run's outcomes, where the first are in-sample
    noise: float | None = None  # the in-sample score of random vectors of the model's size
    folds: list[float] = []
    words: int = 0  # that have a vector

    @property
    def fair_outcomes(self) -> np.ndarray:
        return np.array(self.cross_validated or self.outcomes)


class Stack(BaseModel):
    distilled: str
    static: str
    scaling: str
    score: Score
    parts: list[Score]  # of the two models, treated as in the stack
    gain: Gap  # over the better of them
    share: float  # of the distilled model in the stack's squared lengths


class Evaluation(Stored):
    VERSION = 2

    task: str
    items: list[Item]
    total: int
    phrases: int
    models: dict[str, ModelResult]
    stacks: list[Stack] = []
    candidates: int | None = None  # of an analogy

    @property
    def shared(self) -> Items:
        return Items(self.task, self.items, self.total, self.phrases)
