"""How often some words occur in each period or other group, and how evenly over its documents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from typetoken.core.errors import InputError
from typetoken.corpus.selections.fields import numbered, value_of
from typetoken.corpus.selections.groups import unit_to_draw
from typetoken.explore.paired_rates import paired_rates
from typetoken.explore.shares import interval
from typetoken.explore.text.block import without_overlaps
from typetoken.explore.text.contexts import short_label, source_of
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Search

MILLION = 1e6
FEW_DOCUMENTS = 5  # fewer say next to nothing about others


class Frequencies:
    """Counts the queries in each document. Documents and groups without words are left out."""

    def __init__(self, search: Search, queries: Sequence[Query], field: str | None = None) -> None:
        """As a `field`, the queries are also counted together under that name."""
        self.search, self._words = search, np.zeros(len(search.metadata), np.int64)
        by_text = {query.text: query for query in queries}
        self.hits = {text: np.zeros_like(self._words) for text in by_text}
        self.forms = {text: FoundForms(query) for text, query in by_text.items()}
        self._of_members, together = self.hits, np.zeros_like(self._words)
        for block in search.blocks(*queries):
            np.add.at(self._words, block.document, block.sizes.astype(np.int64))
            for text, query in by_text.items():
                firsts = block.spans(query)[:, 0]
                np.add.at(self.hits[text], block.document[block.sentence_of(firsts)], 1)
                self.forms[text].add(block)
            if field:  # a word that two members find counts once
                spans = without_overlaps(np.concatenate(list(map(block.spans, by_text.values()))))
                np.add.at(together, block.document[block.sentence_of(spans[:, 0])], 1)
        self.hits = {field: together} if field else self.hits
        documents = np.flatnonzero(self._words)
        groups = search.group_of[documents]
        self.headings = {text: query.heading for text, query in by_text.items()}
        self.ungrouped = int(np.count_nonzero(groups < 0))
        self.members = {
            search.names[group]: documents[groups == group]
            for group in np.unique(groups[groups >= 0])
        }
        if not self.members:
            raise InputError(f"The chosen documents that have a '{search.by}' have no words.")

    @cached_property
    def by_group(self) -> pd.DataFrame:
        """An interval goes by authors if the group has enough, since each has pet words."""
        groups, rows = self.search.groups, []
        authors = dict(zip(groups.names, groups.known_authors, strict=True))
        writer_of = np.zeros_like(self._words)
        writer_of[groups.stretches.document] = groups.writers
        for query, counts in self.hits.items():
            for group, documents in self.members.items():
                hits, words, low, high = counts[documents], self._words[documents], np.nan, np.nan
                texts = groups.stretches.texts[documents]
                unit = unit_to_draw(authors[group], len(set(texts)), FEW_DOCUMENTS)
                if has_interval := hits.any() and unit != "stretches":
                    units = numbered(writer_of[documents] if unit == "authors" else texts)
                    low, high = interval(np.bincount(units, hits), np.bincount(units, words))
                top = short_label(self.search.metadata[documents[hits.argmax()]])
                rows.append(
                    {"word": query, "group": group, "documents": len(documents)}
                    | {"words": words.sum(), "count": hits.sum()}
                    | {"per_million": MILLION * hits.sum() / words.sum()}
                    | {"low": MILLION * low, "high": MILLION * high}
                    | {"documents_with": np.count_nonzero(hits), "top_count": hits.max()}
                    | {"top_document": top if hits.any() else ""}
                    | {"authors": authors[group] or "", "unit": unit if has_interval else ""}
                )
        return pd.DataFrame(rows)

    @cached_property
    def by_member(self) -> pd.DataFrame:
        """What each word adds to its field in each group, the commonest word first."""
        (field,), rows = self.hits.values(), []
        for word, counts in sorted(self._of_members.items(), key=lambda entry: -entry[1].sum()):
            for group, documents in self.members.items():
                count, words = counts[documents].sum(), self._words[documents].sum()
                share = count / max(field[documents].sum(), 1)
                rows.append((word, group, count, MILLION * count / words, share))
        return pd.DataFrame(rows, columns=["word", "group", "count", "per_million", "share"])

    @cached_property
    def paired(self) -> list[str]:
        """What the groups' rates are within the texts that they share, if they do."""
        return list(paired_rates(self.search.groups, self.hits, self._words))

    @cached_property
    def by_form(self) -> pd.DataFrame:
        rows = []
        for word, found in self.forms.items():
            counted, elsewhere = found.forms
            rows += [(word, form, count, "") for form, count in counted]
            rows += [(word, form, count, term) for form, term, count in elsewhere]
        return pd.DataFrame(rows, columns=["word", "form", "count", "counted_elsewhere_as"])

    @cached_property
    def by_document(self) -> pd.DataFrame:
        metadata, words = self.search.metadata, self._words
        return pd.DataFrame(
            {"word": query, "group": group, "value": value_of(metadata[n], self.search.by)}
            | {"source": source_of(metadata[n]), "words": words[n], "count": counts[n]}
            | {"per_million": MILLION * counts[n] / words[n]}
            for query, counts in self.hits.items()
            for group, documents in self.members.items()
            for n in documents
        )
