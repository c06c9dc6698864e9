"""What a query asks for, and the search through a stored corpus that finds it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial, reduce
from itertools import chain, compress, islice, product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter, ValidationError

from typetoken.config.base import CheckedCondition, Condition
from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.documents import field_named, is_wanted
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.fields import value_of, width_for
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.terms.apply import PhraseFinder
from typetoken.corpus.terms.table import ShardWords, Terms
from typetoken.explore.text.contexts import Documents

_SPECIAL = re.compile(r"[*?|]")
# But not that in 4,5 or in Lehrer:innen.
_PUNCTUATION = re.compile(r"(?!:[iI]n(?:nen|\b))(?:(?<!\d)[,;:!]|[,;:!](?!\d))")
_AS_LIKE = str.maketrans({"*": "%", "?": "_", "%": r"\%", "_": r"\_", "\\": r"\\"})

VALUES_NAMED = 8
UNWANTED = -2  # in place of a group's number; -1 is for wanted documents that fit no group
_COLUMNS = ("text", "printed", "hash", "words", "starts")
_CONDITION = TypeAdapter[Condition](CheckedCondition)

Where = Mapping[str, Condition]  # by field of the metadata


def _among(column: pa.ChunkedArray, values: Sequence[str]) -> np.ndarray:
    return pc.is_in(column, pa.array(values, column.type)).to_numpy()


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
            self.runs = []
            for slots in _phrases_in(self.text):
                divided = [word for slot in slots for word in self._words(slot)]
                self.runs += [slots] if divided in (slots, []) else [slots, divided]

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
    """A shard's words as rows: each one's form and term, and perhaps its spelling."""

    def __init__(self, types: pa.Array, terms: Terms, table: Path | None) -> None:
        self._words = table and ShardWords.read(types, table)
        if self._words:
            self._table = self._words.rows.select(["form", "spelling", "term"])
        else:
            self._table = pa.table({"form": types, "term": types})
        self._terms = terms
        self.masks = cache(partial(Query.masks, lexicon=self._table))  # of a query, for all blocks
        self.lengths: np.ndarray = pc.utf8_length(self._table["form"]).to_numpy()

    def meeting(self, mask: np.ndarray, sentences: pa.RecordBatch) -> np.ndarray:
        """Whether each token's row is among those of the mask."""
        if not self._words:
            return mask[sentences["words"].values.to_numpy()]
        return mask[self._words.of_tokens(sentences, mask)]

    @cached_property
    def phrase_finder(self) -> PhraseFinder | None:
        """For the phrases that the config lists, if it lists any."""
        if not self._terms.facts["phrases"]:
            return None
        return PhraseFinder(self._table["form"].to_pylist(), self._terms)


def documents_meeting(stretches: Stretches, where: Any) -> frozenset[str]:
    """As the shards describe them. `where` has plain values, as in a config."""
    if not isinstance(where, Mapping):
        raise InputError("'where' must map fields to conditions, as in {'author': '*Goethe*'}.")
    checked = {}
    for name, condition in where.items():
        try:
            checked[str(name)] = _CONDITION.validate_python(condition)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise InputError(f"where, {name}: {cause}") from None
    return frozenset(compress(stretches.described, wanted_documents(stretches, checked)))


def wanted_documents(stretches: Stretches, where: Where) -> np.ndarray:
    """Whether each document is chosen. Conditions that none meets raise an InputError."""
    wanted = np.array([is_wanted(metadata, where) for metadata in stretches.metadata])
    if where and not wanted.any():
        examples = " ".join(_some_values(stretches, field) for field in where)
        raise InputError(f"No document meets the condition on {' and '.join(where)}. {examples}")
    return wanted


def _some_values(stretches: Stretches, field: str) -> str:
    if not field_named(field, stretches.fields):
        raise InputError(f"No document has a '{field}'. {suggestion(field, stretches.fields)}")
    values = dict.fromkeys(filter(None, (value_of(facts, field) for facts in stretches.metadata)))
    return f"'{field}' has values such as: {' | '.join(list(values)[:VALUES_NAMED])}."


