"""Word's documents, with all tracked changes accepted, and rich text."""

import re
from collections.abc import Iterator
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines
from typetoken.files.xml import check_element_count, parse

_MAIN_PART = "string(*[substring-after(@Type, 'relationships/') = 'officeDocument']/@Target)"
_BODY = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}body"
# A text box comes twice, the second time for old programs.
_PARAGRAPHS = ".//w:p[.//w:r][not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"
_CONTENTS = ("TOC", "Verzeichnis")

_ESCAPED = re.compile(r"\\[\\{}]")


def _lines(body: Any) -> Iterator[str]:
    for paragraph in body.xpath(_PARAGRAPHS):
        if not (paragraph.style or "").startswith(_CONTENTS):
            runs = paragraph.xpath(_RUNS)
            texts = (run.text for run in runs if next(run.iterancestors("{*}p")) is paragraph)
            yield from (" ".join("".join(texts).split()), "")


def docx_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    from docx.oxml import parse_xml

    with file.open_zipped("Word document") as archive:
        try:
            name = parse(file, archive.read("_rels/.rels")).xpath(_MAIN_PART)
            markup = archive.read(name.lstrip("/"))
            check_element_count(markup, file)
            (body,) = parse_xml(markup).iterfind(_BODY)
        except InputError:
            raise
        except (KeyError, ValueError, SyntaxError, RuntimeError) as error:
            raise InputError(f"{file} is no Word document ({error}). Save it again.") from None
    # Its author and dates are those of whoever typed it.
    yield Document({}, _lines(body))


def _is_whole(content: str) -> bool:
    """A group that is never closed may hide all the text after it."""
    markup = _ESCAPED.sub("", content)
    is_closed = markup.count("{") <= markup.count("}") or "\\bin" in markup  # raw bytes follow that
    return content.startswith("{\\rtf") and content.endswith("}") and is_closed


def rtf_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    from striprtf.striprtf import rtf_to_text

    content = "\n".join(read_lines(file)).strip("\0 \n")
    if not _is_whole(content):
        raise InputError(f"{file} is no whole RTF document. Save it again.")
    # The library stops where the outermost group ends, so a surplus brace must find another.
    content = "{" * content.count("}") + content
    # The space means nothing, but keeps links from a pattern of the library that can take hours.
    content = content.replace("\\fldinst{", "\\fldinst {")
    try:
        text = rtf_to_text(content)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"{file} is broken RTF ({error}). Save it as .docx.") from None
    yield Document({}, text.replace("|", "\n").splitlines())  # the library ends cells with a bar
