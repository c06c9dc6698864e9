"""Which line ends end a sentence, and what happens to words that were broken across lines."""

import bisect
import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from typetoken.corpus.documents import Tagged

LINES_EXAMINED = 2000
PARAGRAPH_CHARACTERS = 1_000_000  # text without empty lines is cut at a stop after this many
LINE_END = "\r"  # of a printed line inside a paragraph; in the end it becomes a space
TYPESET_SHARE = 0.02  # of lines that end in a hyphen, where a printer has broken words
LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"  # or a mark above one, as in aͤ
HYPHEN = r"[-¬⸗=\u00ad\u2010\u2011]"
PAGE_NUMBER = r"[-–—\[( ]{0,3}\d{1,4}[-–—\]). ]{0,3}"
_CERTAIN = "¬\u00ad"  # these stand for nothing but a break
_LOWER = "a-zß-ÿſа-я"
# Between two pages may stand a page number and, after a form feed, a running head.
_GAP = (
    rf"[ \t]*+(?=[\n\r\f])(?:[ \t\n]*+{PAGE_NUMBER}(?=[\n\f]))?"
    rf"(?:[ \t\n]*+\f(?:\s*+[^\n{_LOWER}].{{0,70}}\n(?= *\n)){{0,2}}(?=\s*+[{_LOWER}]))?\s*+"
)
_BREAK = re.compile(rf"({HYPHEN})(?<={LETTER}.)({_GAP})(?=({LETTER}{{1,60}}))")
_HYPHEN_AT_END = re.compile(f"{LETTER}{HYPHEN}$")
_LETTERS = re.compile(f"{LETTER}*")
_WORD = re.compile(rf"{LETTER}++(?:-{LETTER}++)*+")
_STOP_AT_END = re.compile(r"[.!?…:][\"'»«“”’)\]]*$")
# "Obst-" before "und Weinbau" stands for a word of its own.
_CONJUNCTION = re.compile(r"(und|oder|sowie|bis|als|wie|noch|and|or|to)\b(?![.,;:!?])|bzw\b|u\.|&")


def ends_sentence(line: str) -> bool:
    return bool(_STOP_AT_END.search(line[-8:]))


def ends_broken(line: str) -> bool:
    return bool(_HYPHEN_AT_END.search(line[-2:]))


def paragraph(text: str) -> tuple[str, ...]:
    """A document's lines for one paragraph. Of its line ends, those after a hyphen are kept."""
    lines = filter(None, (" ".join(line.split()) for line in text.split("\n")))
    joined = "".join(line + (LINE_END if ends_broken(line) else " ") for line in lines)
    return (joined[:-1], "") if joined else ()


def rejoined(hyphen: str, following: str) -> str:
    """What remains of a hyphen and the line end after it."""
    if hyphen in _CERTAIN:
        return ""
    hyphen = "-" if hyphen in "=⸗" else hyphen  # as Fraktur prints it
    if _CONJUNCTION.match(following):
        return f"{hyphen} "
    return "" if following[0].islower() else hyphen


def _count_with_prefix(words: Sequence[str], prefix: str) -> int:
    return bisect.bisect(words, f"{prefix}\U0010ffff") - bisect.bisect(words, prefix)


class _Usage:
    """How a text writes its words inside lines, which tells what a hyphen at a line's end is."""

    def __init__(self, text: str) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        unbroken = _BREAK.sub("0", text).lower().replace("⸗", "-")
        for token, count in Counter(unbroken.split()).items():
            for word in () if "0" in token else _WORD.findall(token):
                self.words[word] += count
                for pair in itertools.pairwise(word.split("-")):
                    self.pairs[pair] += count
        closed = [word for word in self.words if "-" not in word]
        self._closed, self._reversed = sorted(closed), sorted(word[::-1] for word in closed)
        self._firsts = Counter(first for first, _ in self.pairs)
        self._lasts = Counter(last for _, last in self.pairs)

    def opens_compounds(self, first: str) -> bool:
        return first in self._firsts or (len(first) > 2 and first in self.words)

    def takes_hyphen(self, first: str, last: str) -> bool:
        """Whether a part has one in most words that hold it, as *self-* and *-vous* do."""
        return (
            self.pairs[first, last] > 0
            or self._firsts[first] > max(_count_with_prefix(self._closed, first), 1)
            or self._lasts[last] > max(_count_with_prefix(self._reversed, last[::-1]), 1)
        )


