"""A model's options in the fast engine's own terms."""

from dataclasses import dataclass
from typing import Self

from typetoken.config.engines import FAST_OPTIONS
from typetoken.config.schema import StaticModel
from typetoken.embeddings.static.algorithms import algorithm_of


@dataclass(frozen=True)
class FastSettings:
    """The hyperparameters. Defaults apply where a library has no option for one."""

    rate: float
    negatives: int
    threshold: float  # words with a larger share of the text are thinned out
    last_rate: float = 0
    exponent: float = 0.5  # of the counts by which negatives are drawn
    shrink: bool = True  # each window gets a random width
    shortest: int = 0  # of the n-grams
    longest: int = 0

    @classmethod
    def of(cls, model: StaticModel) -> Self:
        options = {**algorithm_of(model.algorithm).options, **model.options}
        settings = FAST_OPTIONS[str(model.algorithm)]
        return cls(**{setting: options[option] for option, setting in settings.items()})
