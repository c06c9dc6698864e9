"""Inflections and derivations, streamed from the XML dump of the German Wiktionary."""

import re
import zipfile
from collections.abc import Iterator

from typetoken.core.progress import Progress
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.members import members
from typetoken.evaluation.testsets.morphology import derivation, inflections
from typetoken.evaluation.testsets.recipe import Ingredients
from typetoken.files.xml import elements

_KINDS = {"Substantiv": "noun", "Adjektiv": "adjective", "Verb": "verb"}
_ENTRY = re.compile(r"^=== *\{\{Wortart\|([^|}]+)\|([^|}]+)\}\}", re.MULTILINE)
_TABLE = re.compile(r"\{\{Deutsch (?:Substantiv|Adjektiv|Verb) Übersicht(.*?)\}\}", re.DOTALL)
_FORM = re.compile(r"\|\s*([^=|]+?)(?: 1)?\s*=([^|]*)")  # of numbered variants, the first
_ORIGIN = re.compile(r"\{\{Herkunft\}\}\s*((?:^[:*].*\n?)+)", re.MULTILINE)
_ITALIC_LINK = re.compile(r"''\[\[([^\]|#]+)[^\]]*\]\][.,;]?''")


def wiktionary_relations(given: Ingredients) -> list[Item]:
    items: list[Item] = []
    progress = Progress("pages")
    source = given.source
    several = source.path.is_dir() or (not source.member and zipfile.is_zipfile(source.path))
    files = members(source, r"\.xml(\.\w+)?$", "XML files") if several else [source]
    for page in (page for file in files for page in elements(file, "page")):
        progress.advance()
        if page.findtext("{*}ns") == "0":
            items += _page_items(page.findtext("{*}title", ""), page.findtext(".//{*}text", ""))
    return items


def _page_items(title: str, text: str) -> Iterator[Item]:
    _, *pieces = _ENTRY.split(text)
    for name, language, entry in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if language != "Deutsch" or name not in _KINDS:
            continue
        if table := _TABLE.search(entry):
            forms = {key: form.strip() for key, form in reversed(_FORM.findall(table[1]))}
            yield from inflections(title, _KINDS[name], forms)
        origin = _ORIGIN.search(entry)
        if origin and re.search(r"\bAbleitung\b", origin[1]):
            yield from _derivations(title, _KINDS[name], _ITALIC_LINK.findall(origin[1]))


def _derivations(word: str, kind: str, links: list[str]) -> list[Item]:
    """Of several possible bases, the one that has the longest beginning in common with the word."""
    suffixes = [link[1:] for link in links if link.startswith("-")]
    pairs = [i for s in suffixes for base in links if (i := derivation(base, word, kind, s))]
    return sorted(pairs, key=lambda item: -_common_beginning(*item.words))[:1]


def _common_beginning(a: str, b: str) -> int:
    return next(n for n in range(len(a), -1, -1) if b.lower().startswith(a[:n].lower()))
