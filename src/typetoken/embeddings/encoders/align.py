"""From sentences with character spans to pieces with the rows of each span."""

import json
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from typetoken.corpus.disguise import MASK

MAX_PIECES = 512  # with the special tokens
# Of a longer sentence, only this much round a word is split into pieces.
MAX_CHARACTERS = 20_000

Reading = tuple[str, int, int]  # a text as the encoder gets it, and the target's span


class Span(NamedTuple):
    id: int
    start: int
    end: int


@dataclass(frozen=True)
class Window:
    """One input of the encoder. Its targets are spans of pieces; an unknown word has none."""

    pieces: list[int]
    targets: list[Span]


class Splitter(Protocol):
    opening: list[int]
    closing: list[int]
    unknown: Any

    def split(self, texts: Sequence[str]) -> Iterator[tuple[list[int], list[tuple[int, int]]]]:
        """Each text's pieces and their character spans."""


class SubwordSplitter:
    """A tokenizer of transformers."""

    def __init__(self, tokenizer: Any, trained_pieces: float = math.inf) -> None:
        """A mask token that lies beyond the `trained_pieces` has no weights, and counts as none."""
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # "[SEP]" in a text is text
        probe = self._backend.encode("a")
        text = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: text[0]]
        self.closing: list[int] = probe.ids[text[-1] + 1 :]
        self.unknown = tokenizer.unk_token_id
        if self.unknown is None:
            model = json.loads(self._backend.to_str())["model"]
            named = self._backend.token_to_id(model.get("unk_token") or "")
            self.unknown = model.get("unk_id", named)
        mask = tokenizer.mask_token_id
        self._mask = self.unknown if mask is None or mask >= trained_pieces else mask

    def split(self, texts: Sequence[str]) -> Iterator[tuple[list[int], list[tuple[int, int]]]]:
        encodings = self._backend.encode_batch(texts, add_special_tokens=False)
        for text, encoding in zip(texts, encodings, strict=True):
            yield self._with_masks(text) if MASK in text else (encoding.ids, encoding.offsets)

    def _with_masks(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        pieces, offsets = [], []
        for part in re.finditer(f"{MASK}+|[^{MASK}]+", text):
            if MASK in part[0]:
                pieces.append(self._mask)
                offsets.append(part.span())
            else:  # a mask stands for the space before its word too
                encoding = self._backend.encode(part[0].rstrip(), add_special_tokens=False)
                pieces += encoding.ids
                offsets += [(part.start() + a, part.start() + b) for a, b in encoding.offsets]
        return pieces, offsets


class Aligner:
    def __init__(self, splitter: Splitter, max_pieces: int = MAX_PIECES) -> None:
        self._splitter, self._unknown = splitter, splitter.unknown
        self._opening, self._closing = splitter.opening, splitter.closing
        self._room = max_pieces - len(self._opening) - len(self._closing)

    def windows(self, sentences: Sequence[tuple[str, Sequence[Span]]]) -> list[Window]:
        cropped = [piece for sentence in sentences for piece in crop_long_sentence(*sentence)]
        tokenised = self._splitter.split([text for text, _ in cropped])
        return [
            window
            for (pieces, offsets), (_, spans) in zip(tokenised, cropped, strict=True)
            for window in self._cut(pieces, offsets, spans)
        ]

    def whole(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text as an input without a target."""
        split = self._splitter.split(texts)
        return [self._opening + pieces[: self._room] + self._closing for pieces, _ in split]

    def _cut(
        self, pieces: list[int], offsets: list[tuple[int, int]], spans: Sequence[Span]
    ) -> Iterator[Window]:
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        targets: dict[int, list[Span]] = {}
        for span in spans:
            first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
            if not 0 < last - first <= self._room or self._unknown in pieces[first:last]:
                yield Window([], [Span(span.id, 0, 0)])
                continue
            left = max(0, min((first + last - self._room) // 2, len(pieces) - self._room))
            shift = len(self._opening) - left
            targets.setdefault(left, []).append(Span(span.id, first + shift, last + shift))
        for left, piece_spans in targets.items():
            window = self._opening + pieces[left : left + self._room] + self._closing
            yield Window(window, piece_spans)


def within_reach(text: str, start: int, end: int, reach: int) -> Reading:
    """The target with so many words on each side, as spaces divide them."""
    before = _first_words(text[max(start - MAX_CHARACTERS, 0) : start][::-1], reach)[::-1]
    after = _first_words(text[end : end + MAX_CHARACTERS], reach)
    return before + text[start:end] + after, len(before), len(before) + end - start


def _first_words(text: str, count: int) -> str:
    """What clings to the target, such as a comma, does not count."""
    count += not text[:1].isspace()
    rest = text.split(maxsplit=count)[count:]
    return text.removesuffix(rest[0]).rstrip() if rest else text


def crop_long_sentence(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, Sequence[Span]]]:
    """Yields a short sentence whole, and of a long one the surroundings of each span."""
    if len(text) <= MAX_CHARACTERS:
        yield text, spans
        return
    for span in spans:
        left = max(0, span.start - MAX_CHARACTERS // 2)
        moved = Span(span.id, span.start - left, span.end - left)
        yield text[left : span.end + MAX_CHARACTERS // 2], [moved]