def _mended(text: str, wrapped: bool) -> str:
    breaks = sum(1 for _ in _BREAK.finditer(text))
    lines = text.count("\n") - text.count("\n\n") + text.count(LINE_END)
    is_typeset, usage = breaks >= TYPESET_SHARE * lines, functools.cache(lambda: _Usage(text))

    def joint(match: re.Match[str]) -> str:
        hyphen, gap, right = match.groups()
        before = text[max(match.start() - 60, 0) : match.start()]
        left = "".join(_LETTERS.findall(before[::-1])[:1])[::-1]
        if gap.count("\n") + gap.count(LINE_END) != 1 and not right[0].islower():
            return match[0]
        if hyphen in _CERTAIN:
            return ""
        is_printed = is_typeset or wrapped or LINE_END in gap or "\f" in gap
        if not is_printed and left + right not in text:
            return match[0]  # where each line is a paragraph, it is a dash
        first, last = left.lower(), right.lower()
        following = text[match.end() : match.end() + 8]
        if len(left) > 1 and (left + right).isupper():
            following = following.lower()
        if following[0].islower() and usage().words[first + last] > usage().pairs[first, last]:
            return ""
        if not is_printed:
            return match[0]
        is_own = usage().takes_hyphen(first, last)
        if not is_typeset:  # hardly a word is broken, so one beside a whole word is a compound's
            is_own |= last in usage().words or (left.islower() and usage().opens_compounds(first))
        return rejoined(hyphen, following) or ("-" if is_own else "")

    return _BREAK.sub(joint, text)


def _stretches(lines: Iterable[str], size_of: Callable[[str], int]) -> Iterator[list[str]]:
    """They end with a sentence, if one ends in time, so that no broken word lies across two."""
    stretch, size = [], 0
    for line in lines:
        stretch.append(line)
        size += size_of(line)
        if size > PARAGRAPH_CHARACTERS and (ends_sentence(line) or size > 2 * PARAGRAPH_CHARACTERS):
            yield stretch
            stretch, size = [], 0
    if stretch:
        yield stretch


def _mend_hyphens(lines: Iterable[str], wrapped: bool) -> Iterator[str]:
    for stretch in map("\n".join, _stretches(lines, lambda line: len(line) + 1)):
        yield from (_mended(stretch, wrapped) if _BREAK.search(stretch) else stretch).split("\n")


def looks_wrapped(lines: Sequence[str]) -> bool:
    """Whether most lines inside paragraphs stop in mid-sentence, near one right margin."""
    inner = [line for line, following in itertools.pairwise(lines) if line and following]
    unfinished = sorted(len(line) for line in inner if not ends_sentence(line))
    if len(unfinished) < max(3, len(inner) / 2):
        return False
    margin = unfinished[len(unfinished) * 9 // 10]
    near = sum(0.7 * margin <= length <= 1.2 * margin for length in unfinished)
    return 30 <= margin <= 160 and near >= 0.75 * len(unfinished)


def _join_wrapped(lines: Iterable[str]) -> Iterator[str]:
    for is_filled, paragraph in itertools.groupby(lines, bool):
        if is_filled:
            yield from map(" ".join, _stretches(paragraph, len))


def passages(lines: Iterable[str], wrapped: bool, dehyphenate: bool) -> Iterator[str]:
    """Stretches of text that no sentence runs out of."""
    for kind, alike in itertools.groupby(lines, type):
        stretch: Iterator[str] = alike
        if kind is not Tagged:
            stretch = map(str.strip, _mend_hyphens(stretch, wrapped) if dehyphenate else stretch)
            stretch = _join_wrapped(stretch) if wrapped else filter(None, stretch)
        yield from stretch
