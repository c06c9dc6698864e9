"""How the pieces of a TEI paragraph meet: marks for breaks, notes and gaps, and their removal."""

import re
from typing import NamedTuple

from typetoken.corpus.documents import Tag, tagged
from typetoken.corpus.formats.spacing import Spacing
from typetoken.corpus.reading.paragraphs import HYPHEN, LETTER, LINE_END, rejoined

# Marks that XML itself cannot hold.
LINE, JOIN, PAGE, TOKEN, OPENS, CLOSES, NOTE, GAP, LOST_LETTERS = map(chr, (*range(1, 9), 14))
VERSE, OPEN_BREAK = chr(15), chr(16)
_MARK = re.compile(f"[{LINE}{JOIN}{PAGE}{OPENS}{CLOSES}{NOTE}{GAP}{LOST_LETTERS}]")
_MEETING = re.compile(rf"{CLOSES}{NOTE}*{OPENS}")
_AT_NOTE = re.compile(rf"{NOTE}(?<=([^\s{LINE}{PAGE}{JOIN}{NOTE}]).){NOTE}*+(?=(\w))")
_BREAKS = f"[ {LINE}{PAGE}{JOIN}]"
_UNBROKEN = re.compile(rf"{HYPHEN}?(?<!{_BREAKS})[ {LINE}{PAGE}]*{JOIN}{_BREAKS}*")
_HYPHENATED = re.compile(
    rf"({HYPHEN})(?<={LETTER}.) ?[{LINE}{PAGE}][ {LINE}{PAGE}]*+(?=(.{{1,8}}))"
)
# A verse may also end in a dash, and then the next starts with a capital.
_AT_VERSE = re.compile(rf"({HYPHEN})(?<={LETTER}.) ?{VERSE}[ {VERSE}{LINE}{PAGE}]*+(?=(.))")
_GAP_IN_WORD = re.compile(rf"(?<={LETTER}){GAP}(?=[a-zß-ÿſ])")
_DAMAGED = re.compile(rf"(?<!{LETTER}){LETTER}*+(?:{LOST_LETTERS}{LETTER}*+)+")
OMISSION = "[…]"


class Token(NamedTuple):
    tag: Tag
    join: str  # the sides on which it has no space


def _at_note(match: re.Match[str]) -> str:
    """A note or a page break may stand inside a word, or be all that parts two."""
    return " " if match[1] in ".,;:!?" or (match[1].islower() and match[2].isupper()) else ""


def _at_verse(match: re.Match[str]) -> str:
    return match[1] + (LINE if match[2].islower() or match[1] != "-" else " ")


def _at_hyphen(match: re.Match[str], may_stay_open: bool) -> str:
    """Whether *dit-elle* keeps its hyphen shows only in the whole text."""
    joint = rejoined(match[1], match[2])
    return f"-{OPEN_BREAK}" if may_stay_open and match[1] == "-" and not joint else joint


def printed(text: str, is_paragraph: bool = False) -> str:
    """A paragraph keeps the line ends after hyphens that paragraphs.py must decide on."""
    text = " ".join(text.split())
    if VERSE in text:
        text = " ".join(_AT_VERSE.sub(_at_verse, text).replace(VERSE, " ").split())
    if not _MARK.search(text):
        return text
    text = _MEETING.sub(" ", text).replace(OPENS, "").replace(CLOSES, "")
    if NOTE in text:
        text = _AT_NOTE.sub(_at_note, text).replace(NOTE, "")
    text = " ".join(text.split())
    if JOIN in text:
        text = _UNBROKEN.sub("", text)
    has_gaps = GAP in text or LOST_LETTERS in text
    text = _HYPHENATED.sub(lambda match: _at_hyphen(match, is_paragraph and not has_gaps), text)
    if PAGE in text:
        text = _AT_NOTE.sub(_at_note, text.replace(PAGE, NOTE)).replace(NOTE, "")
    if has_gaps:  # the remains of a word would count as words
        text = _DAMAGED.sub(OMISSION, _GAP_IN_WORD.sub(LOST_LETTERS, text))
    return " ".join(_MARK.sub(" ", text).split()).replace(OPEN_BREAK, LINE_END)


def with_tokens(text: str, tokens: list[Token], spacing: Spacing) -> str:
    """Puts the tokens at their marks. Space between two of them is only the file's layout."""
    first, *between = printed(text).split(TOKEN)
    spaces = spacing.before([token.tag.form for token in tokens])
    parts = [first]
    for following, (token, after) in enumerate(zip(tokens, between, strict=True), 1):
        if following < len(tokens) and after in ("", " "):
            joined = token.join in ("right", "both") or tokens[following].join in ("left", "both")
            after = "" if joined else spaces[following]
        parts += (token.tag.form, after)
    return tagged("".join(parts), (token.tag for token in tokens))
