"""The stored tables of each form's term and each term's class, and look-ups in them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from typetoken.config.text import TextSettings
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.shards import GIVEN, Shards
from typetoken.corpus.terms import spelling_rules as rules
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
        term = self._terms.get(as_key(word))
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
        lowered = (word.lower() if word.lower() in self._terms else word for word in words)
        return tuple(self._term_of_word(word).casefold() for word in lowered)

    def keys_of_form(self, form: str) -> set[str]:
        return {self._term_of_word(form).casefold(), *self.key([form])}

    def forms_of(self, terms: Collection[str]) -> list[str]:
        """All forms of some terms, which are given in lower case."""
        return [form for form, term in self._terms.items() if term.lower() in terms]

    def _term_of_word(self, word: str) -> str:
        if (term := self._terms.get(word)) or self.text.spelling != "modern":
            return term or word
        firm = rules.by_firm_rules(word.lower(), word.istitle())
        variants = (rules.cased_like(v, word) for v in rules.usual_variants(firm) if v)
        return next((self._terms[v] for v in variants if v in self._terms), word)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return read_facts(self.table, KIND) if self.table else {"merged": {}, "phrases": {}}

    @cached_property
    def _terms(self) -> dict[str, str]:
        """A term counts as itself, and a form with several terms as its commonest."""
        if not self.table:
            return {}
        table = read_table(self.table, KIND, ["form", "term"])
        forms, terms = (table[name].to_pylist()[::-1] for name in ("form", "term"))
        of_forms = dict(zip(forms, terms, strict=True))
        return of_forms | {term: term for term in terms} | self.facts["merged"]

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], str]:
        return {self.key(words.split("_")): term for words, term in self.facts["phrases"].items()}


def columns_of(rows: Sequence[Sequence[Any]], types: dict[str, pa.DataType]) -> dict[str, pa.Array]:
    return {name: pa.array([row[n] for row in rows], types[name]) for n, name in enumerate(types)}


def rows_of(types: pa.Array, table: Path) -> pa.Table:
    """The table's row for each of a shard's words."""
    chosen, mark = read_table(table, KIND), pa.scalar(GIVEN, pa.large_string())
    keys = pc.utf8_rtrim(pc.binary_join_element_wise(chosen["form"], chosen["given"], mark), GIVEN)
    # A word without a count has no row, and no token either.
    rows = pc.index_in(types, keys.combine_chunks()).fill_null(0)
    return chosen.take(rows) if len(chosen) else chosen


def forms_by_term(table: Path, shards: Shards) -> dict[str, Counter[tuple[str, str]]]:
    """How often each term stands in the corpus in each form, with the setting that merged it."""
    forms: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for row in read_table(table, KIND, ["form", "term", "by", "count"]).to_pylist():
        if row["count"]:
            forms[row["term"]][row["form"], row["by"]] += row["count"]
    for shard in shards:
        for term, form, count in read_facts(shard.types, "counts")["phrases"]:
            forms[term][form, "phrases"] += count
    return forms


def as_key(words: str) -> str:
    """A phrase has `_` for its spaces, which vector files cannot hold."""
    return "_".join(words.split())


class WordClasses:
    def __init__(self, path: Path | None) -> None:
        rows = read_table(path, "classes").to_pylist() if path else []
        self._classes = {row["term"]: row["class"] for row in rows}
        self._left_out = {row["term"] for row in rows if row["left_out"]}

    def of(self, term: str) -> str:
        return self._classes.get(term, CONTENT)

    def wanted(self, terms: Iterable[str], content_only: bool = False) -> list[str]:
        kept = (term for term in terms if term not in self._left_out)
        return [term for term in kept if not content_only or self.of(term) == CONTENT]
