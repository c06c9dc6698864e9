"""The step that gathers what the report says on each word's page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typetoken.config.text import TextSettings
from typetoken.core.neighbours import Neighbour
from typetoken.corpus.counts import read_counts
from typetoken.corpus.selections.selection import Corpus, SelectedWords, each_group
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.forms import FormCounts
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.explore.neighbours import (
    nearest_in_files,
    nearest_in_group,
    neighbour_candidates,
    read_shares,
)
from typetoken.explore.text.contexts import Context, Documents, varied
from typetoken.explore.text.sampled_contexts import find_contexts
from typetoken.files.group_index import read_groups
from typetoken.files.versioned_json import write_stored
from typetoken.report.section import read_section

SENTENCES = 3  # from the corpus; groups share twice as many between them
_CHOICE = 4  # times as many are sampled, to find some from different documents
_CHARACTERS = 120  # on either side of the word


@dataclass(frozen=True)
class Part:
    """The whole corpus, or a group."""

    name: str
    documents: Documents
    total: int
    counts: Mapping[str, int]
    neighbours: Mapping[str, Mapping[str, list[Neighbour]]]  # by model and word


def write_word_pages(
    corpus: Corpus,
    counts: Path,
    vectors: dict[str, Path],
    shared_by_all: list[Path],
    sections: list[Path],
    pages: Path,
    quotes: bool,
    distilled: list[str],
    seed: int,
    terms: Terms,
    compared: Path | None = None,
    shares: Path | None = None,
    classes: Path | None = None,
) -> None:
    """Each word of a section gets a full page, and each of their neighbours a short one."""
    shown = (word for section in sections for word in read_section(section)["words"])
    full = list(dict.fromkeys(shown))
    among = WordClasses(classes).wanted(neighbour_candidates(counts, shared_by_all))
    near, total = nearest_in_files(vectors, full, among), corpus.words
    parts = [Part("whole corpus", None, total, read_counts(counts, [*full, *among]), near)]
    groups = read_groups(compared) if compared else []
    for group in groups:
        divided = corpus.groups(group.key)
        number = divided.names.index(group.name)
        in_group = SelectedWords(corpus, each_group(divided, seed)[number]).counts
        near = nearest_in_group(group, groups, distilled, full, among)
        documents = divided.described(number)
        parts.append(Part(group.label, documents, sum(in_group.values()), in_group, near))
    nearest = (by_word.values() for part in parts for by_word in part.neighbours.values())
    neighbours = (other.word for lists in nearest for others in lists for other in others)
    words = list(dict.fromkeys([*full, *neighbours]))
    returning = read_shares(shares) if shares else {}
    stored = [_stored(p, words, len(full), {} if p.documents else returning) for p in parts]
    quotations = {}
    if quotes:
        quotations = _quotations(corpus.files, parts, words, len(full), seed, terms.text)
    sources: dict[str, int] = {}

    def quoted(part: int, context: Context) -> list[int | str]:
        before, after = context.around(_CHARACTERS)
        return [part, before, context.form, after, sources.setdefault(context.source, len(sources))]

    sentences = [[quoted(*entry) for entry in quotations.get(word, ())] for word in words]
    content: dict[str, Any] = {
        "words": words,
        "full": len(full),
        "parts": stored,
        "sentences": sentences,
    }
    forms = FormCounts.read(terms.table, corpus.files)
    content |= {"sources": list(sources), "forms": [], "alike": []}
    for word in words:
        counted, elsewhere = forms[word]
        content["forms"].append([] if [form for form, _ in counted] == [word] else counted)
        content["alike"].append(elsewhere)
    write_stored(pages, content, indent=None)


def _stored(
    part: Part, words: list[str], full: int, shares: Mapping[tuple[str, str, str], float]
) -> dict[str, Any]:
    """A neighbour is its number among the words, its cosine and perhaps its share, in per cent."""
    number = {word: index for index, word in enumerate(words)}

    def listed(model: str, word: str) -> list[list[int]]:
        entries = []
        for other in part.neighbours[model].get(word, ()):
            values = other.cosine, shares.get((model, word, other.word))
            entries.append([number[other.word], *(round(100 * v) for v in values if v is not None)])
        return entries

    by_model = {model: [listed(model, word) for word in words[:full]] for model in part.neighbours}
    counts = [part.counts.get(word, 0) for word in words]
    return {"name": part.name, "total": part.total, "counts": counts, "neighbours": by_model}


def _quotations(
    shards: Shards, parts: list[Part], words: list[str], full: int, seed: int, text: TextSettings
) -> dict[str, list[tuple[int, Context]]]:
    """Each word's sentences with their parts' numbers. A short page has one from the corpus."""
    quotations: dict[str, list[tuple[int, Context]]] = {word: [] for word in words}
    groups = range(1, len(parts))
    count = max(min(2 * SENTENCES // len(groups), SENTENCES), 1) if groups else SENTENCES
    for number in groups or [0]:
        documents = parts[number].documents
        drawn = find_contexts(shards, words[:full], _CHOICE * count, seed, text, documents)
        for word, contexts in drawn.items():
            quotations[word] += [(number, context) for context in varied(contexts, count)]
    lacking = [word for word, quoted in quotations.items() if not quoted]
    for word, contexts in find_contexts(shards, lacking, 1, seed, text).items():
        quotations[word] += [(0, context) for context in contexts]
    return quotations
