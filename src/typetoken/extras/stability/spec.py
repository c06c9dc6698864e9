"""Every model again, with other seeds and on resampled text."""

from pathlib import Path

from typetoken.extras.base import Spec


class StabilitySpec(Spec):
    has_pass = remakes_models = shows_words = True

    def prepare(self) -> None:
        if self.on and not self.models:
            self.refuse("imported vectors cannot be made again. Add a model.")
        numbers = range(1, self.config.stability.runs + 1)
        self.runs = [f"{kind}-{number}" for kind in ("seed", "resample") for number in numbers]

    def trainings(self, counts: Path) -> list[float]:
        return [1] * len(self.runs)

    def occurrences(self, listed: int, further: int) -> int:
        return round(0.7 * len(self.runs) * (listed + further))  # resamples share some
