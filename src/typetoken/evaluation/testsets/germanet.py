"""GermaNet's compound and pertainym relations, from its XML release."""

from collections import Counter

from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.recipe import Ingredients, members
from typetoken.files.xml import elements

# The lexical relations that are neither a compound's nor has_pertainym.
_OTHER_RELATIONS = {"has_synonym", "has_antonym", "has_participle", "has_hypernym", "has_hyponym"}


def _synsets(given: Ingredients) -> list[dict[str, str]]:
    """Each synset's words, by the id of their lexical unit."""
    files = members(given.source, r"/(nomen|verben|adj)\.[^/]+\.xml$", "GermaNet's nomen.*.xml")
    return [
        {unit.get("id"): unit.findtext("orthForm", "").strip() for unit in synset.iter("lexUnit")}
        for file in files
        for synset in elements(file, "synset")
    ]


def entries(given: Ingredients) -> list[set[str]]:
    return [{word for word in synset.values() if word.isalpha()} for synset in _synsets(given)]


def relations(given: Ingredients) -> list[Item]:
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
