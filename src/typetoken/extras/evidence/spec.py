"""What stands behind the vectors: neighbours, sentences, senses, axes and associations."""

from typetoken.config.encoders import Encoder
from typetoken.corpus.selections.variants import Variant, halves, true_and_shuffled, true_groups
from typetoken.explore.associations import nouns_for
from typetoken.extras.base import Sampling, Spec

DISTILLED_SHUFFLES = 30  # they need no training, so there can be more than a static model has


class EvidenceSpec(Spec):
    has_pass = shows_words = quotes = True

    def prepare(self) -> None:
        options = self.config.evidence.with_words(self.words)
        if self.on and options.senses and not self.config.all_encoders:
            self.refuse("'senses' needs an encoder. List one.")
        lists = [side for axis in options.axes for side in (*axis.poles, axis.words)]
        for test in options.associations:
            lists += [*test.targets, *test.attributes]
        others = [options.senses, *(field.words for field in options.fields)]
        self.listed = sorted({word for words in (*lists, *others) for word in words})
        nouns = [self.words(side, "nouns") for side in nouns_for(options, self.config.language)]
        self.options = options.model_copy(update={"gendered_nouns": nouns or None})
        self.measured = sorted({w for words in (*lists, *nouns) for w in words}) if lists else []
        self.named_words = sorted({*self.listed, *self.measured})
        self.comparisons = self.config.change.each if self.config.change.run else {}
        distilled = [model for encoder in self.config.encoders for model in encoder.models]
        remade = [*self.trained, *distilled] if self.measured else self.trained
        self.variants = {model: drawn for model in remade if (drawn := self._variants_of(model))}
        by_group = {m for m, drawn in self.variants.items() if any(v.comparison for v in drawn)}
        self.encoders_with_pass = [e.name for e in self.config.encoders if by_group & set(e.models)]
        if self.on and (further := len(set(self.measured) - set(self.listed))):
            for encoder in self.config.encoders:
                in_groups = self._in_groups if encoder.name in self.encoders_with_pass else 0
                self.notes.append(
                    f"to control for grammatical gender, {encoder.name} reads {further:,} further "
                    f"nouns, in some {further * (encoder.contexts + in_groups):,} sentences. "
                    "'control_gender: false' saves that."
                )

    def _variants_of(self, model: str) -> list[Variant]:
        """A static model's true and shuffled groups are those that `change` trains."""
        variants = halves(None, self.options.halves)
        for name, comparison in self.comparisons.items():
            if not comparison.models or model in comparison.models:
                variants += halves(name, self.options.halves)
                if model not in self.trained:
                    variants += true_and_shuffled(name, DISTILLED_SHUFFLES)
        return variants

    @property
    def _contexts(self) -> int:
        return max(comparison.usual_contexts for comparison in self.comparisons.values())

    def sampling(self, encoder: Encoder) -> Sampling:
        return Sampling(list(map(true_groups, self.comparisons)), self._contexts, self.measured)

    @property
    def _in_groups(self) -> int:
        """A word's contexts, as if each comparison had two groups."""
        return self._contexts * 2 * len(self.comparisons)

    def occurrences(self, listed: int, further: int) -> int:
        return len(self.measured) * self._in_groups
