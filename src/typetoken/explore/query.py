"""What a search asks for, and which of a shard's words meet it."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.core.errors import InputError
from typetoken.corpus.terms.phrases import PhraseFinder
from typetoken.corpus.terms.table import Terms, rows_of

_SPECIAL = re.compile(r"[*?|]")
_PUNCTUATION = re.compile(r"(?<!\d)[,;:!]|[,;:!](?!\d)")  # but not that in 4,5
_AS_LIKE = str.maketrans({"*": "%", "?": "_", "%": r"\%", "_": r"\_", "\\": r"\\"})


def _among(column: pa.ChunkedArray, values: Sequence[str]) -> np.ndarray:
    return pc.is_in(column, pa.array(values, column.type)).to_numpy()


def is_one_term(text: str, terms: Terms) -> bool:
    """Whether it is a plain word or a listed phrase, and so no pattern or other phrase."""
    if _SPECIAL.search(text) or _PUNCTUATION.search(text):
        return False
    if terms(text) in terms.facts["phrases"].values():
        return True
    return len(text.split()) < 2 and len(terms.words_in(text)) < 2


class Query:
    """One word stands for its term. In a phrase and with a wildcard, case is ignored."""

    def __init__(self, text: str, terms: Terms, as_written: bool = False) -> None:
        self.text, self._terms, self._as_written = " ".join(text.split()), terms, as_written
        if not any(sign.isalnum() for sign in text) or not self.text.isprintable():
            raise InputError(
                f"'{text}' is no word. Search for a word, a phrase, or one like Frei*."
            )
        self._forms_of = cache(terms.forms_of)
        self.spans_punctuation = bool(_PUNCTUATION.search(text))
        self.listed_phrases: list[int] = []  # the numbers of those that count as its term
        if is_one_term(self.text, terms) and not as_written:
            self.runs, term = [[self.text]], terms(self.text)
            listed = enumerate(terms.facts["phrases"].values())
            self.listed_phrases = [number for number, its_term in listed if its_term == term]
        else:
            slots = re.sub(r" ?\| ?", "|", _PUNCTUATION.sub(" ", self.text)).split()
            divided = [word for slot in slots for word in self._words(slot)]
            self.runs = [slots] if divided in (slots, []) else [slots, divided]

    def _words(self, slot: str) -> list[str]:
        return [slot] if _SPECIAL.search(slot) else self._terms.words_in(slot)

    def masks(self, lexicon: pa.Table) -> list[list[np.ndarray]]:
        """For each run of words and each slot in it, the lexicon's rows that may stand there."""

        def fitting(slot: str, alone: bool) -> np.ndarray:
            each = (self._meeting(word, lexicon, alone) for word in slot.split("|") if word)
            return reduce(np.logical_or, each, np.zeros(len(lexicon), bool))

        return [[fitting(slot, len(run) == 1) for slot in run] for run in self.runs]

    def _meeting(self, word: str, lexicon: pa.Table, alone: bool) -> np.ndarray:
        written = self._terms.normalise(word)
        if _SPECIAL.search(word):
            pattern = written.translate(_AS_LIKE)
            columns = ["form"] if self._as_written else lexicon.column_names
            each = (pc.match_like(lexicon[name], pattern, ignore_case=True) for name in columns)
            return reduce(pc.or_, each).to_numpy()
        if alone:
            column, wanted = ("form", written) if self._as_written else ("term", self._terms(word))
            return _among(lexicon[column], [wanted])
        forms = pc.utf8_lower(lexicon["form"])
        if self._as_written:
            return _among(forms, [written.lower()])
        keys = tuple(self._terms(form).lower() for form in (written, written.lower()))
        of_term = _among(pc.utf8_lower(lexicon["term"]), keys)
        # A capital may come from the sentence, and then the form counts as its small twin does.
        return of_term | _among(forms, self._forms_of(keys))


class Lexicon:
    """A shard's words by their numbers: each one's form and term, and perhaps its spelling."""

    def __init__(self, types: pa.Array, terms: Terms, table: Path | None) -> None:
        if table:
            self._table = rows_of(types, table).select(["form", "spelling", "term"])
        else:
            self._table = pa.table({"form": types, "term": types})
        self._terms, self._masks = terms, dict[Query, list[list[np.ndarray]]]()
        self.lengths: np.ndarray = pc.utf8_length(self._table["form"]).to_numpy()

    def masks(self, query: Query) -> list[list[np.ndarray]]:
        if query not in self._masks:
            self._masks[query] = query.masks(self._table)
        return self._masks[query]

    @cached_property
    def phrase_finder(self) -> PhraseFinder | None:
        """For the phrases that the config lists, if it lists any."""
        if not (phrases := [words.split("_") for words in self._terms.facts["phrases"]]):
            return None
        return PhraseFinder(self._table["form"].to_pylist(), phrases, self._terms)
