"""Who speaks in a TEI play or debate, and what its lists of persons and roles say of them."""

import re
from collections import ChainMap
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from typetoken.corpus.documents import MAX_VALUE_CHARACTERS, Metadata, folded, year_in
from typetoken.corpus.formats.tei_header import person_name
from typetoken.files.xml import id_of, local_name, text_of

_TURN_FACTS = ("name", "party", "parliamentary_group", "role")  # PolMine's attributes of a speech
_DEBATE_ROLE = re.compile(r"#(chair|regular|guest)\b")  # ParlaMint's
# These identify, point or format, and say nothing of a person.
_NO_FACTS = {
    "id", "idno", "n", "lang", "ana", "corresp", "sameAs", "ref", "key", "rend", "rendition",
    "style", "facs", "source", "resp", "cert", "persName", "name", "note", "figure", "actor", "p",
    "affiliation", "event", "listEvent", "bibl", "lb", "pb", "hi", "emph", "w", "pc", "",
}  # fmt: skip
# The numbers are those of ISO 5218.
_SEXES = (
    dict.fromkeys(("m", "1", "male", "männlich", "masculin"), "MALE")
    | dict.fromkeys(("f", "w", "2", "female", "weiblich", "féminin"), "FEMALE")
    | dict.fromkeys(("u", "0", "9", "unknown"), "")
)
_OUTSIDE_NOTES = ".//text()[not(ancestor::*[local-name() = 'note'])]"
_PARTY_ID = re.compile(r"(parliamentaryGroup|politicalParty|party|group)[._](.+)")
_Entries = ChainMap[str, list[Any]]

_DESCRIPTION = re.compile(r"[,;:(\[].*", re.DOTALL)
_AND = re.compile(r" (?:und|and|et|e|y|en|&) ", re.IGNORECASE)
# A label that opens with one of these describes its speaker.
_DESCRIBING = re.compile(
    r"(?:der|die|das|des|ein(?:e[rs]?|ige)?|alle|beide|mehrere|viele|andere[rs]?|(?:sein|ihr)e?"
    r"|dessen|deren|zwei|drei|vier|(?:erst|zweit|dritt|viert|fünft)e[rs]?|er|sie|chor|stimmen?"
    r"|the|an?|all|both|two|first|second|third|chorus|le|la|les|l|une?|tous|il|el|los)\b|\d",
    re.IGNORECASE,
)
# What stands before a common noun, but seldom before a name.
_DETERMINER = re.compile(
    r"(?<!\w)(?:d(?:e[rmns]|ie|as)|(?:[kmsd]?ein|ihr|unser|eue?r|dies)(?:e[rmns]?)?|[vz][ou][mr]"
    r"|the|an?|my|your|his|her|our|l[ea]|les|une?|[mts](?:on|a)|il|el) (?-i:[a-zäöüß]+e[rn]? )?$",
    re.IGNORECASE,
)
MAX_WORDS, MAX_DETERMINED = 5, 0.4


def label_of(element: Any) -> str:
    if not len(element):
        return " ".join((element.text or "").split())
    if words := element.findall(".//{*}w"):
        return " ".join(map(text_of, words))
    return " ".join("".join(element.xpath(_OUTSIDE_NOTES)).split())


def _bare(label: str) -> str:
    """*Eva* in `Eva (leise):` and in `Eva, seine Frau.`"""
    return re.sub(r"[,(\[].*", "", label).strip(" .:;!?–—-") or label


def _pointed_at(pointers: str) -> list[str]:
    """Without any #, it is one name, which may have spaces."""
    if "#" not in pointers:
        return [" ".join(pointers.split())] if pointers.strip() else []
    return [pointer.rpartition("#")[2] for pointer in pointers.split()]


class Turn(NamedTuple):
    """What a speech or an utterance itself says of its speaker."""

    element: str
    who: str
    label: str
    facts: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, speech: Any) -> Self:
        given, label = dict(speech.items()), next(speech.iterchildren("{*}speaker"), None)
        facts = {name: given[name] for name in _TURN_FACTS if given.get(name)}
        if role := _DEBATE_ROLE.search(given.get("ana", "")):
            facts["role"] = role[1]
        name = "" if label is None else label_of(label)
        return cls(local_name(speech), given.get("who", ""), name, tuple(facts.items()))

    @property
    def is_debate(self) -> bool:
        """Whether the speaker chose the words, and no playwright did."""
        return self.element == "u" or "party" in dict(self.facts)


