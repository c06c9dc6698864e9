"""An occurrence in its sentence, as it is quoted and as an encoder reads it, with its source."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any

from typetoken.corpus.documents import Metadata
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.selections.fields import value_of
from typetoken.corpus.shards import for_encoder

# A text without full stops is one sentence. Of such a one, only so many characters are kept:
LONGEST_QUOTED, EXCERPT = 2000, 300  # in all, and else on each side of the word
READ_BY_ENCODER = 4000  # on each side, which is more than an encoder's 512 pieces

Documents = frozenset[str] | None  # some as the shards describe them, or all
Row = dict[str, Any]


def source_of(metadata: Metadata) -> str:
    """A document's author, title and year, and where it lies."""
    facts = (value_of(metadata, key) for key in ("author", "title", "year", "speaker"))
    named = list(filter(None, facts))
    path = "/".join(str(metadata[key]) for key in ("folder", "file") if metadata.get(key))
    location = f"{path}, {name}" if (name := value_of(metadata, "id")) else path
    return f"{', '.join(named)} ({location})" if named else location


def printed_text(row: Row) -> str:
    return row.get("printed") or row["text"]


def short_label(metadata: Metadata) -> str:
    """Such as '1788 Goethe: Egmont', so that a cut costs only the title's end."""
    year, author = value_of(metadata, "year"), value_of(metadata, "author")
    surname = author.partition(",")[0] if "," in author else author.rpartition(" ")[2]
    work = next(filter(None, (value_of(metadata, key) for key in ("title", "id", "file"))), "")
    return f"{year} {f'{surname}: ' if surname else ''}{work}".strip()


def whole_words(text: str, characters: int) -> str:
    """At most that much of the text's start. Only a text without spaces or stops is cut anyhow."""
    if len(text) <= characters:
        return text
    ends = range(characters, -1, -1)
    spaces = (end for end in ends if text[end].isspace())
    stops = (end for end in ends if unicodedata.category(text[end]).startswith("P"))
    return text[: next(chain(spaces, stops), characters)]


def _around(text: str, start: int, end: int, characters: int) -> tuple[str, str]:
    before = whole_words(text[max(start - characters - 1, 0) : start][::-1], characters)[::-1]
    after = whole_words(text[end : end + characters + 1], characters)
    return (
        f"… {before}" if start > characters else before,
        f"{after} …" if len(text) - end > characters else after,
    )


@dataclass(frozen=True)
class Context:
    sentence: str
    start: int
    end: int
    metadata: dict[str, Any]
    # The sentence and the span as an encoder reads them, if that differs.
    read: tuple[str, int, int] | None = field(default=None, repr=False, compare=False)
    position: int | None = field(default=None, repr=False, compare=False)  # its sentence's number

    @property
    def form(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def source(self) -> str:
        return source_of(self.metadata)

    def around(self, characters: int = 200) -> tuple[str, str]:
        """The text before the word and after it, cut between words to about that length."""
        return _around(self.sentence, self.start, self.end, characters)

    def __str__(self) -> str:
        before, after = self.around()
        return f"{before}[{self.form}]{after}"


@dataclass(frozen=True)
class Sense:
    share: float  # of the occurrences
    silhouette: float  # of the whole division; 0 if there is one sense
    contexts: list[Context]  # the most typical first
    label: str = ""  # its name, or its number


def varied(contexts: Iterable[Context], count: int) -> list[Context]:
    """Picks contexts: no sentence twice, and no document again until each has had its turn."""
    turns, by_sentence = Counter[str](), dict[str, tuple[int, Context]]()
    for context in contexts:
        if context.sentence not in by_sentence:
            turns[context.source] += 1
            by_sentence[context.sentence] = turns[context.source], context
    in_turn = sorted(by_sentence.values(), key=itemgetter(0))
    return [context for _, context in in_turn[:count]]


def contexts_in(
    row: Row, spans: Sequence[tuple[int, int, str]], metadata: Metadata, normalise: Normaliser
) -> Iterator[Context]:
    """A context for each start, end and term in a stored sentence, however long that is."""
    printed, offsets = row.get("printed"), [offset for span in spans for offset in span[:2]]
    if printed:
        offsets = normalise.printed_offsets(printed, offsets)
    sentence = printed_text(row)
    for span, start, end in zip(spans, offsets[::2], offsets[1::2], strict=True):
        quoted, read = (sentence, start, end), _as_read(row, *span)
        if len(sentence) > LONGEST_QUOTED:
            before, after = _around(sentence, start, end, EXCERPT)
            quoted = before + sentence[start:end] + after, len(before), len(before) + end - start
        yield Context(*quoted, metadata, None if read == quoted else read, row.get("position"))


def _as_read(row: Row, start: int, end: int, term: str) -> tuple[str, int, int]:
    """`for_encoder` of as much of the sentence as an encoder can take in."""
    low, high = max(start - READ_BY_ENCODER, 0), end + READ_BY_ENCODER
    part = {"text": row["text"][low:high], "starts": [start - low], "lengths": [end - start]}
    if "edits" in row:
        first, last = (bisect_left(row["edits"], at, key=itemgetter("start")) for at in (low, high))
        part["edits"] = [edit | {"start": edit["start"] - low} for edit in row["edits"][first:last]]
    return for_encoder(part, start - low, term)
