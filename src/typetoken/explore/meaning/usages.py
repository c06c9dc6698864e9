"""Change and senses of usages that come from outside a study."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Integral
from typing import Any, get_args

import numpy as np
import regex

from typetoken.config.base import Precision
from typetoken.config.encoders import SENSE_ENCODER
from typetoken.config.extras import REACH
from typetoken.config.text import Language, TextSettings
from typetoken.core.cells import state_names
from typetoken.core.errors import InputError, suggestion
from typetoken.core.progress import log
from typetoken.core.streams import permutations
from typetoken.corpus.normalise import Normaliser, as_printed
from typetoken.corpus.selections.fields import numbered
from typetoken.embeddings.encoders.align import Reading, within_reach
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.fetch import fetched_now
from typetoken.explore.contrast import Divisions
from typetoken.explore.meaning.change import Differences, Occurrences
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.teaching import taught

_WORD = regex.compile(r"\p{L}+(?:['-]\p{L}+)*")

LANGUAGE = "german"
SHUFFLES = 500


class UsageReader:
    def __init__(self, language: str, reach: int = REACH) -> None:
        self._reach = reach
        self._normalise = Normaliser(TextSettings.model_validate({"language": language}))
        self._modern = None
        if language == "german":
            from typetoken.corpus.terms.spelling import Moderniser  # its lexicon is slow to load
            from typetoken.corpus.terms.survey import Survey

            self._modern = cache(Moderniser(Survey([]), lowercase=False))

    def __call__(self, word: str, text: str, start: int, end: int) -> Reading:
        """The text round the target in modern spelling, with `word` in its place, and that span."""
        text, start, end = within_reach(text, start, end, self._reach)
        before, word, after = (
            self._plain(text[:start]),
            self._normalise(word),
            self._plain(text[end:]),
        )
        return before + word + after, len(before), len(before) + len(word)

    def _plain(self, text: str) -> str:
        text, modern = self._normalise.plain(as_printed(text)), self._modern
        return _WORD.sub(lambda match: modern(match[0]), text) if modern else text


@dataclass(frozen=True)
class Usage:
    """One occurrence of the lemma `word`, at `text[start:end]`."""

    word: str
    group: Hashable
    text: str
    start: int
    end: int

    def __post_init__(self) -> None:
        if not (isinstance(self.word, str) and self.word.strip() and isinstance(self.text, str)):
            raise InputError(
                f"A usage needs a word and a text, not {self.word!r} and {self.text!r}."
            )
        whole = all(isinstance(offset, Integral) for offset in (self.start, self.end))
        if not whole or not 0 <= self.start < self.end <= len(self.text):
            raise InputError(
                f"A usage of '{self.word}' lies at {self.start!r}:{self.end!r}, but its text has "
                f"{len(self.text):,} characters. Give the target's offsets in characters."
            )


@dataclass(frozen=True)
class EncodedUsages:
    """Encodes them once, when change or senses are first asked for."""

    usages: Sequence[Usage]
    encoder: str | os.PathLike[str] = SENSE_ENCODER
    language: str = LANGUAGE
    precision: str = "auto"
    device: str = "auto"
    allow_pickle: bool = False
    reach: int = REACH

    def __post_init__(self) -> None:
        for kind, known in (("language", get_args(Language)), ("precision", get_args(Precision))):
            if (given := getattr(self, kind)) not in known:
                raise InputError(f"There is no {kind} '{given}'. {suggestion(given, known)}")
        if not isinstance(self.reach, Integral) or self.reach < 1:
            raise InputError(f"'reach' must be a number of words from 1 on, not {self.reach!r}.")

    @cached_property
    def card(self) -> Card:
        return fetched_now(os.fspath(self.encoder), None, self.allow_pickle)

    @cached_property
    def states(self) -> np.ndarray:
        """Each usage's last layer and sum of layers, or zeros."""
        # torch is slow to import
        from typetoken.embeddings.encoders.encode import OccurrenceEncoder

        card = self.card
        planes, read = [state_names(card.depth)[-1], "sum"], UsageReader(self.language, self.reach)
        encode = OccurrenceEncoder(card, planes, self.precision, self.device)
        spans = [read(usage.word, usage.text, usage.start, usage.end) for usage in self.usages]
        return encode(spans)

    def _by_word(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each word with the indices of those of its usages that the encoder can read."""
        by_word: dict[str, list[int]] = {}
        for index, usage in enumerate(self.usages):
            by_word.setdefault(usage.word, []).append(index)
        for word, indices in by_word.items():
            if known := [index for index in indices if self.states[index].any()]:
                yield word, np.array(known)
            else:
                log.warning(f"warning: '{word}' has signs that {self.encoder} does not know.")

    def change(self) -> dict[str, float]:
        if not self.usages:
            return {}
        groups = numbered(usage.group for usage in self.usages)
        if not groups.any():
            raise InputError(
                f"All usages are in the group {self.usages[0].group!r}. Give two or more."
            )
        words = numbered(usage.word for usage in self.usages)
        occurrences = Occurrences(self.states[:, 1], words, groups, groups.max() + 1)
        scores, units = {}, np.zeros(len(words), int)
        for word, indices in self._by_word():
            indices = indices[np.argsort(groups[indices], kind="stable")]
            if not (labels := numbered(groups[indices])).any():
                log.warning(f"warning: '{word}' is left out, since only one group has it.")
                continue
            units[indices] = range(len(indices))  # no document is known, so usages are shuffled
            shuffles = Divisions.plain(permutations(labels, SHUFFLES, seed=1))
            scores[word] = Differences.of(
                [occurrences.pooled(words[indices[0]], units)], shuffles
            ).scores.item()
        return scores

    def senses(self) -> list[int]:
        labels = np.zeros(len(self.usages), np.int64)
        for _, indices in self._by_word():
            senses, _ = clusters(self.states[indices, 0], self.card.is_tuned)
            for label, members in enumerate(senses):
                labels[indices[members]] = label
        return labels.tolist()

    def taught(self, examples: Mapping[int, Hashable]) -> list[Any]:
        if strays := [key for key in examples if key not in range(len(self.usages))]:
            raise InputError(
                f"The example {strays[0]!r} is no place among {len(self.usages):,} usages."
            )
        if untaught := {u.word for u in self.usages} - {self.usages[n].word for n in examples}:
            raise InputError(f"No example is a usage of '{min(untaught)}'. Give it some too.")
        first = {self.usages[n].word: label for n, label in reversed(list(examples.items()))}
        labels = [examples.get(n, first[usage.word]) for n, usage in enumerate(self.usages)]
        for _, indices in self._by_word():
            own = {at: examples[n] for at, n in enumerate(indices.tolist()) if n in examples}
            if len(names := list(dict.fromkeys(own.values()))) > 1:
                numbers = {at: names.index(label) for at, label in own.items()}
                for n, sense in zip(
                    indices, taught(self.states[indices, 0], numbers).sense, strict=True
                ):
                    labels[n] = names[sense]
        return labels


def measure_change(
    usages: Iterable[Usage],
    encoder: str | os.PathLike[str] = SENSE_ENCODER,
    language: str = LANGUAGE,
    *,
    precision: str = "auto",
    device: str = "auto",
    allow_pickle: bool = False,
    reach: int = REACH,
) -> dict[str, float]:
    """How unlike each word's usages in the groups are. It also rises with a word's senses.

    Give all words in one call: from ten on, what they share in a group does not count as change.
    A word that only one group has, or that the encoder cannot read, is left out with a warning.
    """
    settings = language, precision, device, allow_pickle, reach
    return EncodedUsages(list(usages), encoder, *settings).change()


def find_senses(
    usages: Iterable[Usage],
    encoder: str | os.PathLike[str] = SENSE_ENCODER,
    language: str = LANGUAGE,
    *,
    precision: str = "auto",
    device: str = "auto",
    allow_pickle: bool = False,
    reach: int = REACH,
    examples: Mapping[int, Hashable] | None = None,
) -> list[Any]:
    """A label for each usage. Each word is divided on its own, and its commonest sense is 0.

    With `examples`, which label some places in `usages`, each usage gets one of its word's.
    """
    encoded = EncodedUsages(list(usages), encoder, language, precision, device, allow_pickle, reach)
    return encoded.taught(examples) if examples else encoded.senses()
