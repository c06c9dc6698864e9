"""The stored tables of each form's term and each term's class, and look-ups in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.config.text import TextSettings
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.shards import GIVEN
from typetoken.corpus.terms import spelling_rules as rules
from typetoken.corpus.terms.sentence_tags import SLOTS, SentenceTagger
from typetoken.corpus.tokens.clean import words_in
from typetoken.files.arrow import read_facts, read_table

KIND = "terms"

CONTENT, FUNCTION, NAME = "content", "function", "name"


@dataclass(eq=False)
class Terms:
    """Spells test words, word lists and queries as the corpus's terms."""

    text: TextSettings
    table: Path | None = None  # without it, every word is its own term

    def __post_init__(self) -> None:
        self.normalise = Normaliser(self.text)

    def __call__(self, word: str) -> str:
        """The term of a word or phrase. A phrase that is no term keeps its spaces."""
        word = self.normalise(word).strip()
        if not self.table:
            return word
        if len(word.replace("_", " ").split()) < 2:
            return self._term_of_word(word)
        term = self._listed(as_key(word))
        return term or self._phrases.get(self.key(self.words_in(word.replace("_", " "))), word)

    def words_in(self, phrase: str) -> list[str]:
        return words_in(self.normalise(phrase), self.text)

    def merges(self, words: Sequence[str]) -> bool:
        """Whether some of these words are different forms of one term."""
        return len(self.each(words)) < len({self.normalise(word).strip() for word in words})

    def each(self, words: Iterable[str]) -> list[str]:
        """The terms of the words, each once."""
        return list(dict.fromkeys(map(self, words)))

    def key(self, words: Iterable[str]) -> tuple[str, ...]:
        """What phrases are compared by. A capital may come from the sentence, so it is ignored."""
        lowered = (word.lower() if self._listed(word.lower()) else word for word in words)
        return tuple(self._term_of_word(word).casefold() for word in lowered)

    def keys_of_form(self, form: str) -> set[str]:
        terms = self._of_form.get(form, [self._term_of_word(form)])
        return {*map(str.casefold, terms), *self.key([form])}

    def _listed(self, word: str) -> str | None:
        return self._terms.get(word)

    def _term_of_word(self, word: str) -> str:
        if (term := self._listed(word)) or self.text.spelling != "modern":
            return term or word
        firm = rules.by_firm_rules(word.lower(), word.istitle())
        variants = (rules.cased_like(v, word) for v in rules.usual_variants(firm) if v)
        return next(filter(None, map(self._listed, variants)), word)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return read_facts(self.table, KIND) if self.table else {"merged": {}, "phrases": {}}

    @cached_property
    def _terms(self) -> dict[str, str]:
        """A term counts as itself, and a form with several terms as its commonest."""
        forms, terms = self._columns()
        commonest = dict(zip(reversed(forms), reversed(terms), strict=True))
        return commonest | {term: term for term in terms} | self.facts["merged"]

    def _columns(self) -> list[list[str]]:
        """The forms and their terms, the commonest first."""
        if not self.table:
            return [[], []]
        return list(read_table(self.table, KIND, ["form", "term"]).to_pydict().values())

    @cached_property
    def _of_form(self) -> dict[str, list[str]]:
        """All terms of each form, which only listed phrases need."""
        terms: dict[str, list[str]] = {}
        for form, term in zip(*self._columns(), strict=True):
            terms.setdefault(form, []).append(term)
        return terms

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], str]:
        return {self.key(words.split("_")): term for words, term in self.facts["phrases"].items()}


class ShardWords:
    """The table's rows for a shard: one by each word's number, and then the other readings.

    A form that counts as several terms has a row for each, and its tag picks one for each token.
    """

    def __init__(self, types: pa.Array, table: pa.Table, model: dict[str, Any] | None) -> None:
        mark = pa.scalar(GIVEN, pa.large_string())
        joined = pc.binary_join_element_wise(table["form"], table["given"], mark)
        keys = pc.utf8_rtrim(joined, GIVEN).combine_chunks()
        # A word without a count has no row, and no token either.
        numbers = pc.index_in(types, keys).fill_null(0).to_numpy()
        self._by_slot = np.repeat(np.arange(len(types))[:, None], SLOTS, 1)
        if model and len(table):
            rows, slots = (
                table[name].take(numbers).combine_chunks().flatten().to_numpy()
                for name in ("slot_rows", "slots")
            )
            rows, lengths = rows.reshape(-1, SLOTS), pc.utf8_length(types).to_numpy()
            others = rows != numbers[:, None]
            self._by_slot[others] = len(numbers) + np.arange(np.count_nonzero(others))
            numbers = np.concatenate([numbers, rows[others]])
            self._tagger = SentenceTagger(model, slots.reshape(-1, 3, SLOTS), lengths)
        self.numbers: np.ndarray = numbers  # of the rows in the table
        self.rows = table.take(numbers) if len(table) else table

    @classmethod
    def read(cls, types: pa.Array, table: Path) -> Self:
        return cls(types, read_table(table, KIND), read_facts(table, KIND).get("tagger"))

    def of_tokens(self, batch: pa.RecordBatch) -> np.ndarray:
        """Each token's row."""
        words, rows = batch["words"].values.to_numpy(), self._by_slot
        is_open = (rows != rows[:, :1]).any(1)
        rows = rows[words, 0]
        if len(tokens := np.flatnonzero(is_open[words])):
            rows[tokens] = self._by_slot[words[tokens], self._tagger(batch, tokens)]
        return rows


def as_key(words: str) -> str:
    """A phrase has `_` for its spaces, which vector files cannot hold."""
    return "_".join(words.split())


class WordClasses:
    def __init__(self, path: Path | None) -> None:
        rows = read_table(path, "classes").to_pydict() if path else defaultdict(list)
        self._classes = dict(zip(rows["term"], rows["class"], strict=True))
        self._left_out = set(compress(rows["term"], rows["left_out"]))

    def of(self, term: str) -> str:
        return self._classes.get(term, CONTENT)

    def wanted(self, terms: Iterable[str], content_only: bool = False) -> list[str]:
        return list(compress(terms := list(terms), self.are_wanted(terms, content_only)))

    def are_wanted(self, terms: Iterable[str], content_only: bool = False) -> np.ndarray:
        others = (term for term, kind in self._classes.items() if content_only and kind != CONTENT)
        unwanted = self._left_out.union(others)
        return np.array([term not in unwanted for term in terms], bool)
