"""TEI's running text as it would be printed: which elements count, and how they meet."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from typetoken.core.progress import log
from typetoken.corpus.documents import Tag, tagged
from typetoken.corpus.formats.spacing import Spacing
from typetoken.corpus.formats.tei_header import text_of
from typetoken.corpus.reading.paragraphs import HYPHEN, LETTER, rejoined
from typetoken.files.xml import GrowingTree, local_name

# Marks that XML itself cannot hold.
LINE, JOIN, PAGE, TOKEN, OPENS, CLOSES, NOTE, GAP, LOST_LETTERS = map(chr, (*range(1, 9), 14))
_MARK = re.compile(f"[{LINE}{JOIN}{PAGE}{OPENS}{CLOSES}{NOTE}{GAP}{LOST_LETTERS}]")
_MEETING = re.compile(rf"{CLOSES}{NOTE}*{OPENS}")
_AT_NOTE = re.compile(rf"(?<=([^\s{LINE}{PAGE}{JOIN}{NOTE}])){NOTE}++(?=(\w))")
_BREAKS = f"[ {LINE}{PAGE}{JOIN}]"
_UNBROKEN = re.compile(rf"{HYPHEN}?(?<!{_BREAKS})[ {LINE}{PAGE}]*{JOIN}{_BREAKS}*")
_HYPHENATED = re.compile(rf"(?<={LETTER})({HYPHEN}) ?[{LINE}{PAGE}][ {LINE}{PAGE}]*+(?=(.{{1,8}}))")
_GAP_IN_WORD = re.compile(rf"(?<={LETTER}){GAP}(?=[a-zß-ÿſ])")
_DAMAGED = re.compile(rf"(?<!{LETTER}){LETTER}*+(?:{LOST_LETTERS}{LETTER}*+)+")
OMISSION = "[…]"

MAX_PIECES = 200_000  # of a paragraph, which is cut at the next word or line after this many

# Not the work's running text: apparatus, page furniture, labels, and what the editor struck out.
_SKIPPED = {
    "teiHeader", "note", "fw", "figure", "formula", "titlePage", "del", "rdg", "desc", "surplus",
    "index", "metamark", "listApp", "listWit", "wit", "witDetail", "listPerson", "listPlace",
    "listOrg", "interpGrp", "spanGrp", "linkGrp", "fs", "binaryObject", "am",
}  # fmt: skip
_SKIPPED_DIVISIONS = {
    "notes", "titlepage", "contents", "tableofcontents", "toc", "imprint", "imprimatur", "index",
    "advertisement", "publishersadvertisement", "errata", "apparatus",
}  # fmt: skip
_EDITORS_DIVISIONS = {"comment", "commentary", "editorial"}  # in an edition of letters
_DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
_BLOCKS = {
    "p", "ab", "head", "sp", "stage", "lg", "item", "row", "cell", "label", "trailer", "opener",
    "closer", "salute", "signed", "dateline", "byline", "argument", "epigraph", "front", "body",
    "back", "text", "postscript", "u", "zone", "titlePart", "docAuthor", "docImprint", *_DIVISIONS,
}  # fmt: skip
_SPACED = {"l", "space", "s", "addrLine", "address"}
# Two of these that meet are two words, though letters may be added to one: <name>Eva</name>s.
_NAMING = {
    "name", "persName", "forename", "surname", "roleName", "addName", "nameLink", "genName",
    "placeName", "settlement", "country", "orgName", "rs", "date", "time", "measure", "title",
    "author", "bibl", "q", "quote", "said", "foreign", "term",
}  # fmt: skip
_EDGES = (
    dict.fromkeys(_SPACED, (" ", " "))
    | dict.fromkeys(_NAMING, (OPENS, CLOSES))
    | {"line": (LINE, LINE)}
)
_PREFERRED = ("corr", "reg", "expan", "lem")
_IN_WORD = re.compile("(?<!no)hyphen|inword", re.IGNORECASE)
_PARTS = {"I": "right", "M": "both", "F": "left"}


class Token(NamedTuple):
    tag: Tag
    join: str  # the sides on which it has no space


def _at_note(match: re.Match[str]) -> str:
    """A note may stand inside a word, or be all that parts two."""
    return " " if match[1] in ".,;:!?" or (match[1].islower() and match[2].isupper()) else ""


def printed(text: str) -> str:
    text = " ".join(text.split())
    if not _MARK.search(text):
        return text
    text = _MEETING.sub(" ", text).replace(OPENS, "").replace(CLOSES, "")
    if NOTE in text:
        text = _AT_NOTE.sub(_at_note, text).replace(NOTE, "")
    text = " ".join(text.split())
    if JOIN in text:
        text = _UNBROKEN.sub("", text)
    text = _HYPHENATED.sub(lambda match: rejoined(match[1], match[2]), text).replace(PAGE, "")
    if GAP in text or LOST_LETTERS in text:  # the remains of a word would count as words
        text = _DAMAGED.sub(OMISSION, _GAP_IN_WORD.sub(LOST_LETTERS, text))
    return " ".join(_MARK.sub(" ", text).split())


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


class RunningText:
    def __init__(self, tree: GrowingTree, skip: Collection[str]) -> None:
        self._tree, self._skipped = tree, {*_SKIPPED, *skip}
        self._divisions = _SKIPPED_DIVISIONS
        self._pieces: list[str] = []
        self._tokens: list[Token] = []
        self._lines: list[str] = []
        self._spacing, self._in_word = Spacing(), False
        self.roles: list[str] = []
        self.speakers: dict[str, None] = {}
        # These are read as a whole.
        self._readers = {
            "w": self._token, "pc": self._token, "lb": self._break, "pb": self._break,
            "cb": self._break, "choice": self._choice, "app": self._apparatus, "gap": self._gap,
            "g": self._glyph, "speaker": self._speaker, "castList": self._cast,
            "include": self._inclusion,
        }  # fmt: skip

    def leave_out_commentary(self) -> None:
        self._divisions = _SKIPPED_DIVISIONS | _EDITORS_DIVISIONS

    def lines(self, element: Any) -> Iterator[str]:
        yield from self._stream(element)
        self._end_line()
        yield from self._take_lines()

    def _take_lines(self) -> list[str]:
        lines, self._lines = self._lines, []
        return lines

    def _stream(self, element: Any) -> Iterator[str]:
        name = local_name(element)
        if self._leaves_out(element, name):
            return
        if name in self._readers or self._tree.is_whole(element):
            self._read(self._tree.whole(element))
            if len(self._pieces) > MAX_PIECES and (name == "w" or self._pieces[-1] == " "):
                self._end_line()
        else:
            self._edge(name, 0)
            for part in self._tree.contents(element):
                if isinstance(part, str):
                    self._pieces.append(part)
                else:
                    yield from self._stream(part)
            self._edge(name, 1)
        yield from self._take_lines()

    def _read(self, element: Any) -> None:
        name = local_name(element)
        if self._leaves_out(element, name):
            return
        if name in self._readers:
            self._readers[name](element)
        else:
            self._edge(name, 0)
            self._read_contents(element)
            self._edge(name, 1)

    def _read_contents(self, element: Any) -> None:
        if text := element.text:
            self._pieces.append(text)
        for child in element:
            self._read(child)
            if tail := child.tail:
                self._pieces.append(tail)

    def _leaves_out(self, element: Any, name: str) -> bool:
        """Whether the element is skipped. If so, a space or a mark is put in its stead."""
        if name in _DIVISIONS and name not in self._skipped:
            if re.sub("[^a-z]", "", element.get("type", "").lower()) not in self._divisions:
                return False
        elif name and (name not in self._skipped or name in ("speaker", "castList")):
            return False
        if name in _BLOCKS or name in _SPACED:
            self._pieces.append(" ")
        elif name in ("note", "figure"):
            self._pieces.append(NOTE)
        return True

    def _edge(self, name: str, side: int) -> None:
        if name in _BLOCKS and not self._in_word:
            self._end_line()
            self._spacing.end_paragraph()
        elif name == "s" and side and self._tokens and not self._in_word:
            self._end_line()
        elif name in _EDGES:
            self._pieces.append(_EDGES[name][side])

    def _end_line(self) -> None:
        text = "".join(self._pieces)
        line = with_tokens(text, self._tokens, self._spacing) if self._tokens else printed(text)
        self._pieces, self._tokens = [], []
        if line:
            self._lines += (line, "")

    def _token(self, element: Any) -> None:
        if self._in_word:  # a part of a contraction
            self._read_contents(element)
            return
        if len(element):
            outer, self._pieces, self._in_word = self._pieces, [], True
            self._read_contents(element)
            whole = re.sub(rf"(?<!\s)\s*{LINE}", JOIN, "".join(self._pieces))
            form, self._pieces, self._in_word = printed(whole), outer, False
        elif not (form := element.text or "").isalnum():
            form = " ".join(form.split())
        if form:
            given = dict(element.items())
            tag = Tag(form, given.get("lemma", ""), given.get("pos") or given.get("type", ""))
            join = given.get("join") or _PARTS.get(given.get("part", ""), "")
            self._tokens.append(Token(tag, join))
            self._pieces.append(TOKEN)

    def _break(self, element: Any) -> None:
        style = " ".join(element.get(key, "") for key in ("rend", "rendition", "type"))
        if element.get("break") == "no" or _IN_WORD.search(style):
            self._pieces.append(JOIN)
        else:
            self._pieces.append(LINE if local_name(element) == "lb" else PAGE)

    def _choice(self, element: Any) -> None:
        options = [child for child in element if local_name(child) not in self._skipped]
        preferred = (option for option in options if local_name(option) in _PREFERRED)
        if options:
            self._read(next(preferred, options[0]))

    def _apparatus(self, element: Any) -> None:
        """The editor's reading, or else the first. With `from`, the text stands outside."""
        paths = ("{*}lem", "{*}rdgGrp/{*}lem", "{*}rdg", "{*}rdgGrp/{*}rdg")
        readings = [reading for path in paths for reading in element.iterfind(path)]
        if readings and element.get("from") is None:
            self._read_contents(readings[0])

    def _gap(self, element: Any) -> None:
        extent = element.get("unit", "") + element.get("extent", "")
        letters = re.search("letter|char", extent)
        self._pieces.append(LOST_LETTERS if letters else " " if extent else GAP)

    def _glyph(self, element: Any) -> None:
        if element.get("ref", "").startswith("char:EOL"):  # the Text Creation Partnership's hyphen
            self._pieces.append(JOIN)
        else:
            self._read_contents(element)

    def _speaker(self, element: Any) -> None:
        self.speakers[_label(element)] = None

    def _cast(self, element: Any) -> None:
        for item in element.iter("{*}castItem"):
            self.roles += map(_label, item.findall(".//{*}role") or [item])

    def _inclusion(self, element: Any) -> None:
        log.warning(
            f"warning: {self._tree.file}, line {element.sourceline}: '{element.get('href')}' is "
            "included here, and is read only if the corpus names it too."
        )


def _label(element: Any) -> str:
    words = element.findall(".//{*}w")
    return " ".join(map(text_of, words)) if words else text_of(element)
