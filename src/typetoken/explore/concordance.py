"""A word's occurrences, each with the text to its left and right."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from typetoken.core.hashing import key_factor
from typetoken.corpus.documents import Metadata
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.selections.fields import number_in, value_of
from typetoken.corpus.sentence import quoted
from typetoken.explore.periods import Group
from typetoken.explore.search import Block
from typetoken.explore.sentences import Context

CHARACTERS = 150  # on each side


@dataclass(frozen=True)
class Line:
    """The sides reach into the sentences next to its own, but not into another document."""

    left: str
    right: str
    context: Context


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _year(line: Line) -> float:
    year = number_in(value_of(line.context.metadata, "year"))
    return np.inf if year is None else year


ORDERS: dict[str, Callable[[Line], Any]] = {
    "year": _year,
    "left": lambda line: _words(line.left)[::-1],
    "word": lambda line: line.context.form.casefold(),
    "right": lambda line: _words(line.right),
}


def _beside(block: Block, row: int, step: int, lacking: int) -> list[str]:
    found, other = [], row + step
    while lacking > 0 and 0 <= other < len(block.document):
        if block.document[other] != block.document[row]:
            break
        own = block.sentences.slice(other, 1)
        printed = "printed" in own.schema.names and own["printed"][0].as_py()
        found.append(printed or own["text"][0].as_py())
        lacking, other = lacking - len(found[-1]) - 1, other + step
    return found[::step]


def line_of(block: Block, hit: np.ndarray, normalise: Normaliser) -> Line:
    row, start, end = hit.tolist()
    names = [name for name in ("text", "printed") if name in block.sentences.schema.names]
    own = {name: block.sentences[name][row].as_py() for name in names}
    sentence, start, end = quoted(own, start, end, normalise)
    left = " ".join([*_beside(block, row, -1, CHARACTERS - start), sentence[:start]])
    right = " ".join([sentence[end:], *_beside(block, row, 1, CHARACTERS - len(sentence[end:]))])
    context = Context(sentence, start, end, block.metadata[block.document[row]])
    return Line(_cut(left[::-1])[::-1], _cut(right), context)


def _cut(side: str) -> str:
    """Between two words, if there are any."""
    if len(side) <= CHARACTERS:
        return side
    return side[: CHARACTERS + 1].rpartition(" ")[0] or side[:CHARACTERS]


def every_line(blocks: Iterable[Block], normalise: Normaliser) -> Iterator[Line]:
    return (line_of(block, hit, normalise) for block in blocks for hit in block.hits[0])


@dataclass
class Sampled:
    """A group's occurrences: how many each document has, and some of them."""

    hits: Counter[str] = field(default_factory=Counter)
    ranked: list[tuple[int, int, Line]] = field(default_factory=list)  # by rank, with their places

    @property
    def lines(self) -> list[Line]:
        """In the corpus's order."""
        return [line for _, _, line in sorted(self.ranked, key=lambda entry: entry[1])]


def sample(
    blocks: Iterable[Block],
    count: int | None,
    group_of: Callable[[Metadata], Group | None],
    normalise: Normaliser,
    seed: int,
) -> dict[Group | None, Sampled]:
    """Up to `count` of each group, by lowest hash, so that a larger sample holds a smaller one."""
    found: dict[Group | None, Sampled] = {}
    factor, passed = np.uint64(key_factor(seed)), 0
    for block in blocks:
        (hits,), groups = block.hits, list(map(group_of, block.metadata))
        ranks = (block.sentences["hash"].to_numpy()[hits[:, 0]] + hits[:, 1].astype("u8")) * factor
        taken = Counter[Group | None]()
        for place in np.argsort(ranks, kind="stable").tolist():
            document = block.document[hits[place, 0]]
            own = found.setdefault(group := groups[document], Sampled())
            own.hits[block.described[document]] += 1
            taken[group] += 1
            if count is None or taken[group] <= count:
                line = line_of(block, hits[place], normalise)
                own.ranked.append((int(ranks[place]), passed + place, line))
        for group in taken if count else ():
            found[group].ranked = sorted(found[group].ranked, key=lambda entry: entry[:2])[:count]
        passed += len(hits)
    return found
