"""Which line ends end a sentence, and what happens to words that were broken across lines."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from typetoken.corpus.documents import Tagged

LINES_EXAMINED = 2000
PARAGRAPH_CHARACTERS = 1_000_000  # text without empty lines is cut at a stop after this many
LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"  # or a mark above one, as in aͤ
HYPHEN = r"[-¬⸗=\u00ad\u2010\u2011]"
_HYPHEN_AT_END = re.compile(f"{LETTER}{HYPHEN}$")
_STOP_AT_END = re.compile(r"[.!?…:][\"'»«“”’)\]]*$")
# "Obst-" before "und Weinbau" stands for a word of its own.
_CONJUNCTION = re.compile(r"(und|oder|sowie|bis|bzw|als|wie|noch|and|or|to)\b|u\.|&")


def rejoined(hyphen: str, following: str) -> str:
    """What remains of a hyphen and the line end after it."""
    if hyphen in "¬\u00ad":
        return ""
    hyphen = "-" if hyphen in "=⸗" else hyphen  # as Fraktur prints it
    if _CONJUNCTION.match(following):
        return f"{hyphen} "
    return "" if following[0].islower() else hyphen


def _mend_hyphens(lines: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for line in lines:
        if held and line:
            held[-1] = held[-1][:-1] + rejoined(held[-1][-1], line)
        held.append(line)
        if not _HYPHEN_AT_END.search(line[-2:]):
            yield "".join(held)
            if not line and len(held) > 1:
                yield ""
            held = []
    if held:
        yield "".join(held)


def looks_wrapped(lines: Sequence[str]) -> bool:
    """Whether most lines inside paragraphs stop in mid-sentence, near one right margin."""
    inner = [line for line, following in itertools.pairwise(lines) if line and following]
    unfinished = sorted(len(line) for line in inner if not _STOP_AT_END.search(line[-8:]))
    if len(unfinished) < max(3, len(inner) / 2):
        return False
    margin = unfinished[len(unfinished) * 9 // 10]
    near = sum(0.7 * margin <= length <= 1.2 * margin for length in unfinished)
    return 30 <= margin <= 160 and near >= 0.75 * len(unfinished)


def _join_wrapped(lines: Iterable[str]) -> Iterator[str]:
    paragraph: list[str] = []
    size = 0
    for line in lines:
        paragraph.append(line)
        size += len(line)
        long = size > PARAGRAPH_CHARACTERS * (1 if _STOP_AT_END.search(line[-8:]) else 2)
        if not line or long:
            yield " ".join(paragraph)
            paragraph, size = [], 0
    yield " ".join(paragraph)


def passages(lines: Iterable[str], wrapped: bool, dehyphenate: bool) -> Iterator[str]:
    """Stretches of text that no sentence runs out of."""
    for kind, alike in itertools.groupby(lines, type):
        if kind is Tagged:
            yield from alike
            continue
        plain: Iterator[str] = map(str.strip, alike)
        if dehyphenate:
            plain = _mend_hyphens(plain)
        yield from filter(None, _join_wrapped(plain) if wrapped else plain)