class Block:
    """Consecutive sentences of one shard. A token is known by its number in the block."""

    def __init__(
        self, sentences: pa.RecordBatch, lexicon: Lexicon, document: np.ndarray, counts: np.ndarray
    ) -> None:
        self.sentences, self.lexicon = sentences, lexicon
        self.document = document  # the number of each sentence's
        self.counts = counts  # whether each sentence is in a wanted document, and no dropped repeat
        self._bounds: np.ndarray = sentences["words"].offsets.to_numpy()
        self._words: np.ndarray = sentences["words"].values.to_numpy()
        self._starts: np.ndarray = sentences["starts"].values.to_numpy()
        self._ends: np.ndarray = self._starts + lexicon.lengths[self._words]

    def sizes(self) -> np.ndarray:
        """The words that each sentence adds. A listed phrase is one, as everywhere in a study."""
        sizes, (firsts, lasts, _) = np.diff(self._bounds), self._listed_phrases.T
        np.subtract.at(sizes, self._sentence_of(firsts), lasts - firsts)
        return sizes * self.counts

    def hits(self, query: Query) -> np.ndarray:
        """Rows of sentence, start and end, in the order of the text."""
        spans = [self._matches(run, query.spans_punctuation) for run in self.lexicon.masks(query)]
        if query.listed_phrases:
            listed = self._listed_phrases
            spans.append(listed[np.isin(listed[:, 2], query.listed_phrases), :2])
        firsts, lasts = _without_overlaps(np.concatenate(spans)).T
        rows = self._sentence_of(firsts)
        return np.column_stack([rows, self._starts[firsts], self._ends[lasts]])[self.counts[rows]]

    def _matches(self, run: list[np.ndarray], spans_punctuation: bool) -> np.ndarray:
        """The first and last token wherever the run's words follow each other in a sentence."""
        firsts = np.arange(len(self._words) - len(run) + 1)
        for step, mask in enumerate(run):
            firsts = firsts[self.lexicon.meeting(mask, self.sentences)[firsts + step]]
        firsts = firsts[firsts + len(run) <= self._bounds[self._sentence_of(firsts) + 1]]
        for step in range(0 if spans_punctuation else len(run) - 1):
            firsts = firsts[self._only_space_after(firsts + step)]
        return np.column_stack([firsts, firsts + len(run) - 1])

    def _only_space_after(self, tokens: np.ndarray) -> np.ndarray:
        """Whether nothing else stands between each token and the next in its sentence."""
        rows, row_of_token = np.unique(self._sentence_of(tokens), return_inverse=True)
        texts = self.sentences["text"].take(rows).to_pylist()
        offsets = np.cumsum([0, *map(len, texts)])[row_of_token]
        characters = np.frombuffer("".join(texts).encode("utf-32-le"), "<U1")
        visible = np.append(0, np.cumsum(~np.strings.isspace(characters)))
        return visible[offsets + self._starts[tokens + 1]] <= visible[offsets + self._ends[tokens]]

    def _sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._bounds, tokens, "right") - 1

    @cached_property
    def _listed_phrases(self) -> np.ndarray:
        """Rows of first token, last token and phrase, just as the study's terms have them."""
        find = self.lexicon.phrase_finder
        spans = find(self.sentences, self._ends - self._starts) if find else []
        return np.array(spans, np.int64).reshape(-1, 3)


def _without_overlaps(spans: np.ndarray) -> np.ndarray:
    """Sorts the spans. Where two overlap, the earlier and then the longer one stays."""
    spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]
    if np.all(spans[1:, 0] > spans[:-1, 1]):
        return spans
    kept, end = [], -1
    for index, (first, last) in enumerate(zip(*spans.T.tolist(), strict=True)):
        if first > end:
            kept.append(index)
            end = last
    return spans[kept]


class Search:
    """The documents that a question is about, in groups as `change` would make them.

    Without `by` they are one group. Without `width`, years get a width that suits them.
    """

    def __init__(
        self,
        prepared: Prepared,
        where: Where,
        by: str = "",
        width: int | None = None,
        among: Documents = None,
    ) -> None:
        self.prepared, self.terms = prepared, Terms(prepared.text, prepared.terms)
        self._corpus = Corpus(prepared.shards, deduplicate=prepared.deduplicate)
        stretches = self._corpus.stretches
        wanted = wanted_documents(stretches, where)
        if among is not None:
            wanted &= [document in among for document in stretches.described]
        self.metadata, self.by = stretches.metadata, by
        self.width = width or width_for(list(compress(self.metadata, wanted)), by)
        self.groups = self._divide(where) if by else Groups.whole(stretches, "documents")
        self.names = self.groups.names
        self.group_of = np.where(wanted, self.groups.of_document, UNWANTED)  # each document

    def _divide(self, where: Where) -> Groups:
        stretches, by = self._corpus.stretches, self.by
        groups = Groups.divide(stretches, by, self.width, where=where)
        if groups.names:
            return groups
        if self.width and field_named(by, stretches.fields):
            raise InputError(f"No document's '{by}' is a year or a number. Leave out --width.")
        advice = suggestion(by, stretches.fields - {groups.field})
        raise InputError(f"No document has a '{by}'. Name a field with --by. {advice}")

    def blocks(self) -> Iterator[Block]:
        document_of = self._corpus.stretches.document
        group_of, firsts = self.group_of[document_of], None
        if self._corpus.deduplicate:
            firsts = self._corpus.first_occurrences(group_of)
        for types, blocks in self._corpus.shards(_COLUMNS):
            lexicon = Lexicon(types, self.terms, self.prepared.terms)
            for block in blocks:
                counts = group_of[block.stretch] != UNWANTED
                if firsts:
                    counts &= firsts[block.positions]
                if counts.any():
                    yield Block(block.batch, lexicon, document_of[block.stretch], counts)
