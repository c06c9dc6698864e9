"""What is requested from an encoder of a sentence as long as a book."""

import re

import pyarrow as pa

from typetoken.embeddings.encoders.align import MAX_CHARACTERS, Aligner, Span
from typetoken.embeddings.states.plan import _with_terms


class Words:
    opening, closing, unknown = ["["], ["]"], None

    def split(self, texts):
        for text in texts:
            words = list(re.finditer(r"\S+", text))
            yield [word[0] for word in words], [word.span() for word in words]


def test_each_occurrence_carries_only_the_text_that_is_read():
    text = " ".join(f"w{n:05}" for n in range(30_000))
    starts = [0, 7 * 1000, 7 * 15_000, 7 * 29_999]
    row = {"text": text, "starts": starts, "lengths": [6] * 4, "edits": []}
    targets = pa.array([[0, 1, 2, 3]]), pa.array([starts]), pa.array([["term"] * 4])
    requested = _with_terms(pa.RecordBatch.from_pylist([row]), *targets).to_pylist()
    assert max(len(r["text"]) for r in requested) <= MAX_CHARACTERS + len("term")

    cropped = [(r["text"], list(map(Span, r["ids"], r["starts"], r["ends"]))) for r in requested]
    whole = [
        (f"{text[:start]}term{text[start + 6 :]}", [Span(n, start, start + 4)])
        for n, start in enumerate(starts)
    ]
    assert Aligner(Words()).windows(cropped) == Aligner(Words()).windows(whole)
