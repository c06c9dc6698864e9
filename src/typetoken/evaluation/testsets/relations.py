"""Pairs in relations: Wiktionary's inflections and derivations, its stand-ins, and GermaNet."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping

from typetoken.core.errors import InputError
from typetoken.core.progress import Progress
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.recipe import Ingredients, members
from typetoken.files.inputs import InputFile
from typetoken.files.tables import read_rows
from typetoken.files.text import read_lines
from typetoken.files.xml import elements

# Forms by the names that Wiktionary's tables give them.
INFLECTIONS = {
    "noun": ("Nominativ Plural", "Dativ Plural", "Genitiv Singular"),
    "adjective": ("Komparativ", "Superlativ"),
    "verb": ("Präsens_ich", "Präsens_du", "Präteritum_ich", "Konjunktiv II_ich", "Partizip II"),
}
SUFFIXES = {
    "adjective": (
        "bar", "en", "erig", "ern", "fach", "frei", "haft", "ig", "isch", "lich", "los", "mäßig",
        "sam", "sch",
    ),
    "noun": (
        "chen", "e", "ei", "el", "en", "er", "heit", "ien", "iker", "in", "keit", "lein", "ler",
        "ling", "mut", "nis", "rich", "sal", "schaft", "sel", "tum", "ung",
    ),
}  # fmt: skip

_KINDS = {"Substantiv": "noun", "Adjektiv": "adjective", "Verb": "verb"}
_ENTRY = re.compile(r"^=== *\{\{Wortart\|([^|}]+)\|([^|}]+)\}\}", re.MULTILINE)
_TABLE = re.compile(r"\{\{Deutsch (?:Substantiv|Adjektiv|Verb) Übersicht(.*?)\}\}", re.DOTALL)
_FORM = re.compile(r"\|\s*([^=|]+?)(?: 1)?\s*=([^|]*)")  # of numbered variants, the first
_ORIGIN = re.compile(r"\{\{Herkunft\}\}\s*((?:^[:*].*\n?)+)", re.MULTILINE)
_ITALIC_LINK = re.compile(r"''\[\[([^\]|#]+)[^\]]*\]\][.,;]?''")

# GermaNet's lexical relations that are neither a compound's nor has_pertainym.
_OTHER_RELATIONS = {"has_synonym", "has_antonym", "has_participle", "has_hypernym", "has_hyponym"}


def inflections(lemma: str, kind: str, forms: Mapping[str, str]) -> Iterator[Item]:
    """The forms that differ from the lemma and from its other forms of the same number."""
    paradigm = {name: forms.get(name, "") for name in INFLECTIONS[kind]}
    for name, form in paradigm.items():
        singular = name.endswith("Singular")
        alike = [other for n, other in paradigm.items() if n.endswith("Singular") == singular]
        if lemma.isalpha() and form.isalpha() and form != lemma and alike.count(form) == 1:
            yield Item((lemma, form), f"inflection: {kind} {name.replace('_', ' ')}")


def _initial(word: str) -> str:
    return unicodedata.normalize("NFD", word)[0].lower()


def derivation(base: str, word: str, kind: str, suffix: str) -> Item | None:
    has_suffix = suffix in SUFFIXES.get(kind, ()) and word.endswith(suffix)
    two_words = base.isalpha() and word.isalpha() and word != base
    if has_suffix and two_words and _initial(base) == _initial(word):
        return Item((base, word), f"derivation: {kind} -{suffix}")
    return None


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


def morphynet(given: Ingredients) -> list[Item]:
    items = []
    for line, cells in read_rows(given.source):
        if len(cells) != 6:
            raise InputError(
                f"{given.source}, line {line}: expected MorphyNet's 6 columns (base, word, two "
                f"parts of speech, affix, kind), but found {len(cells)}."
            )
        base, word, _, tag, affix, position = cells
        kind = {"N": "noun", "J": "adjective"}.get(tag, "")
        if position == "suffix" and (item := derivation(base, word, kind, affix)):
            items.append(item)
    return items


def nouns(given: Ingredients) -> list[Item]:
    table = csv.DictReader(read_lines(given.source), restval="")
    if not {"lemma", "pos", "dativ plural"} <= set(table.fieldnames or ()):
        raise InputError(f"{given.source}, line 1: not the header of german-nouns' nouns.csv.")
    items: list[Item] = []
    for row in table:
        if row["pos"] == "Substantiv":  # not names, nor suffixes
            forms = {
                name: row.get(name.lower()) or row.get(f"{name.lower()} 1") or ""
                for name in INFLECTIONS["noun"]
            }
            items += inflections(row["lemma"], "noun", forms)
    return items


def analogy_pairs(file: InputFile) -> Iterator[Item]:
    """Pairs that share a question form one relation, which is named after its first pair."""
    group: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for line, cells in read_rows(file)[1:]:
        if len(cells) != 4:
            raise InputError(f"{file}, line {line}: an analogy has 4 words, not {len(cells)}.")
        first, second = (cells[0], cells[1]), (cells[2], cells[3])
        joined, other = group.setdefault(first, [first]), group.setdefault(second, [second])
        if joined is not other:
            joined += other
            group.update(dict.fromkeys(other, joined))
    for pair, relation in group.items():
        yield Item(pair, "like {} → {}".format(*relation[0]))


def nouns_and_analogies(given: Ingredients) -> list[Item]:
    analogies = [file for role, file in given.files.items() if role.startswith("analogies")]
    return nouns(given) + [item for file in analogies for item in analogy_pairs(file)]


def _synsets(given: Ingredients) -> list[dict[str, str]]:
    """Each synset's words, by the id of their lexical unit."""
    files = members(given.source, r"/(nomen|verben|adj)\.[^/]+\.xml$", "GermaNet's nomen.*.xml")
    return [
        {unit.get("id"): unit.findtext("orthForm", "").strip() for unit in synset.iter("lexUnit")}
        for file in files
        for synset in elements(file, "synset")
    ]


def germanet_entries(given: Ingredients) -> list[set[str]]:
    return [{word for word in synset.values() if word.isalpha()} for synset in _synsets(given)]


def germanet(given: Ingredients) -> list[Item]:
    """The compound and pertainym relations, from the XML release."""
    synsets = _synsets(given)
    senses = Counter(word for synset in synsets for word in set(synset.values()))
    words = {
        unit: word
        for synset in synsets
        for unit, word in synset.items()
        if word.isalpha() and senses[word] == 1
    }
    items = []
    for file in members(given.source, r"/gn_relations\.xml$", "gn_relations.xml"):
        for link in elements(file, "lex_rel"):
            ends = link.get("from"), link.get("to")
            if all(end in words for end in ends):
                pair, name = (words[ends[0]], words[ends[1]]), link.get("name", "")
                back = {"both": name, "revert": link.get("inv", "")}.get(link.get("dir"), "")
                items += [Item(pair, name), Item(pair[::-1], back)]
    named = [item for item in items if str(item.label).startswith(("has_", "is_"))]
    return [item for item in named if item.label not in _OTHER_RELATIONS]
