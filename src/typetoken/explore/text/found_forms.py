"""Tallies the forms that a search finds, and like ones that it does not."""

from collections import Counter
from functools import lru_cache

import numpy as np

from typetoken.corpus.terms.forms import FormCounts, Forms, may_be_alike
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Block, Lexicon


class FoundForms:
    def __init__(self, query: Query) -> None:
        self._query, self._found = query, Counter[str]()
        self._alike = Counter[tuple[str, str]]()  # by term and form
        self._wanted = lru_cache(maxsize=1)(self._like_rows)

    def add(self, block: Block) -> None:
        self._found.update(block.forms_in(block.spans(self._query)))
        if self._query.term:
            self._alike.update(block.tally(self._wanted(block.lexicon)))

    def _like_rows(self, lexicon: Lexicon) -> np.ndarray:
        term = self._query.term
        return may_be_alike(lexicon.table["form"], term, self._query.forms_of((term.lower(),)))

    @property
    def forms(self) -> Forms:
        if not (term := self._query.term):
            return Forms(self._found.most_common(), [])
        found = [(term, form, count) for form, count in self._found.items()]
        others = [(*names, count) for names, count in self._alike.items() if names[0] != term]
        return FormCounts(found + others)[term]

    def sentences(self) -> list[str]:
        return list(self.forms.sentences(self._query.text))
