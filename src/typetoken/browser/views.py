"""What each page asks, and what its template shows beside the replies."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from typetoken.browser.address import Address
from typetoken.browser.live_study import Snapshot
from typetoken.config.extras import Comparison
from typetoken.config.questions import KINDS, Question, saved_questions
from typetoken.core.errors import InputError
from typetoken.corpus.documents import field_named
from typetoken.corpus.index.tokens import PRINTED
from typetoken.corpus.selections.fields import number_in, value_of, width_for
from typetoken.corpus.terms.forms import SHORTEST_STEM
from typetoken.explore.study_files import ComparedGroups
from typetoken.explore.text.contexts import printed_text
from typetoken.explore.text.search import wanted_documents
from typetoken.files.workspace import Workspace
from typetoken.report.page import images_in
from typetoken.report.questions import answers
from typetoken.report.section import read_section

SENTENCES_AT_ONCE, SENTENCES_BEFORE = 120, 15
LONGEST_SENTENCE = 5000  # characters; a text without full stops is one
VALUES_SHOWN, COMMON_WORDS = 8, 60
FILES = {"ranking.tsv": "the table", "top.pdf": "the figure as PDF", "top.png": "as PNG"}
_RANKING = ("groups", "top", "ranking")  # of the blocks of `change`


@dataclass(frozen=True)
class Part:
    """A question on a page, which arrives by itself."""

    question: Question
    is_brief: bool = False  # it stands beside others, and links to a page of its own
    note: str = ""


def parts_of(address: Address, study: Snapshot) -> list[Part]:
    """In the order in which a reader wants them."""
    is_asked = address["by"] or address["width"] if address.page == "keywords" else address.typed
    if address.page in KINDS and is_asked:
        names_files = address["labels"] or address["encoder"]
        return [Part(address.question(address.page, study.known_paths if names_files else ()))]
    if address.page == "word" and address.typed:
        return list(_of_word(address, study))
    if address.page == "field" and (words := address.words):
        together = address.but(field=address["field"] or words[0], count=None)
        growing = address.but(count=address["count"] or 20, content=True)
        whole = growing.but(by=None, width=None, where=None)
        return [Part(whole.question("neighbours")), Part(together.question("frequency"))]
    return []


def _of_word(address: Address, study: Snapshot) -> Iterator[Part]:
    word, index = address.typed, study.checked.index
    asked = address.to("word", word, words=[word])
    is_grouped = address["by"] or address["width"]
    yield Part(asked.but(count=3 if is_grouped else 15).question("concordance"), True)
    if is_grouped or field_named("year", index.stretches.fields):
        yield Part(asked.question("frequency"), True)
    yield Part(asked.but(count=10, content=True).question("collocates"), True)
    near, note = asked.question("neighbours"), ""
    if is_grouped or near.where:
        try:
            ComparedGroups(study.finished).trained_for(near)
        except InputError:
            near = Address("", {"words": [word]}).question("neighbours")
            note = "These are of the whole corpus. Those of groups need 'change' in the config."
    yield Part(near, True, note)
    if address["senses"] or study.labels_of(word):
        yield Part(asked.question("senses"), True)


def similar(word: str, study: Snapshot) -> list[str]:
    """The commonest terms of the forms that start like it, in whichever case."""
    lexicon = study.checked.index.lexicon
    for length in range(len(word), SHORTEST_STEM - 1, -1):
        if len(rows := lexicon.rows_like("form", word[:length], as_start=True)):
            terms = lexicon.named(np.unique(lexicon.term_of[rows])[:VALUES_SHOWN])
            return [term for term in terms if term != word]
    return []


def _reopening(question: Question, known_paths: set[str]) -> Address | None:
    """None if it asks for more than a page shows."""
    try:
        (address := Address.of(question)).question(question.kind, known_paths)
    except InputError:
        return None
    return address


def overview(address: Address, study: Snapshot) -> dict[str, Any]:
    stretches = study.checked.index.stretches
    wanted = wanted_documents(stretches, address.question("keywords").where)
    documents, fields = list(compress(stretches.metadata, wanted)), []
    for field in sorted(stretches.fields):
        values = Counter(filter(None, (value_of(document, field) for document in documents)))
        years = [year for year in map(number_in, values) if year is not None]
        span = f"{min(years):g} to {max(years):g}" if width_for(documents, field) else ""
        if values:
            fields.append((field, len(values), span, values.most_common(VALUES_SHOWN)))
    named = study.known_paths
    try:
        saved, fault = saved_questions(), ""
    except InputError as error:
        saved, fault = {}, str(error)
    return {
        "documents": len(documents),
        "size": int(stretches.words[wanted[stretches.document]].sum()),
        "described": fields,
        "common": study.checked.common_words(COMMON_WORDS),
        "saved": [
            (path.stem, question, _reopening(question, named)) for path, question in saved.items()
        ],
        "fault": fault,
    }


def document(address: Address, study: Snapshot) -> dict[str, Any]:
    """Some sentences of the document that has the address's `sentence`, from its `start`th on."""
    index, sought = study.index_with(address["corpus"]), address.number("sentence")
    stretches = index.stretches
    if sought is None or (number := stretches.document_of(sought)) < 0:
        raise InputError("The corpus has no such sentence. It may have changed since.")
    positions = stretches.sentences_of(number)
    before = max(int(np.searchsorted(positions, sought)) - SENTENCES_BEFORE, 0)
    start = min(before if (asked := address.number("start")) is None else asked, len(positions))
    shown = positions[start : start + SENTENCES_AT_ONCE].tolist()
    return {
        "metadata": stretches.metadata[number],
        "sentences": [
            (position, printed_text(index.sentence(position, PRINTED))) for position in shown
        ],
        "marked": range(sought, sought + (address.number("length") or 1)),
        "start": start,
        "step": SENTENCES_AT_ONCE,
        "longest": LONGEST_SENTENCE,
        "total": len(positions),
    }


