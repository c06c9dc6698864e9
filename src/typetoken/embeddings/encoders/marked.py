"""An encoder that was trained on words in context, such as XL-LEXEME.

It reads one target at a time, between marks. The occurrence's vector is the mean of its last layer
over the whole input, and stands for every layer, since no other one was trained to mean the word.
"""

from collections.abc import Iterator, Sequence

import torch

from typetoken.embeddings.encoders.align import Aligner, Span, SubwordSplitter, Window
from typetoken.embeddings.encoders.encode import Network
from typetoken.embeddings.encoders.families import MARKS, Card
from typetoken.embeddings.encoders.transformer import load_tokenizer, open_transformer

MAX_PIECES = 128  # as in XL-LEXEME's training
_REACH = 2000  # characters on each side, which always fill those pieces


class MarkingAligner(Aligner):
    def __init__(self, splitter: SubwordSplitter, marks: Sequence[int]) -> None:
        super().__init__(splitter, MAX_PIECES)
        self._marks = marks

    def windows(self, sentences: Sequence[tuple[str, Sequence[Span]]]) -> list[Window]:
        return [self._marked(text, span) for text, spans in sentences for span in spans]

    def _marked(self, text: str, span: Span) -> Window:
        before, after = text[max(span.start - _REACH, 0) : span.start], text[span.end :][:_REACH]
        parts = [before.rstrip(), text[span.start : span.end], after.lstrip()]
        left, word, right = (pieces for pieces, _ in self._splitter.split(parts))
        room = self._room - len(word) - len(self._marks)
        if not word or room < 0 or self._unknown in word:
            return Window([], [Span(span.id, 0, 0)])
        kept = min(len(left), max(room // 2, room - len(right)))
        target = [self._marks[0], *word, self._marks[1]]
        pieces = left[len(left) - kept :] + target + right[: room - kept]
        return Window(self._opening + pieces + self._closing, [Span(span.id, 0, 1)])


class PooledForward:
    def __init__(self, network: Network, depth: int) -> None:
        self._network, self._depth = network, depth

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        """Each input has one target, so `rows` are not needed."""
        every = torch.arange(len(pieces), device=pieces.device)
        for state in self._network.states(pieces, lengths, every, self._depth):
            last = state
        means = torch.stack([sentence.mean(dim=0) for sentence in last.split(list(lengths))])
        yield from [means] * (depth + 1)


def open_marked(card: Card, dtype: torch.dtype, device: torch.device) -> tuple[Aligner, Network]:
    network, tokenizer = open_transformer(card, dtype, device)[1], load_tokenizer(card)
    marks = tokenizer.convert_tokens_to_ids(list(MARKS))
    return MarkingAligner(SubwordSplitter(tokenizer), marks), PooledForward(network, card.depth)
