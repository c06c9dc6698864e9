"""Which of a play's roles and speaker labels are names."""

import re
from collections.abc import Iterable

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


def names_among(roles: Iterable[str], speakers: Iterable[str], text: str) -> list[str]:
    listed = dict.fromkeys(name for role in roles for name in _names_in(role))
    labelled = dict.fromkeys(name for label in speakers for name in _names_in(label))
    return [name for name in listed | labelled if _is_a_name(name, text, name in listed)]
