"""XML, read without ever loading a DTD or an external entity.

libxml2 refuses more than 256 levels of nesting, a text node over 10 MB, and entity bombs.
"""

import html.entities
import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from lxml import etree

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile

BLOCK_BYTES = 1 << 18
MAX_OPENING_BYTES = 10_000_000  # before the first element that is looked for
MAX_ELEMENTS = 2_000_000  # of a tree that is held in memory, where each takes 130 bytes or more
MAX_WHOLE_BYTES = 500_000_000
OPENING_BYTES = 4096
# What may come before the first element of XML or HTML.
PROLOGUE = rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+"
_BYTE_ORDER_MARK = re.compile(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)+")
_SAFE = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}


@cache
def _standard_entities() -> str:
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(sign)};" for sign in text)}">'
        for name, text in html.entities.html5.items()
        if name.endswith(";") and name[:-1] not in ("lt", "gt", "amp", "apos", "quot")
    )


class _StandardDtd(etree.Resolver):  # type: ignore[misc]
    """Stands in for any DTD. What older files want of theirs is letters such as &uuml;."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(_standard_entities(), context)


@contextmanager
def _explaining_syntax_errors(file: InputFile) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line")[0].partition(", use XML_PARSE")[0].strip()
        raise InputError(
            f"{file}, line {error.lineno}: broken XML ({cause}). The file must be well-formed, in "
            "the encoding that it declares, at most 256 levels deep, and need no outside entity."
        ) from None


def local_name(element: Any) -> str:
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def text_of(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def id_of(element: Any) -> str:
    return str(element.get("{http://www.w3.org/XML/1998/namespace}id") or element.get("id", ""))


def check_element_count(markup: bytes, origin: object) -> None:
    """Refuses XML or HTML whose tree would fill the memory, before it is parsed."""
    if markup.count(b"<") - markup.count(b"</") > MAX_ELEMENTS:
        raise InputError(
            f"{origin} has over {MAX_ELEMENTS:,} elements of markup. "
            "Divide it, or save it as plain text."
        )


def parse(file: InputFile, content: bytes) -> Any:
    """The tree of `content`, which is a small part of the file."""
    check_element_count(content, file)
    with _explaining_syntax_errors(file):
        return etree.fromstring(content, etree.XMLParser(**_SAFE))


def whole_tree(file: InputFile) -> Any:
    """The tree of a file that is small by its kind, such as one page."""
    with file.open() as stream:
        blocks = iter(lambda: stream.read(BLOCK_BYTES), b"")
        content = b"".join(itertools.islice(blocks, MAX_WHOLE_BYTES // BLOCK_BYTES))
        if stream.read(1):
            raise InputError(f"{file} has over {MAX_WHOLE_BYTES // 10**6} MB of XML. Divide it.")
    return parse(file, content.lstrip(b" \t\r\n"))


def opening(file: InputFile) -> bytes:
    """The first bytes, alike in any encoding and with any line ends."""
    with file.open() as stream:
        start = stream.read(OPENING_BYTES)
    # Without its zeros, UTF-16 opens like any other encoding.
    start = _BYTE_ORDER_MARK.sub(b"", start.replace(b"\0", b"")).lstrip()
    return re.sub(rb"\r\n?", b"\n", start)


def root_pattern(*names: str) -> bytes:
    return PROLOGUE + rb"<(?:\w+:)?(?:%s)\b" % "|".join(names).encode()


def opens_with(file: InputFile, *names: str) -> bool:
    """Whether the root element has one of the names."""
    return bool(re.match(root_pattern(*names), opening(file), re.DOTALL))


def elements(file: InputFile, tag: str) -> Iterator[Any]:
    """The elements of that name, streamed."""
    with file.open() as stream, _explaining_syntax_errors(file):
        for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", **_SAFE):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


class GrowingTree:
    """A tree that is parsed only as far as it is walked, and forgets what lies behind."""

    def __init__(self, file: InputFile, stream: Any, expected: Sequence[str]) -> None:
        """`root` is None unless one of the `expected` tags comes early."""
        self.file, self._stream, self._bytes, self._ended = file, stream, 0, False
        self._parser = etree.XMLPullParser(
            ["start"], tag=expected, encoding=file.encoding, collect_ids=False,
            remove_comments=True, remove_pis=True, **_SAFE | {"load_dtd": True},
        )  # fmt: skip
        self._parser.resolvers.add(_StandardDtd())
        self.root: Any = None
        while self.root is None and not self._ended and self._bytes < MAX_OPENING_BYTES:
            self._grow()

    def _grow(self) -> None:
        with self.file.explaining_errors():
            block = self._stream.read(BLOCK_BYTES)
        with _explaining_syntax_errors(self.file):
            self._parser.feed(block if self._bytes else block.lstrip(b" \t\r\n"))
            self._bytes += len(block)
            self._ended = len(block) < BLOCK_BYTES
            if self._ended:
                self._parser.close()
        for _, element in self._parser.read_events():
            self.root = element.getroottree().getroot()

    def is_whole(self, element: Any) -> bool:
        """Whether the element and its tail have been parsed to their end."""
        while not self._ended and element is not None and element.getnext() is None:
            element = element.getparent()
        return element is not None

    def whole(self, element: Any) -> Any:
        while not self.is_whole(element):
            self._grow()
        return element

    def contents(self, element: Any) -> Iterator[Any]:
        """Its texts and children in turn. A child need not be whole, and is dropped afterwards."""
        while next(iter(element), None) is None and not self.is_whole(element):
            self._grow()
        if element.text:
            yield element.text
        while (child := next(iter(element), None)) is not None:
            yield child
            self.pass_over(child)
            if child.tail:
                yield child.tail
            element.remove(child)

    def pass_over(self, element: Any) -> None:
        """Reads to its end without keeping it."""
        while not self.is_whole(element):
            inner = element
            while len(inner):  # the parser still writes to each last child
                del inner[:-1]
                inner = inner[0]
            self._grow()
