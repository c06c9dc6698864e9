"""Documents from TEI, streamed, with the names of a play's characters."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Metadata, in_blocks
from typetoken.corpus.formats.tei_header import header_metadata, text_of, year_of
from typetoken.corpus.formats.tei_text import RunningText
from typetoken.files.inputs import InputFile
from typetoken.files.xml import GrowingTree, local_name

_DESCRIPTION = re.compile(r"[,;:(\[].*", re.DOTALL)
_AND = re.compile(r" (?:und|and|et|e|y|en|&) ", re.IGNORECASE)
# A label that opens with one of these describes its speaker.
_DESCRIBING = re.compile(
    r"(?:der|die|das|des|ein(?:e[rs]?|ige)?|alle|beide|mehrere|viele|andere[rs]?|(?:sein|ihr)e?"
    r"|dessen|deren|zwei|drei|vier|(?:erst|zweit|dritt|viert|fünft)e[rs]?|er|sie|chor|stimmen?"
    r"|the|an?|all|both|two|first|second|third|chorus|le|la|les|l|une?|tous|il|el|los)\b|\d",
    re.IGNORECASE,
)
# What stands before a common noun, but seldom before a name.
_DETERMINER = re.compile(
    r"(?<!\w)(?:d(?:e[rmns]|ie|as)|(?:[kmsd]?ein|ihr|unser|eue?r|dies)(?:e[rmns]?)?|[vz][ou][mr]"
    r"|the|an?|my|your|his|her|our|l[ea]|les|une?|[mts](?:on|a)|il|el) (?-i:[a-zäöüß]+e[rn]? )?$",
    re.IGNORECASE,
)
MAX_WORDS, MAX_DETERMINED = 5, 0.4

LOOKAHEAD_CHARACTERS = 1_000_000  # so that a play's names are all known before its first line
_WORKS = ("TEI", "TEI.2")
# An edition may keep each chapter in a file of its own.
_FRAGMENTS = [f"{{http://www.tei-c.org/ns/1.0}}{name}" for name in ("text", "body", "div")]
_ID = "{http://www.w3.org/XML/1998/namespace}id"


def _names_in(label: str) -> list[str]:
    """*Paulo* in `Paulo, ein Maler.`, and none in `DER PRINZ.` A name keeps its titles."""
    names = []
    for part in _AND.split(_DESCRIPTION.sub("", " ".join(label.split()))):
        name = part.strip(" .!?*_–—-")
        if name[:1].isupper() and len(name.split()) <= MAX_WORDS and not _DESCRIBING.match(name):
            names.append(name.title() if name.isupper() else name)
    return [name for name in names if len(name) > 1]


def _is_a_name(name: str, text: str, if_unused: bool) -> bool:
    """Whether the play mostly uses it without an article: *Solina*, but not *die Herzogin*."""
    uses = [match.start() for match in re.finditer(rf"{re.escape(name)}\b", text)]
    determined = sum(bool(_DETERMINER.search(text, max(at - 25, 0), at)) for at in uses)
    return determined <= MAX_DETERMINED * len(uses) if uses else if_unused


def names_among(roles: Iterable[str], speakers: Iterable[str], text: str) -> list[str]:
    listed = dict.fromkeys(name for role in roles for name in _names_in(role))
    labelled = dict.fromkeys(name for label in speakers for name in _names_in(label))
    return [name for name in listed | labelled if _is_a_name(name, text, name in listed)]


def _children(tree: GrowingTree, element: Any) -> Iterator[Any]:
    return (part for part in tree.contents(element) if not isinstance(part, str))


class _Work:
    def __init__(self, tree: GrowingTree, element: Any, skip: Collection[str]) -> None:
        self._tree, self._element, self._skip = tree, element, skip
        self._text = RunningText(tree, skip)
        self._header: Any = None
        self._events: dict[str, int | None] = {}
        self._parts = _children(tree, element)
        self._inner: list[Any] = []  # the first work inside this one

    def documents(self) -> Iterator[Document]:
        lines = self._lines()
        opening = next(in_blocks(lines, LOOKAHEAD_CHARACTERS + 1, len), [])
        if opening or not self._inner:
            names = names_among(self._text.roles, self._text.speakers, "\n".join(opening))
            yield Document(self._metadata(), itertools.chain(opening, lines), names)
        for part in itertools.chain(self._inner, self._parts):
            yield from _documents(self._tree, part, self._skip)

    def _metadata(self) -> Metadata:
        fields = {} if self._header is None else header_metadata(self._header, self._events)
        fields = {"id": self._element.get(_ID)} | fields
        return {field: value for field, value in fields.items() if value}

    def _lines(self) -> Iterator[str]:
        if self._element.tag in _FRAGMENTS:
            yield from self._text.lines(self._element)
            return
        transcript: list[str] = []
        has_text = False
        for part in self._parts:
            name = local_name(part)
            if name == "teiHeader":
                self._read_header(self._tree.whole(part))
            elif name == "standOff":
                self._read_events(part)
            elif name == "sourceDoc":  # page by page; it counts only without a reading text
                transcript += self._text.lines(part)
            elif name == "text":
                for line in self._text.lines(part):
                    has_text = True
                    yield line
            elif name in _WORKS:
                self._inner.append(part)
                break
        yield from () if has_text else transcript

    def _read_header(self, header: Any) -> None:
        self._header = header
        if header.find(".//{*}correspDesc") is not None:  # a letter
            self._text.leave_out_commentary()
        self._text.roles += map(text_of, header.iterfind(".//{*}particDesc//{*}person/{*}persName"))

    def _read_events(self, annotations: Any) -> None:
        for part in _children(self._tree, annotations):
            if local_name(part) in ("listEvent", "event"):
                for event in self._tree.whole(part).iter("{*}event"):
                    self._events[event.get("type")] = year_of(event)


def _documents(tree: GrowingTree, element: Any, skip: Collection[str]) -> Iterator[Document]:
    if local_name(element) in _WORKS or (element is tree.root and element.tag in _FRAGMENTS):
        yield from _Work(tree, element, skip).documents()
    else:
        for child in _children(tree, element):
            yield from _documents(tree, child, skip)


def tei_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    has_documents = False
    with file.open() as stream:
        tree = GrowingTree(file, stream, [*(f"{{*}}{name}" for name in _WORKS), *_FRAGMENTS])
        if tree.root is not None:
            for document in _documents(tree, tree.root, reading.skip):
                has_documents = True
                yield document
            tree.pass_over(tree.root)  # a fault may lie at the very end
    if not has_documents:
        raise InputError(
            f"{file} is XML, but not TEI. Export its text, or leave it out of the corpus."
        )
