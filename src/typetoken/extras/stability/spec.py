"""Every model again, with other seeds and on resampled text."""

from typetoken.config.encoders import Encoder
from typetoken.corpus.selections.variants import Variant
from typetoken.extras.base import Sampling, Spec


class StabilitySpec(Spec):
    has_pass = remakes_models = shows_words = True

    def prepare(self) -> None:
        if self.on and not self.config.has_words:
            self.refuse("it follows the test words and yours. Add a test set or 'words'.")
        if self.on and not self.models:
            self.refuse("it needs a model that is not imported, to make it again. Add one.")
        numbers, unit = range(1, self.config.stability.runs + 1), self.config.stability.unit
        self.runs = [Variant(kind="seed", number=number) for number in numbers]
        self.runs += [Variant(kind="resample", number=number, unit=unit) for number in numbers]
        self.variants = dict.fromkeys(self.trained, self.runs)

    def sampling(self, encoder: Encoder) -> Sampling:
        return Sampling(self.runs, encoder.contexts)

    def occurrences(self, listed: int, further: int) -> int:
        return round(0.7 * len(self.runs) * (listed + further))  # resamples share some
