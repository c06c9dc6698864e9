"""Word's documents, as they read with all tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from typetoken.config.schema import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document
from typetoken.corpus.formats.format import Format
from typetoken.files.inputs import InputFile
from typetoken.files.xml import check_element_count, parse

_MAIN_PART = "string(*[substring-after(@Type, 'relationships/') = 'officeDocument']/@Target)"
_BODY = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}body"
# A text box comes twice, the second time for old programs.
_PARAGRAPHS = ".//w:p[.//w:r][not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"
_CONTENTS = ("TOC", "Verzeichnis")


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


DOCX = Format(docx_documents, (".docx",))
