"""What stands behind the vectors: neighbours, sentences, senses, axes and associations."""

from pathlib import Path

from typetoken.explore.gendered_nouns import nouns_for
from typetoken.extras.base import Spec
from typetoken.extras.evidence.word_lists import with_words
from typetoken.files.workspace import Workspace

CORPUS = Workspace.WHOLE_CORPUS


class EvidenceSpec(Spec):
    has_pass = shows_words = quotes = True

    def prepare(self) -> None:
        own = with_words(self.config.evidence, self.words)
        if self.on and own.senses and not self.encoders:
            self.refuse("'senses' needs an encoder. List one.")
        lists = [side for axis in own.axes for side in (*axis.poles, axis.words)]
        lists += [side for test in own.associations for side in (*test.targets, *test.attributes)]
        others = [own.senses, *(field.words for field in own.fields)]
        self.listed = sorted({word for words in (*lists, *others) for word in words})
        nouns = [self.words(side, "nouns") for side in nouns_for(own, self.config.language)]
        self.options = own.model_copy(update={"gendered_nouns": nouns or None})
        self.measured = sorted({w for words in (*lists, *nouns) for w in words}) if lists else []
        self.named_words = sorted({*self.listed, *self.measured})
        self._choose_draws()

    def _choose_draws(self) -> None:
        """By scope: the models that compare its groups, and those with a folder of draws."""
        remade = [*self.trained, *(m for own in self.config.encoders for m in own.models)]
        each = self.config.change.each if self.config.change.run else {}
        self.compared = {
            Workspace.scope_of(name): [model for model in remade if model in (own.models or remade)]
            for name, own in each.items()
        }
        self.contexts = max((own.usual_contexts for own in each.values()), default=0)
        self.resampled = {
            scope: [
                model
                for model in models
                if (self.options.halves if model in self.trained else self.measured)
                and (self.options.halves or scope != CORPUS)
            ]
            for scope, models in ({CORPUS: remade} | self.compared).items()
        }
        by_group = {model for scope in self.compared for model in self.resampled[scope]}
        self.encoders_with_pass = [e.name for e in self.config.encoders if by_group & set(e.models)]

    def trainings(self, counts: Path) -> list[float]:
        return [0.5] * self.options.halves * len(self.resampled)

    def occurrences(self, listed: int, further: int) -> int:
        """As if each comparison had two groups."""
        return len(self.measured) * self.contexts * 2 * len(self.compared)
