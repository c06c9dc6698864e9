"""A work's metadata, by the conventions of ELTeC, DraCor, the DTA, TextGrid and letter editions."""

import re
from typing import Any

from typetoken.corpus.documents import Metadata
from typetoken.files.xml import local_name

_SENT, _RECEIVED = (f".//{{*}}correspAction[@type='{act}']" for act in ("sent", "received"))
_LIFE_SPAN = re.compile(r"\s*\([^()\d]*\d[^()]*\)$|,\s*(?:[a-z]+\. )*\d{4}[^,]*$")


def text_of(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def id_of(element: Any) -> str:
    return str(element.get("{http://www.w3.org/XML/1998/namespace}id") or element.get("id", ""))


def person_name(person: Any) -> str:
    name = person.find("{*}persName")
    name = person if name is None else name
    tags = ("{*}forename", "{*}nameLink", "{*}surname")
    parts = [text_of(part) for tag in tags for part in name.iter(tag)]
    return " ".join(parts) or _LIFE_SPAN.sub("", text_of(name))


def _people(header: Any, *paths: str) -> str:
    """The names at the first of the paths that has any, joined by semicolons."""
    names_by_path = (
        dict.fromkeys(filter(None, map(person_name, header.iterfind(path)))) for path in paths
    )
    return "; ".join(next(filter(None, names_by_path), ()))


def header_metadata(header: Any) -> Metadata:
    statement = "{*}fileDesc/{*}titleStmt"
    genres = (
        text_of(term)
        for terms in header.iterfind(".//{*}keywords[@scheme]")
        for term in terms
        if terms.get("scheme").endswith("#genre")
    )
    title = text_of(header.find(f"{statement}/{{*}}title"))
    fields: Metadata = {
        "title": re.sub(r"\s*: (?:\w+ )?ELTeC\b.*", "", title),
        "author": _people(
            header,
            f"{statement}/{{*}}author",
            f"{_SENT}/{{*}}persName",
            f"{_SENT}/{{*}}orgName",
            ".//{*}sourceDesc//{*}author",
        ),
        "genre": text_of(header.find(".//{*}term[@type='genreTitle']")) or next(genres, ""),
        "recipient": _people(header, f"{_RECEIVED}/{{*}}persName", f"{_RECEIVED}/{{*}}orgName"),
        "place": text_of(header.find(f"{_SENT}/{{*}}placeName")),
    }
    for fact in header.iterfind(".//{*}textDesc/*[@key]"):  # ELTeC's authorGender and more
        fields[re.sub("(?=[A-Z])", "_", local_name(fact)).lower()] = fact.get("key")
    return fields
