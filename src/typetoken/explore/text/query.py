"""What a query asks for: words, phrases and patterns."""

import re
from collections.abc import Iterable
from functools import cached_property, reduce
from itertools import chain, islice, product

import numpy as np
import pyarrow.compute as pc

from typetoken.core.errors import InputError
from typetoken.corpus.index.lexicon import SPELT, Lexicon
from typetoken.corpus.terms.forms import stem_of
from typetoken.corpus.terms.table import Terms

_SPECIAL = re.compile(r"[*?|]")
# But not that in 4,5 or in Lehrer:innen.
_PUNCTUATION = re.compile(r"(?!:[iI]n(?:nen|\b))(?:(?<!\d)[,;:!]|[,;:!](?!\d))")
_AS_LIKE = str.maketrans({"*": "%", "?": "_", "%": r"\%", "_": r"\_", "\\": r"\\"})

VALUES_NAMED = 8


def is_one_term(text: str, terms: Terms) -> bool:
    """Whether it is a plain word or a listed phrase, and so no pattern or other phrase."""
    if _SPECIAL.search(text) or _PUNCTUATION.search(text):
        return False
    if terms(text) in terms.facts["phrases"].values():
        return True
    return len(text.split()) < 2 and len(terms.words_in(text)) < 2


def _phrases_in(text: str) -> list[list[str]]:
    """Each as its slots. A bar parts words within one slot, and with spaces round it, phrases.

    It parts phrases too where the slot would have a word twice, as in 'die Ehre|Ehre'.
    """
    phrases = []
    for part in _PUNCTUATION.sub(" ", text).split(" | "):
        slots = re.sub(r" ?\| ?", "|", part).split()
        choices = (slot.casefold().split("|") for slot in slots)
        is_twice = any(len(set(words)) < len(words) for words in choices)
        phrases += [phrase.split() for phrase in part.split("|")] if is_twice else [slots]
    return list(filter(None, phrases))


class Query:
    """One word stands for its term. In a phrase and with a wildcard, case is ignored."""

    def __init__(self, text: str, terms: Lexicon, as_written: bool = False) -> None:
        self.text, self.lexicon, self._as_written = " ".join(text.split()), terms, as_written
        if not any(sign.isalnum() for sign in text) or not self.text.isprintable():
            raise InputError(
                f"'{text}' is no word. Search for a word, a phrase, or one like Frei*."
            )
        self.spans_punctuation = bool(_PUNCTUATION.search(text))
        self.listed_phrases: list[int] = []  # the numbers of those that count as its term
        self.term = ""  # the one that it stands for, if any
        if is_one_term(self.text, terms) and not as_written:
            self.runs, self.term = [[self.text]], terms(self.text)
            listed = enumerate(terms.facts["phrases"].values())
            self.listed_phrases = [number for number, term in listed if term == self.term]
        else:
            self.runs = []
            for slots in _phrases_in(self.text):
                divided = [word for slot in slots for word in self._words(slot)]
                self.runs += [slots] if divided in (slots, []) else [slots, divided]

    @property
    def name(self) -> str:
        """Its term, or else its text. Labels and tables know it by this."""
        return self.term or self.text

    @property
    def heading(self) -> str:
        """Its text, and how a bar inside a phrase was read."""
        phrases = _phrases_in(self.text)
        if "|" not in self.text or all(len(slots) == 1 for slots in phrases):
            return self.text
        choices = (product(*(slot.split("|") for slot in slots)) for slots in phrases)
        each = [" ".join(words) for words in islice(chain(*choices), VALUES_NAMED + 1)]
        return (
            f"{self.text} ({' or '.join(each[:VALUES_NAMED])}{' …' if each[VALUES_NAMED:] else ''})"
        )

    def _words(self, slot: str) -> list[str]:
        return [slot] if _SPECIAL.search(slot) else self.lexicon.words_in(slot)

    @cached_property
    def masks(self) -> list[list[np.ndarray]]:
        """For each run of words and each slot in it, the lexicon's rows that may stand there."""

        def fitting(slot: str, alone: bool) -> np.ndarray:
            return self._mask(self._meeting(word, alone) for word in slot.split("|") if word)

        return [[fitting(slot, len(run) == 1) for slot in run] for run in self.runs]

    @cached_property
    def alike(self) -> np.ndarray:
        """The rows among which `FormCounts` finds those that look like forms of its term."""
        if not self.term:
            return self._mask([])
        begun = self.lexicon.rows_like("form", stem_of(self.term), as_start=True)
        return self._mask([begun, *self._forms_of(self.term.lower())])

    def _mask(self, rows: Iterable[np.ndarray]) -> np.ndarray:
        mask = np.zeros(len(self.lexicon.rows), bool)
        for some in rows:
            mask[some] = True
        return mask

    def _forms_of(self, *terms: str) -> list[np.ndarray]:
        return [self.lexicon.rows_like("form", form) for form in self.lexicon.forms_of(terms)]

    def _meeting(self, word: str, alone: bool) -> np.ndarray:
        lexicon, written = self.lexicon, self.lexicon.normalise(word)
        if _SPECIAL.search(word):
            columns = (lexicon.rows[name] for name in SPELT[: 1 if self._as_written else None])
            each = (
                pc.match_like(c, written.translate(_AS_LIKE), ignore_case=True) for c in columns
            )
            return np.flatnonzero(reduce(pc.or_, each))
        if self._as_written:
            return (lexicon.rows_with if alone else lexicon.rows_like)("form", written)
        if alone:
            return lexicon.rows_with("term", lexicon(word))
        keys = [lexicon(form).lower() for form in (written, written.lower())]
        # A capital may come from the sentence, and then the form counts as its small twin does.
        return np.concatenate(
            [*(lexicon.rows_like("term", k) for k in keys), *self._forms_of(*keys)]
        )
