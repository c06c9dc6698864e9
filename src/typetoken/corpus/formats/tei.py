"""Documents from TEI, streamed: one for each work, or for each of its speakers."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.documents import DATE_FIELDS, PLAY_FIELD, Document, Metadata, in_blocks
from typetoken.corpus.formats.tei_cast import Cast, Turn
from typetoken.corpus.formats.tei_header import header_metadata, work_date
from typetoken.corpus.formats.tei_text import Line, RunningText
from typetoken.files.inputs import InputFile
from typetoken.files.xml import GrowingTree, id_of, local_name, text_of

LOOKAHEAD_CHARACTERS = 1_000_000  # so that a play's names are all known before its first line
TEI_SUFFIXES = (".xml", ".tei")
_WORKS = ("TEI", "TEI.2")
_CORPORA = ("teiCorpus", "teiCorpus.2")
_TEI = "{http://www.tei-c.org/ns/1.0}"
# An edition may keep each chapter in a file of its own, and a corpus each part of its header.
_FRAGMENTS = [f"{_TEI}{name}" for name in ("text", "body", "div")]
_HEADER_PARTS = [f"{_TEI}{name}" for name in ("listPerson", "listOrg", "taxonomy")]
_INHERITED = ("author", "genre")
_UNSPOKEN = ("stage", "head")
_OF_THE_WORK = ("id", "title", "author", "genre", *DATE_FIELDS)


class _Setting(NamedTuple):
    """What a work is read in."""

    tree: GrowingTree
    reading: Reading
    cast: Cast
    numbers: Iterator[int]  # for the works of the file
    headers: tuple[Any, ...] = ()  # of the corpora round it, the innermost first


def _children(tree: GrowingTree, element: Any) -> Iterator[Any]:
    return (part for part in tree.contents(element) if not isinstance(part, str))


def _paragraphs(lines: Iterable[Line]) -> Iterator[str]:
    return (text for line in lines for text in (line.text, ""))


class _Work:
    def __init__(self, setting: _Setting, element: Any) -> None:
        self._setting, self._tree, self._element = setting, setting.tree, element
        self._number = next(setting.numbers)
        self._by_speaker = setting.reading.documents == "speakers"
        self._cast = Cast(setting.cast)
        skip = [*setting.reading.skip, *(_UNSPOKEN if self._by_speaker else ())]
        self._text = RunningText(self._tree, skip, self._cast)
        self._header: Any = None
        self._parts = _children(self._tree, element)
        self._inner: list[Any] = []  # the first work inside this one

    def documents(self) -> Iterator[Document]:
        lines = self._lines()
        opening = next(in_blocks(lines, LOOKAHEAD_CHARACTERS + 1, lambda line: len(line.text)), [])
        if self._by_speaker:
            opening += lines
        if opening or not self._inner:
            whole = self._whole(opening, lines)
            yield from self._speakers(whole, opening) if self._by_speaker else [whole]
        headers = [] if self._header is None else [self._header]
        inner = self._setting._replace(cast=self._cast, headers=(*headers, *self._setting.headers))
        for part in itertools.chain(self._inner, self._parts):
            yield from _documents(inner, part)

    def _whole(self, opening: list[Line], rest: Iterable[Line]) -> Document:
        fields: Metadata = {"id": id_of(self._element)}
        fields |= {} if self._header is None else header_metadata(self._header)
        for outer in map(header_metadata, self._setting.headers):
            fields |= {name: fields.get(name) or outer[name] for name in _INHERITED}
        dated = work_date(self._header, self._setting.headers, self._text.dates)
        fields |= {"year": dated.year, "date": dated.day}
        text = "\n".join(_paragraphs(opening))[: 2 * LOOKAHEAD_CHARACTERS]
        return Document(
            {name: value for name, value in fields.items() if value},
            _paragraphs(itertools.chain(opening, rest)),
            self._cast.names(text),
            dated.origin,
            self._text.skipped,
        )

    def _speakers(self, whole: Document, lines: list[Line]) -> Iterator[Document]:
        spoken = sum(len(line.text) for line in lines if line.turn)
        if not spoken:
            self._warn("it has no speeches (sp or u), so it is one document without a speaker.")
            yield whole
            return
        if (share := spoken / sum(len(line.text) for line in lines)) < 0.5:
            self._warn(f"only {share:.0%} of the text is speech, and the rest is left out.")
        keys = self._cast.identify(dict.fromkeys(line.turn for line in lines if line.turn))
        parts: dict[object, tuple[Turn, list[Line]]] = {}
        for line in lines:
            if turn := line.turn:
                parts.setdefault((keys[turn], turn.facts), (turn, []))[1].append(line)
        pointed = {key for turn, who in keys.items() if "#" in turn.who for key in who}
        if unlisted := sorted(key for key in pointed if not self._cast.lists(key)):
            self._warn(
                f"{len(unlisted):,} speaker(s) are in no list of persons, so their sex is not "
                "known. If another file lists them, name it under 'metadata'."
            )
        day = str(whole.metadata.get("date") or whole.metadata.get("year", ""))
        names, play = whole.names, id_of(self._element) or self._tree.file.name
        if not id_of(self._element) and self._element is not self._tree.root:
            play += f", work {self._number}"
        for turn, speech in parts.values():
            facts = self._cast.facts(keys[turn], turn, day)
            fields = whole.metadata | {k: v for k, v in facts.items() if k not in _OF_THE_WORK}
            if turn.is_debate:
                fields.pop("author", None)
                fields |= {"author": facts["speaker"]} if facts else {}
            else:
                fields[PLAY_FIELD] = play
            yield whole._replace(metadata=fields, lines=_paragraphs(speech), names=names)
            names = ()

    def _warn(self, fault: str) -> None:
        log.warning(f"warning: {self._tree.file}, line {self._element.sourceline}: {fault}")

    def _lines(self) -> Iterator[Line]:
        if self._element.tag in _FRAGMENTS:
            yield from self._text.lines(self._element)
            return
        transcript: list[Line] = []
        has_text = False
        for part in self._parts:
            name = local_name(part)
            if name == "teiHeader":
                self._read_header(self._tree.whole(part))
            elif name == "standOff":
                self._read_annotations(part)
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
        self._cast.add(header)
        self._cast.roles += map(text_of, header.iterfind(".//{*}particDesc//{*}person/{*}persName"))

    def _read_annotations(self, annotations: Any) -> None:
        for part in _children(self._tree, annotations):
            if local_name(part) in ("listEvent", "event"):
                self._text.dates.add(self._tree.whole(part))
            elif local_name(part) in ("listPerson", "listOrg") and self._by_speaker:
                self._cast.add(self._tree.whole(part))


def _documents(setting: _Setting, element: Any) -> Iterator[Document]:
    tree = setting.tree
    if local_name(element) in _WORKS or (element is tree.root and element.tag in _FRAGMENTS):
        yield from _Work(setting, element).documents()
        return
    included = 0
    for child in _children(tree, element):
        if local_name(child) == "teiHeader":
            header = tree.whole(child)
            setting = setting._replace(cast=Cast(setting.cast), headers=(header, *setting.headers))
            setting.cast.add(header)
        elif local_name(child) == "include":
            included += 1
        else:
            yield from _documents(setting, child)
    if included:
        log.warning(
            f"warning: {tree.file} includes {included:,} file(s), which are read only if the "
            "corpus names them too."
        )


def _tree(file: InputFile, stream: Any) -> GrowingTree:
    roots = [f"{{*}}{name}" for name in (*_WORKS, *_CORPORA)]
    return GrowingTree(file, stream, [*roots, *_FRAGMENTS, *_HEADER_PARTS])


def read_cast(files: Iterable[InputFile]) -> Cast:
    """From lists of persons and parties that a corpus keeps apart, or from its header."""
    cast = Cast()
    for file in files:
        with file.open() as stream:
            if (tree := _tree(file, stream)).root is None:
                raise InputError(f"{file} is no TEI list of persons. Correct 'metadata'.")
            parts = [tree.root] if tree.root.tag in _HEADER_PARTS else _children(tree, tree.root)
            for part in itertools.islice(parts, 1):
                cast.add(tree.whole(part))
    return cast


def tei_documents(
    file: InputFile, reading: Reading, cast: Cast | None = None
) -> Iterator[Document]:
    is_tei = False
    with file.open() as stream:
        tree = _tree(file, stream)
        if tree.root is not None:
            is_tei = local_name(tree.root) in _CORPORA or tree.root.tag in _HEADER_PARTS
            setting = _Setting(tree, reading, cast or Cast(), itertools.count(1))
            for document in _documents(setting, tree.root):
                is_tei = True
                yield document
            tree.pass_over(tree.root)  # a fault may lie at the very end
    if not is_tei:
        raise InputError(
            f"{file} is XML, but not TEI. Export its text, or leave it out of the corpus."
        )