def _holds_on(element: Any, day: str) -> bool:
    """`day` is an ISO date or its start. Without one, only what always holds does."""
    first, last = element.get("from", ""), element.get("to", "")
    if not day:
        return not (first or last)
    return first[: len(day)] <= day and (not last or day[: len(last)] <= last)


def _entry_facts(entry: Any, day: str) -> Metadata:
    """Of a `person`, `personGrp`, `castItem` or `role`: its attributes and its children."""
    facts: Metadata = {name.rpartition("}")[2]: value for name, value in entry.items()}
    for child in (child for child in entry if local_name(child) not in _NO_FACTS):
        name, stated = local_name(child), child.get("value") or text_of(child)
        if name in ("birth", "death"):
            facts[name] = year_in(child.get("when") or stated)
        elif name != "role" and _holds_on(child, day):
            name = child.get("type", name) if name in ("trait", "state") else name
            facts["description" if name == "roleDesc" else name] = stated.strip(" ,.")
    sex = facts.get("sex") or facts.get("gender", "")
    facts["sex"] = _SEXES.get(folded(sex), sex)
    return {
        name: value
        for name, value in facts.items()
        if value and name not in _NO_FACTS and len(str(value)) <= MAX_VALUE_CHARACTERS
    }


def _name_elements(entry: Any) -> list[Any]:
    return [*entry.iterfind("{*}persName"), *entry.iterfind("{*}name")] or [entry]


def _names_in(label: str) -> list[str]:
    """*Paulo* in `Paulo, ein Maler.`, and none in `DER PRINZ.` A name keeps its titles."""
    names = []
    for part in _AND.split(_DESCRIPTION.sub("", " ".join(label.split()))):
        name = part.strip(" .!?*_–—-")
        if name[:1].isupper() and len(name.split()) <= MAX_WORDS and not _DESCRIBING.match(name):
            names.append(name.title() if name.isupper() else name)
    return [name for name in names if len(name) > 1]


def _is_a_name(name: str, text: str, if_unused: bool) -> bool:
    """Whether the play mostly uses it without an article: *Solina*, but not *die Herzogin*."""
    uses = [match.start() for match in re.finditer(rf"{re.escape(name)}\b", text)]
    determined = sum(bool(_DETERMINER.search(text, max(at - 25, 0), at)) for at in uses)
    return determined <= MAX_DETERMINED * len(uses) if uses else if_unused


