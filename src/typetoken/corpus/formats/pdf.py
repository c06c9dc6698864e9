"""The text layer of a PDF, read by PDFium."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.documents import Document
from typetoken.corpus.formats.pages import as_blocks, running_text, without_furniture
from typetoken.files.inputs import InputFile

MAX_PAGES = 20_000
MAX_UNKNOWN = 0.2  # share of signs that stand for no letter
_REMEDY = "Have its text recognised, as with OCRmyPDF or Tesseract, or leave it out."
_HYPHEN_AND_LINE_END = "\ufffe"  # as PDFium marks them
_UNKNOWN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def _pages(file: InputFile, stream: Any) -> Iterator[tuple[str, bool]]:
    """Each page's text, and whether it has a picture."""
    import pypdfium2 as pdfium

    try:
        with closing(pdfium.PdfDocument(stream)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{file} has over {MAX_PAGES:,} pages. Divide it.")
            for page in document:
                with closing(page):
                    pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    yield page.get_textpage().get_text_range(), any(True for _ in pictures)
    except pdfium.PdfiumError as error:
        raise InputError(
            f"{file} is a damaged or locked PDF ({error}). Get it again, or save it without its "
            "password."
        ) from None


def pdf_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    with file.open() as stream:
        layers = list(_pages(file, stream if stream.seekable() else io.BytesIO(stream.read())))
    texts = [text.replace(_HYPHEN_AND_LINE_END, "-\n") for text, _ in layers]
    if sum(len(_UNKNOWN.findall(text)) for text in texts) > MAX_UNKNOWN * sum(map(len, texts)):
        raise InputError(f"{file} is a PDF whose fonts do not name their letters. {_REMEDY}")
    pages = without_furniture(as_blocks(text.splitlines()) for text in texts)
    # A library's scan often has a cover sheet, and a stamp on each page, that are text.
    copies = Counter(texts)
    is_bare = [not page or copies[text] > 2 for page, text in zip(pages, texts, strict=True)]
    scanned = sum(has_picture and is_bare[n] for n, (_, has_picture) in enumerate(layers))
    if scanned > len(pages) / 2 or not any(pages):
        raise InputError(f"{file} is a scan without text on all or most pages. {_REMEDY}")
    if scanned:
        log.warning(f"warning: {file}: {scanned} of {len(pages)} pages are pictures without text.")
    # Its author and dates are those of whoever made the file.
    yield Document({}, running_text(pages))
