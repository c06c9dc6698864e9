"""The whole corpus's words as rows, each with its form, spelling and term, to look up at once."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.config.text import TextSettings
from typetoken.corpus.terms.table import Terms
from typetoken.files.arrow import read_facts, read_table, write_table

ROWS, TERMS = "lexicon.arrow", "terms.arrow"
SPELT = ("form", "spelling", "term")
_LAST = "\U0010ffff"


def write_lexicon(folder: Path, rows: pa.Table, phrases: list[str], counts: np.ndarray) -> None:
    """`phrases` are the listed ones' terms. `counts` are the rows', and then theirs."""
    column = pa.concat_arrays([rows["term"].combine_chunks(), pa.array(phrases, rows["term"].type)])
    named = column.dictionary_encode()
    totals = np.bincount(named.indices, counts).astype(np.int64)
    terms = pa.table({"word": named.dictionary.cast(pa.large_string()), "count": totals})
    order = pc.sort_indices(terms, [("count", "descending"), ("word", "ascending")]).to_numpy()
    numbers = np.argsort(order).astype(np.int32)[named.indices]
    columns = {name: rows[name] for name in SPELT}
    columns |= {"number": numbers[: len(rows)], "length": pc.utf8_length(rows["form"])}
    for name in ("form", "term"):
        ascending = pc.sort_indices(lower := pc.utf8_lower(rows[name]))
        columns |= {f"{name} key": lower.take(ascending), f"{name} row": ascending.cast("int32")}
    write_table(folder / ROWS, "lexicon", columns, mapped=True)
    of_phrases = numbers[len(rows) :].tolist()
    write_table(folder / TERMS, "counts", terms.take(order), mapped=True, phrases=of_phrases)


class Lexicon(Terms):
    """Terms are numbered from the commonest on. Unlike `Terms`, it reads no table whole."""

    def __init__(self, folder: Path, text: TextSettings, table: Path | None) -> None:
        super().__init__(text, table)
        self.rows = read_table(folder / ROWS, "lexicon", mapped=True)
        self.term_of: np.ndarray = self.rows["number"].to_numpy()  # each row
        self.lengths: np.ndarray = self.rows["length"].to_numpy()
        terms = read_table(folder / TERMS, "counts", mapped=True)
        self.names: pa.ChunkedArray = terms["word"]
        self.counts: np.ndarray = terms["count"].to_numpy()
        self.phrase_terms = np.array(read_facts(folder / TERMS, "counts")["phrases"], np.int32)

    def number(self, term: str) -> int | None:
        if len(rows := self.rows_with("term", term)):
            return int(self.term_of[rows[0]])
        return self._phrase_numbers.get(term)

    def named(self, numbers: Iterable[int] | np.ndarray) -> list[str]:
        return list(self.names.take(np.fromiter(numbers, np.int64)).to_pylist())

    def rows_like(self, column: str, word: str, as_start: bool = False) -> np.ndarray:
        """Those whose form or term has these letters, or starts with them, in whichever case."""
        keys, low = self.rows[f"{column} key"], pc.utf8_lower(pa.scalar(word)).as_py()
        high = low + (_LAST if as_start else "\0")
        first, end = (bisect_left(keys, at, key=lambda key: key.as_py()) for at in (low, high))
        return np.asarray(self.rows[f"{column} row"][first:end])

    def rows_with(self, column: str, word: str) -> np.ndarray:
        """Those with this very form or term, the commonest first."""
        rows = self.rows_like(column, word)
        return rows[[self.rows[column][row].as_py() == word for row in rows.tolist()]]

    def forms_of(self, terms: Collection[str]) -> list[str]:
        """All forms of some terms, which are given in lower case."""
        rows = [row for term in terms for row in self.rows_like("term", term).tolist()]
        forms = [self.rows[name][row].as_py() for row in rows for name in ("form", "term")]
        forms += [form for form, term in self.facts["merged"].items() if term.lower() in terms]
        return [form for form in set(forms) if (self._listed(form) or "").lower() in terms]

    def _listed(self, word: str) -> str | None:
        if word in self.facts["merged"]:
            return self.facts["merged"][word]
        if len(self.rows_with("term", word)):
            return word
        rows = self.rows_with("form", word)
        return self.rows["term"][int(rows[0])].as_py() if len(rows) else None

    @cached_property
    def _phrase_numbers(self) -> dict[str, int]:
        return dict(zip(self.facts["phrases"].values(), self.phrase_terms.tolist(), strict=True))
