"""Lines of text from files as people save them: any common encoding, any line end."""

import codecs
import html
import html.entities
import io
import itertools
import re
from collections.abc import Iterator

import chardet

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile

MAX_LINE_CHARACTERS = 50_000_000
BLOCK_BYTES = 1 << 20

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN, _CENTRAL = ("cp1252", "mac-roman", "cp850"), ("cp1250", "iso8859-2")
CODE_PAGES = {
    "czech": _CENTRAL, "polish": _CENTRAL, "slovene": _CENTRAL, "estonian": ("cp1257",),
    "greek": ("cp1253", "iso8859-7"), "russian": ("cp1251", "koi8-r", "cp866"),
    "turkish": ("cp1254",), "malayalam": (),
}  # fmt: skip
_UTF8_LETTERS = re.compile(
    rb"[a-z]\xc3[\x9f-\xbf]|\xc3[\x84\x96\x9c\xa0-\xbf][a-z]|\xe2\x80[\x93\x99\x9c\x9e]"
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,32};)")
_REMEDY = "Save it as UTF-8, or name its 'encoding' in the config."


def _entity(match: re.Match[str]) -> str:
    is_known = match[1][0] == "#" or match[1] in html.entities.html5
    return html.unescape(f"&{match[1]}") if is_known else match[0].replace("&amp;", "&")


def without_entities(text: str) -> str:
    """`café` for `caf&eacute;`. html.unescape alone would also find `&not` in `Sinn&noten`."""
    return _ENTITY.sub(_entity, text) if "&" in text else text


def _sample(file: InputFile) -> bytes:
    """The first block that is more than ASCII."""
    with file.open() as stream:
        blocks = iter(lambda: stream.read(BLOCK_BYTES), b"")
        sample = next((b for b in blocks if not b.isascii() or b"\0" in b), b"")
        return bytes(sample + stream.read(4))  # the rest of a letter


def is_mostly_utf8(file: InputFile) -> bool:
    text = _sample(file).decode(errors="replace")
    return "\0" not in text and 2 * text.count("\ufffd") <= len(re.findall("[^\0-\x7f]", text))


def encoding_of(file: InputFile) -> str:
    sample = _sample(file)
    candidates = (*_UNICODE, *CODE_PAGES.get(file.language, _WESTERN))
    encoding = chardet.detect(
        sample, max_bytes=BLOCK_BYTES + 4, include_encodings=candidates, no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]  # fmt: skip
    if encoding is None:
        raise InputError(f"{file} is a document, image or archive. Export it as plain text.")
    if encoding not in _UNICODE and _UTF8_LETTERS.search(sample):
        raise InputError(f"{file} mixes UTF-8 with another encoding. {_REMEDY}")
    return encoding


def read_lines(file: InputFile, errors: str = "strict") -> Iterator[str]:
    """The lines without their ends. A line ends with LF, CRLF or CR."""
    encoding = file.encoding or encoding_of(file)
    characters = codecs.getincrementaldecoder(encoding)(errors)
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    with file.open() as stream:
        line, rest = 1, ""
        for block in itertools.chain(iter(lambda: stream.read(BLOCK_BYTES), b""), [b""]):
            try:
                text = rest + decoder.decode(block, final=not block).replace("\ufeff", "")
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                raise InputError(
                    f"{file}, line {line}: this is not valid {encoding}. {_REMEDY}"
                ) from None
            *whole, rest = text.split("\n")
            if len(whole[0] if whole else rest) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{file}, line {line}: the line has over {MAX_LINE_CHARACTERS:,} characters. "
                    "Put paragraphs or records on lines of their own."
                )
            yield from whole
            line += len(whole)
        if rest := rest.removesuffix("\x1a"):  # DOS ends a file with Ctrl-Z
            yield rest
