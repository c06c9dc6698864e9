"""Every axis and association by every model, as tables."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.explore.draws import Draws
from typetoken.explore.measures import Measured
from typetoken.report.section import Section


@contextmanager
def if_possible(out: Section, name: str, model: str) -> Iterator[None]:
    """One model's lack of words must not cost the others' results."""
    try:
        yield
    except InputError as error:
        out.say(message := f"{name} is left out for {model}: {error}")
        log.warning(f"warning: {message}")


@dataclass(frozen=True)
class MeasuredByModel:
    """One axis or association, in the whole corpus or in a comparison's groups."""

    by_model: dict[str, Measured]

    @classmethod
    def of(
        cls,
        out: Section,
        name: str,
        draws: Mapping[str, Draws],
        measure: Callable[[Draws], Measured],
    ) -> "MeasuredByModel":
        by_model = {}
        for model, model_draws in draws.items():
            with if_possible(out, name, model):
                by_model[model] = measure(model_draws)
        return cls(by_model)

    @property
    def values(self) -> pd.DataFrame:
        return stacked({model: measured.values for model, measured in self.by_model.items()})

    @property
    def differences(self) -> pd.DataFrame:
        return stacked({model: measured.differences for model, measured in self.by_model.items()})


def stacked(tables: Mapping[str, pd.DataFrame], key: str = "model") -> pd.DataFrame:
    """Concatenates the tables, with their names in a first column."""
    return pd.concat(tables, names=[key]).reset_index(key).reset_index(drop=True)