class Cast:
    """The persons and roles of a work, before those of the corpus round it."""

    def __init__(self, outer: "Cast | None" = None) -> None:
        self._entries: _Entries = outer._entries.new_child() if outer else ChainMap()
        self._by_name: dict[str, set[str]] = {}
        self.roles: list[str] = []
        self._labels: dict[str, None] = {}

    def add_label(self, speaker: Any) -> None:
        self._labels[label_of(speaker)] = None

    def names(self, text: str) -> list[str]:
        """Those of the roles and speakers' labels that the play's text uses as names."""
        listed = dict.fromkeys(name for role in self.roles for name in _names_in(role))
        labelled = dict.fromkeys(name for label in self._labels for name in _names_in(label))
        return [name for name in listed | labelled if _is_a_name(name, text, name in listed)]

    def add(self, element: Any) -> None:
        """Takes the entries of a header or of a list."""
        for entry in element.iter("{*}person", "{*}personGrp", "{*}org"):
            self._enter(id_of(entry), entry)
        for item in element.iter("{*}castItem"):
            for role in item.findall(".//{*}role") or [item]:
                self.roles.append(label_of(role))
                links = (e.get("corresp") or e.get("sameAs") or id_of(e) for e in (role, item))
                for key in _pointed_at(next(filter(None, links), "")) or [""]:
                    self._enter(key, role, *([] if role is item else [item]))

    def _enter(self, key: str, entry: Any, *further: Any) -> None:
        names = [folded(_bare(label_of(name))) for name in _name_elements(entry)]
        key = key or self._named(names[0]) or f"({names[0]})"  # brackets are in no id
        self._entries.maps[0].setdefault(key, []).extend([entry, *further])
        for name in names:
            self._by_name.setdefault(name, set()).add(key)

    def _named(self, name: str) -> str:
        """The one entry with that name, or nothing."""
        keys = self._by_name.get(folded(name), ())
        return next(iter(keys)) if len(keys) == 1 else ""

    def identify(self, turns: Iterable[Turn]) -> dict[Turn, tuple[str, ...]]:
        """Each turn's speakers. Without `who`, its label is looked up in other turns and here."""
        keys, labelled = dict[Turn, tuple[str, ...]](), dict[str, set[tuple[str, ...]]]()
        for turn in sorted(turns, key=lambda turn: not turn.who.strip()):
            listed = turn.who.split() and all(key in self._entries for key in turn.who.split())
            if who := turn.who.split() if listed else _pointed_at(turn.who):
                keys[turn] = tuple(sorted(set(who)))
                labelled.setdefault(folded(_bare(turn.label)), set()).add(keys[turn])
            elif not (name := folded(dict(turn.facts).get("name") or _bare(turn.label))):
                keys[turn] = ()
            elif len(alike := labelled.get(name, ())) == 1:
                keys[turn] = next(iter(alike))
            else:
                keys[turn] = (self._named(name) or f"({name})",)
        return keys

    def lists(self, key: str) -> bool:
        return key in self._entries

    def facts(self, keys: tuple[str, ...], turn: Turn, day: str) -> Metadata:
        """Those who speak at once have the facts that all of them share."""
        if not keys:
            return {}
        stated = {name: value for name, value in turn.facts if value != "NA"}
        unlisted = stated.pop("name", "") or _bare(turn.label)
        each = [self._facts_of(key, day) for key in keys]
        names = [facts.pop("speaker", "") for facts in each]
        name = "; ".join(names) if all(names) else unlisted or "; ".join(keys)
        shared = {k: v for k, v in each[0].items() if all(other.get(k) == v for other in each)}
        kind = {"speaker_type": "group"} if keys[1:] else {}
        name = name.title() if name.isupper() else name
        return {"speaker": name, "speaker_id": " ".join(keys)} | shared | kind | stated

    def _facts_of(self, key: str, day: str) -> Metadata:
        facts: Metadata = {}
        for entry in self._entries.get(key, []):
            names, kind = _name_elements(entry), local_name(entry)
            name = next((name for name in names if _holds_on(name, day)), names[0])
            own = {"speaker": _bare(label_of(name)) if name is entry else person_name(name)}
            own |= _entry_facts(entry, day) | self._parties(entry, day)
            if kind in ("person", "personGrp"):
                own["speaker_type"] = "person" if kind == "person" else "group"
            facts |= {name: value for name, value in own.items() if name not in facts}
        return facts

    def _parties(self, person: Any, day: str) -> Metadata:
        """The party and the parliamentary group on that day, if there is just one."""
        parties: dict[str, set[str]] = {}
        for affiliation in person.iterfind("{*}affiliation"):
            if not _holds_on(affiliation, day):
                continue
            key = affiliation.get("ref", "").rpartition("#")[2]
            kind, name = match.groups() if (match := _PARTY_ID.fullmatch(key)) else ("", "")
            for org in self._entries.get(key, [])[:1]:
                short = org.find("{*}orgName[@full='abb']")
                kind = org.get("role", kind)
                name = text_of(short) or name or text_of(org.find("{*}orgName"))
            if field := re.search("party|group", kind.lower()):
                is_party = field[0] == "party"
                parties.setdefault("party" if is_party else "parliamentary_group", set()).add(name)
            elif not key and (name := text_of(affiliation)):
                parties.setdefault("affiliation", set()).add(name)
        return {field: names.pop() for field, names in parties.items() if len(names) == 1}
