"""Tallies the forms that a search finds, and like ones that it does not."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from typetoken.corpus.terms.forms import FormCounts, Forms
from typetoken.explore.text.block import Block
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Search


class FoundForms:
    def __init__(self, query: Query) -> None:
        self._query, self._found, self._alike = query, Counter[str](), Counter[int]()

    def add(self, block: Block) -> None:
        self._found.update(block.forms_in(block.spans(self._query)))
        if self._query.term:
            self._alike.update(block.tally(self._query.alike))

    @property
    def forms(self) -> Forms:
        if not (term := self._query.term):
            return Forms(self._found.most_common(), [])
        found = [(term, form, count) for form, count in self._found.items()]
        rows = self._query.lexicon.rows.select(["term", "form"]).take(np.fromiter(self._alike, int))
        alike = zip(*rows.to_pydict().values(), self._alike.values(), strict=True)
        return FormCounts(found + [entry for entry in alike if entry[0] != term])[term]

    def sentences(self) -> list[str]:
        return list(self.forms.sentences(self._query.text))


def forms_of(search: Search, queries: Sequence[Query]) -> list[Forms]:
    each = list(map(FoundForms, queries))
    for block in search.blocks(*queries):
        for found in each:
            found.add(block)
    return [found.forms for found in each]
