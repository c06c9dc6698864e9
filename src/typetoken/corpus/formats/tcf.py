"""WebLicht's Text Corpus Format, whose layers of annotation point to the tokens."""

from collections.abc import Iterator
from typing import Any

from typetoken.config.sources import Reading
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Document, Tag, tagged
from typetoken.corpus.formats.annotated import UNKNOWN, is_overlong
from typetoken.corpus.formats.spacing import Spacing
from typetoken.files.inputs import InputFile
from typetoken.files.xml import whole_tree

MAX_SKIPPED = 100  # characters between two tokens in the text


def _layer(corpus: Any, path: str) -> dict[str, str]:
    return {
        token: value
        for entry in corpus.iterfind(path)
        if (value := (entry.text or "").strip()) not in UNKNOWN
        for token in entry.get("tokenIDs", "").split()
    }


def _glued(forms: list[str], text: str) -> list[bool] | None:
    """Whether each token follows without a space. None if the text does not have them all."""
    glued, end = [], 0
    for form in forms:
        if (start := text.find(form, end, end + MAX_SKIPPED + len(form))) < 0:
            return None
        glued.append(start == end)
        end = start + len(form)
    return glued


def _sentences(corpus: Any, text: str) -> Iterator[str]:
    tokens = corpus.findall("{*}tokens/{*}token")
    lemmas, classes = _layer(corpus, "{*}lemmas/{*}lemma"), _layer(corpus, "{*}POStags/{*}tag")
    sentences = corpus.iterfind("{*}sentences/{*}sentence")
    last = {name for entry in sentences for name in entry.get("tokenIDs", "").split()[-1:]}
    forms, spacing, start = [(token.text or "").strip() for token in tokens], Spacing(), 0
    ids, glued = [token.get("ID") for token in tokens], _glued(forms, text)
    for end, (name, form) in enumerate(zip(ids, forms, strict=True), 1):
        if name in last or is_overlong(end - start, form) or end == len(tokens):
            span, start = range(start, end), end
            tags = [Tag(forms[n], lemmas.get(ids[n], ""), classes.get(ids[n], "")) for n in span]
            if glued:
                line = "".join(forms[n] if glued[n] else f" {forms[n]}" for n in span).strip()
            else:
                line = spacing.printed([tag.form for tag in tags])
            yield tagged(line, tags)


def tcf_documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    if (corpus := whole_tree(file).find("{*}TextCorpus")) is None:
        raise InputError(f"{file} is TCF without a TextCorpus. Leave it out of the corpus.")
    text = corpus.findtext("{*}text") or ""
    has_tokens = corpus.find("{*}tokens/{*}token") is not None
    yield Document({}, _sentences(corpus, text) if has_tokens else text.splitlines())