def change(address: Address, study: Snapshot) -> dict[str, Any]:
    """The answer and the ranking of one of the comparisons, as the report has them."""
    has_run = (study.folder / Workspace.MANIFEST).exists()
    if not has_run or not (files := study.finished).config.change.run:
        raise InputError(
            "No run has ranked the words by their change yet. Add 'change: {by: year}' to the "
            "config, and start 'typetoken run'. 'Compare' tests words of your choice without a run."
        )
    each = {options.name or "": options for options in files.config.change.each.values()}
    name = address["comparison"] if address["comparison"] in each else next(iter(each))
    section = read_section(files.existing(Workspace.SECTION.format(extra="change")))
    wanted = {f"{name}/{block}".lstrip("/") for block in _RANKING}
    blocks = [block for block in section["blocks"] if block.get("name") in wanted]
    own = [q for q in section["questions"] if not name or q["question"].endswith(f"({name})")]
    folder = files.existing(Workspace.EXTRA.format(extra="change"))
    section |= {"title": "The ranking", "questions": own, "blocks": blocks, "is_unfolded": True}
    return {
        "comparisons": list(each),
        "comparison": name,
        "answers": answers([section], failing=()),
        "extra": section | {"images": images_in(folder, "top.png")},
        "folder": folder / name,
        "files": {file: label for file, label in FILES.items() if (folder / name / file).exists()},
        "scoped": address if address["by"] else _as_compared(address, each[name]),
    }


def _as_compared(address: Address, options: Comparison) -> Address:
    """By the comparison's field, and without the documents that its groups leave out."""
    grouped = address.but(by=options.by, width=options.width)
    values = [value for g in options.groups for value in (g if isinstance(g, list) else [g])]
    return grouped.only_where(options.by, values) if options.by and values else grouped
