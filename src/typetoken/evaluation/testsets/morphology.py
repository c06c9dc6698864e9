"""The rules for inflection and derivation pairs, shared by Wiktionary and its stand-ins."""

import unicodedata
from collections.abc import Iterator, Mapping

from typetoken.evaluation.tasks.task import Item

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
    if (
        suffix in SUFFIXES.get(kind, ())
        and base.isalpha()
        and word.isalpha()
        and word != base
        and word.endswith(suffix)
        and _initial(base) == _initial(word)
    ):
        return Item((base, word), f"derivation: {kind} -{suffix}")
    return None
