"""The forms behind a term's count, and like forms that were counted elsewhere."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import KIND
from typetoken.files.arrow import read_facts, read_table

NAMED = 8  # the commonest forms; the others are summed up
SHORTEST_STEM, LONGEST_ENDING = 3, 3

Merge = tuple[str, str, str, int]  # a term, a form, the setting that merged them, and the count


def merges(table: Path, shards: Shards) -> Iterator[Merge]:
    """`shards` are those of terms, which have counted the listed phrases."""
    columns = read_table(table, KIND, ["form", "term", "by", "count"]).to_pydict()
    rows = zip(*(columns[name] for name in ("term", "form", "by", "count")), strict=True)
    yield from (row for row in rows if row[-1])
    for shard in shards:
        for term, form, count in read_facts(shard.types, "counts")["phrases"]:
            yield term, form, "phrases", count


class Forms(NamedTuple):
    """The commonest come first."""

    counted: list[tuple[str, int]]
    elsewhere: list[tuple[str, str, int]]  # each with the term that it counts as

    @property
    def total(self) -> int:
        return sum(count for _, count in self.counted)

    def sentences(self, term: str) -> Iterator[str]:
        if [form for form, _ in self.counted] not in ([], [term]):
            named = ", ".join(f"{form} {count:,}" for form, count in self.counted[:NAMED])
            rest = self.counted[NAMED:]
            more = f", and {sum(dict(rest).values()):,} in {len(rest):,} more" * bool(rest)
            yield f"Forms counted: {named}{more}."
        if self.elsewhere:
            each = (
                f"{form} {count:,}" + f" (as {other})" * (other != form)
                for form, other, count in self.elsewhere
            )
            yield f"Like forms counted elsewhere: {', '.join(each)}."


def stem_of(term: str) -> str:
    """Without a last vowel, which endings replace in many languages."""
    lower = term.lower()
    return lower[:-1] if lower[SHORTEST_STEM:].endswith(tuple("aeoyаое")) else lower


class FormCounts:
    def __init__(self, counts: Iterable[tuple[str, str, int]]) -> None:
        """Of terms, forms and counts."""
        self._of_term = defaultdict[str, Counter[str]](Counter)
        self._of_letters = defaultdict[str, Counter[tuple[str, str]]](Counter)
        for term, form, count in counts:
            self._of_term[term][form] += count
            self._of_letters[form.lower()][form, term] += count
        self._sorted = sorted(self._of_letters)

    @classmethod
    def read(cls, table: Path | None, shards: Shards) -> Self:
        stored = merges(table, shards) if table else ()
        return cls((term, form, count) for term, form, _, count in stored)

    def __getitem__(self, term: str) -> Forms:
        """A like form has the letters of one of the term's, or is the term with another ending."""
        counted, stem = self._of_term.get(term, Counter()), stem_of(term)
        alike = {form.lower() for form in counted} | {term.lower()}
        if len(stem) >= SHORTEST_STEM:
            first, end = (bisect_left(self._sorted, s) for s in (stem, f"{stem}\U0010ffff"))
            longest = len(stem) + LONGEST_ENDING
            alike.update(form for form in self._sorted[first:end] if len(form) <= longest)
        others = [
            (form, other, count)
            for letters in alike
            for (form, other), count in self._of_letters.get(letters, {}).items()
            if other != term
        ]
        others.sort(key=lambda entry: (-entry[2], entry))
        return Forms(counted.most_common(), others[:NAMED])
