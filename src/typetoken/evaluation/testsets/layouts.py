"""What published word-pair sets have beyond two words and a score."""

import re
from collections.abc import Sequence
from statistics import fmean

from typetoken.evaluation.tasks.task import Item
from typetoken.files.numbers import NUMBER, parse_number

_WORD_CLASS = re.compile(r"(?<=.)(?:-[nvjar]|_(?:nn|vb|jj|noun|verb|adj|adv|[nvjar]))$", re.I)
_MEAN_TOLERANCE = 0.05  # of the scale; publishers leave outlying ratings out of their mean


def rated_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns of two words and their score in wide rows without a header, if they are plain.

    The score is the one number after the words, or the mean beside the single ratings.
    """
    if (width := min(map(len, rows), default=0)) <= 3:
        return []
    # By most rows, so that a slip is named with its own line.
    shares = [fmean(bool(NUMBER.fullmatch(row[n])) for row in rows) for n in range(width)]
    numeric = [n for n, share in enumerate(shares) if share > 0.5]
    words = [n for n in range(width) if n not in numeric][:2]
    if words not in ([0, 1], [1, 2]):  # rows may be numbered
        return []
    scores = [n for n in numeric if n > words[1]]
    if len(scores) > 1:
        numbers = [[parse_number(c) for c in r[scores[0] :] if NUMBER.fullmatch(c)] for r in rows]
        numbers = [row for row in numbers if len(row) > 1]
        even = all(len(row) == width for row in rows)
        ends = [0, -1] if even else [0]
        misses = {scores[end]: _distance_from_mean(numbers, end) for end in ends}
        best = min(misses, key=misses.__getitem__)
        scores = [best] if misses[best] <= _MEAN_TOLERANCE else []
    return [*words, *scores] if scores else []


def _distance_from_mean(rows: list[list[float]], column: int) -> float:
    scale = max(map(max, rows)) - min(map(min, rows))
    if not scale or max(map(len, rows)) < 3:  # two numbers may be one with a decimal comma
        return 1
    return (
        fmean(abs(row[column] - fmean(row[1:] if column == 0 else row[:-1])) for row in rows)
        / scale
    )


def without_word_classes(items: list[Item]) -> list[Item]:
    """`mug-n` is `mug`, if every word has such a tag."""
    if not all(_WORD_CLASS.search(word) for item in items for word in item.words):
        return items
    return [
        item._replace(words=tuple(_WORD_CLASS.sub("", word) for word in item.words))
        for item in items
    ]
