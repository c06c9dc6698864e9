"""Rich text, as word processors and OCR programs save it."""

import re
from collections.abc import Iterator

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document
from typetoken.corpus.formats.format import Format
from typetoken.files.inputs import InputFile
from typetoken.files.text import read_lines

_ESCAPED = re.compile(r"\\[\\{}]")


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


RTF = Format(rtf_documents, (".rtf",), rb"\{\\rtf")
