"""TEI's running text as it would be printed: which elements count, and how they meet."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from typetoken.core.progress import log
from typetoken.corpus.documents import Tag
from typetoken.corpus.formats import tei_marks as marks
from typetoken.corpus.formats.spacing import Spacing
from typetoken.corpus.formats.tei_cast import Cast, Turn
from typetoken.corpus.formats.tei_header import TextDates
from typetoken.corpus.reading.paragraphs import HYPHEN
from typetoken.files.xml import GrowingTree, id_of, local_name, text_of

MAX_PIECES = 200_000  # of a paragraph, which is cut at the next word or line after this many

# Not the work's running text: apparatus, page furniture, labels, and what the editor struck out.
_SOUNDS = {"pause", "vocal", "kinesic", "incident", "shift"}
_SKIPPED = {
    "teiHeader", "note", "fw", "figure", "formula", "rdg", "desc", "surplus", "index", "metamark",
    "listApp", "listWit", "wit", "witDetail", "listPlace", "listOrg", "interpGrp", "spanGrp",
    "linkGrp", "fs", "binaryObject", "am", *_SOUNDS,
}  # fmt: skip
_ONLY_FACTS = ("speaker", "castList", "listPerson", "titlePage")  # never text, so never skipped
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
    "author", "bibl", "q", "quote", "said", "foreign", "term", "seg",
}  # fmt: skip
_EDGES = (
    dict.fromkeys(_SPACED, (" ", " "))
    | dict.fromkeys(_NAMING, (marks.OPENS, marks.CLOSES))
    | {"line": (marks.LINE, marks.LINE), "l": (" ", marks.VERSE)}
)
_PREFERRED = ("corr", "reg", "expan", "lem")
_IN_WORD = re.compile("(?<!no)hyphen|inword", re.IGNORECASE)
_PART_OF_WORD = re.compile("syl|morph|char|letter", re.IGNORECASE)
_PAGES = re.compile("page|col|fol|leaf", re.IGNORECASE)
_NOTE_SIGN = re.compile(r"[\[(]?(?:\d{1,4}|[a-z]|[*†‡]+)[\])]?")
_BETWEEN_PARAGRAPHS = ("", "pb", "cb", "lb", "note", "fw", "anchor")
_PARTS = {"I": "right", "M": "both", "F": "left"}


class Line(NamedTuple):
    text: str
    turn: Turn | None


class _Deletion(NamedTuple):
    """What had been read when a `delSpan` began."""

    end: str
    turn: Turn | None
    lines: int
    pieces: list[str]
    tokens: list[marks.Token]
    lengths: tuple[int, int]


class RunningText:
    def __init__(self, tree: GrowingTree, skip: Collection[str], cast: Cast) -> None:
        self._tree, self._skipped = tree, {*_SKIPPED, *skip}
        self._divisions = _SKIPPED_DIVISIONS
        self._pieces: list[str] = []
        self._tokens: list[marks.Token] = []
        self._lines: list[Line] = []
        self._spacing, self._in_word, self._is_restored = Spacing(), False, False
        self._turn: Turn | None = None
        self._deletion: _Deletion | None = None
        self.skipped: set[str] = set()  # the elements that were met and left out
        self.dates = TextDates()
        # These are read as a whole.
        self._readers = {
            "w": self._token, "pc": self._token, "choice": self._choice, "app": self._apparatus,
            "gap": self._gap, "g": self._glyph, "sp": self._speech, "u": self._speech,
            "speaker": cast.add_label, "castList": cast.add, "listPerson": cast.add,
            "titlePage": self.dates.add, "interp": self.dates.add, "ref": self._reference,
            "del": self._deleted, "restore": self._restored, "delSpan": self._begin_deletion,
            "include": self._inclusion,
        } | dict.fromkeys(("lb", "pb", "cb", "gb", "milestone"), self._break)  # fmt: skip

    def leave_out_commentary(self) -> None:
        self._divisions = _SKIPPED_DIVISIONS | _EDITORS_DIVISIONS

    def lines(self, element: Any) -> Iterator[Line]:
        yield from self._stream(element)
        self._end_line()
        if self._deletion:
            log.warning(
                f"warning: {self._tree.file}: a delSpan ends at '{self._deletion.end}', which does "
                "not follow in the text. Its words are kept."
            )
            self._deletion = None
        yield from self._take_lines()

    def _take_lines(self) -> list[Line]:
        if self._deletion:
            return []
        lines, self._lines = self._lines, []
        return lines

    def _stream(self, element: Any) -> Iterator[Line]:
        name = local_name(element)
        if name in self._readers or self._tree.is_whole(element):
            self._read(self._tree.whole(element))
            if len(self._pieces) > MAX_PIECES and name in ("w", *_SPACED):
                self._end_line()
        else:
            if not self._leaves_out(element, name):
                self._edge(element, name, 0)
                for part in self._tree.contents(element):
                    if isinstance(part, str):
                        self._pieces.append(part)
                    else:
                        yield from self._stream(part)
                self._edge(element, name, 1)
            self._end_deletion_at(element)
        yield from self._take_lines()

    def _read(self, element: Any) -> None:
        name = local_name(element)
        if self._leaves_out(element, name):
            pass
        elif name in self._readers:
            self._readers[name](element)
        else:
            self._edge(element, name, 0)
            self._read_contents(element)
            self._edge(element, name, 1)
        if self._deletion:
            self._end_deletion_at(element)

    def _read_contents(self, element: Any) -> None:
        if text := element.text:
            self._pieces.append(text)
        for child in element:
            self._read(child)
            if tail := child.tail:
                self._pieces.append(tail)

    def _leaves_out(self, element: Any, name: str) -> bool:
        """Whether the element is skipped. If so, a space or a mark is put in its stead."""
        if name in self._skipped:
            self.skipped.add(name)
            if name in _ONLY_FACTS:
                return False
        elif name in _DIVISIONS:
            if re.sub("[^a-z]", "", element.get("type", "").lower()) not in self._divisions:
                return False
        elif name:
            return False
        if name in _BLOCKS or name in _SPACED or name in _SOUNDS:
            self._pieces.append(" ")
        elif name in ("note", "figure"):
            self._pieces.append(marks.NOTE)
        return True

    def _edge(self, element: Any, name: str, side: int) -> None:
        if name in _BLOCKS and not self._in_word:
            self._end_paragraph()
        elif name == "s" and side and self._tokens and not self._in_word:
            self._end_line()
        elif name == "seg" and (self._in_word or _PART_OF_WORD.match(element.get("type", ""))):
            pass
        elif name in _EDGES:
            self._pieces.append(_EDGES[name][side])

    def _end_paragraph(self) -> None:
        self._end_line()
        self._spacing.end_paragraph()

    def _end_line(self) -> None:
        text, tokens = "".join(self._pieces), self._tokens
        self._pieces, self._tokens = [], []
        if text.isspace() or not text:
            return
        if tokens:
            line = marks.with_tokens(text, tokens, self._spacing)
        else:
            line = marks.printed(text, is_paragraph=True)
        if line:
            self._lines.append(Line(line, self._turn))

    @property
    def _last_sign(self) -> str:
        return self._pieces[-1][-1:] if self._pieces else " "

    def _speech(self, speech: Any) -> None:
        """Its paragraphs run on across a stage direction or a heckle that is left out."""
        self._end_paragraph()
        outer, self._turn = self._turn, Turn.of(speech)
        paragraphs = ("p", "lg", "ab", "seg") if self._turn.element == "u" else ("p", "lg", "ab")
        self._pieces.append(speech.text or "")
        after_paragraph = runs_on = False
        for part in speech:
            name = local_name(part)
            is_paragraph = name in paragraphs and name not in self._skipped
            if name == "seg" and is_paragraph:  # amid other text, it is a phrase
                is_paragraph = not f"{speech.text or ''}{part.tail or ''}".strip()
                runs_on |= text_of(part)[:1].islower()
            if name in self._skipped and (name == "stage" or name in _SOUNDS):
                runs_on = True
            elif name not in _BETWEEN_PARAGRAPHS:
                if (is_paragraph or after_paragraph) and not runs_on:
                    self._end_paragraph()
                after_paragraph, runs_on = is_paragraph, False
            if is_paragraph:
                self._pieces.append(" ")
                self._read_contents(part)
                self._pieces.append(" ")
                self._end_deletion_at(part)
            else:
                self._read(part)
            self._pieces.append(part.tail or "")
        self._end_paragraph()
        self._turn = outer

    def _token(self, element: Any) -> None:
        is_hyphen = self._last_sign.isalpha() and re.fullmatch(HYPHEN, element.text or "")
        if self._in_word or is_hyphen:  # a part of a contraction, or of a word without a tag
            self._read_contents(element)
            return
        if len(element):
            outer, self._pieces, self._in_word = self._pieces, [], True
            self._read_contents(element)
            whole = re.sub(rf"(?<!\s)\s*{marks.LINE}", marks.JOIN, "".join(self._pieces))
            form, self._pieces, self._in_word = marks.printed(whole), outer, False
        elif not (form := element.text or "").isalnum():
            form = " ".join(form.split())
        if form:
            given = dict(element.items())
            tag = Tag(form, given.get("lemma", ""), given.get("pos") or given.get("type", ""))
            join = given.get("join") or _PARTS.get(given.get("part", ""), "")
            self._tokens.append(marks.Token(tag, join))
            self._pieces.append(marks.TOKEN)

    def _break(self, element: Any) -> None:
        style = " ".join(element.get(key, "") for key in ("rend", "rendition", "type"))
        if element.get("break") == "no" or _IN_WORD.search(style):
            self._pieces.append(marks.JOIN)
            return
        name = local_name(element)
        is_page = _PAGES.match(element.get("unit", "")) if name == "milestone" else name != "lb"
        self._pieces.append(marks.PAGE if is_page and element.get("break") != "yes" else marks.LINE)

    def _reference(self, element: Any) -> None:
        """A footnote's sign is no text, but the number in 'chapter 3' is."""
        sign = text_of(element)
        stands_out = not sign.isalnum() or self._last_sign not in " \n\t(["
        if _NOTE_SIGN.fullmatch(sign) and (stands_out or "note" in element.get("type", "").lower()):
            self._pieces.append(marks.NOTE)
        else:
            self._read_contents(element)

    def _deleted(self, element: Any) -> None:
        if self._is_restored:
            self._is_restored = False  # what was deleted before that stays so
            self._read_contents(element)
            self._is_restored = True
        else:
            for restored in element.iterfind("{*}restore"):
                self._read(restored)

    def _restored(self, element: Any) -> None:
        """It undoes a deletion, or a whole substitution."""
        for added in element.findall("{*}subst/{*}add"):
            added.clear(keep_tail=True)
        before, self._is_restored = self._is_restored, True
        self._read_contents(element)
        self._is_restored = before

    def _begin_deletion(self, element: Any) -> None:
        end = (element.get("spanTo") or element.get("to", "")).lstrip("#")
        if end and not self._deletion and not self._in_word:
            lengths = len(self._pieces), len(self._tokens)
            self._deletion = _Deletion(
                end, self._turn, len(self._lines), self._pieces, self._tokens, lengths
            )

    def _end_deletion_at(self, element: Any) -> None:
        """Takes back what was read since. Until then, the end may be missing."""
        if (since := self._deletion) and not self._in_word and id_of(element) == since.end:
            spans_lines = self._pieces is not since.pieces
            del self._lines[since.lines :]
            del since.pieces[since.lengths[0] :], since.tokens[since.lengths[1] :]
            self._pieces, self._tokens, self._deletion = since.pieces, since.tokens, None
            if spans_lines:
                turn, self._turn = self._turn, since.turn
                self._end_line()
                self._turn = turn

    def _choice(self, element: Any) -> None:
        self.skipped |= self._skipped.intersection(map(local_name, element))
        options = [
            child
            for child in element
            if local_name(child) not in self._skipped
            # An empty correction strikes a word, but an empty expansion was never filled in.
            and (local_name(child) != "expan" or text_of(child))
        ]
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
        self._pieces.append(marks.LOST_LETTERS if letters else " " if extent else marks.GAP)

    def _glyph(self, element: Any) -> None:
        if element.get("ref", "").startswith("char:EOL"):  # the Text Creation Partnership's hyphen
            self._pieces.append(marks.JOIN)
        else:
            self._read_contents(element)

    def _inclusion(self, element: Any) -> None:
        log.warning(
            f"warning: {self._tree.file}, line {element.sourceline}: '{element.get('href')}' is "
            "included here, and is read only if the corpus names it too."
        )
