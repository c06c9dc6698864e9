"""A work's metadata, by the conventions of ELTeC, DraCor, the DTA, TextGrid and letter editions."""

import re
from typing import Any

from typetoken.corpus.documents import Metadata, year_in
from typetoken.files.xml import local_name

MAX_SPAN = 20  # years; a wider span, such as the author's life, dates nothing
_SENT, _RECEIVED = (f".//{{*}}correspAction[@type='{act}']" for act in ("sent", "received"))
_FIRST_PRINT = re.compile(r"(?:Erstdruck|Erstausgabe)\b.{0,200}?\b(1\d{3})\b")
_LIFE_SPAN = re.compile(r"\s*\([^()\d]*\d[^()]*\)$|,\s*(?:[a-z]+\. )*\d{4}[^,]*$")


def text_of(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _person(person: Any) -> str:
    name = person.find("{*}persName")
    name = person if name is None else name
    tags = ("{*}forename", "{*}nameLink", "{*}surname")
    parts = [text_of(part) for tag in tags for part in name.iter(tag)]
    return " ".join(parts) or _LIFE_SPAN.sub("", text_of(name))


def _people(header: Any, *paths: str) -> str:
    """The names at the first of the paths that has any, joined by semicolons."""
    names_by_path = (
        dict.fromkeys(filter(None, map(_person, header.iterfind(path)))) for path in paths
    )
    return "; ".join(next(filter(None, names_by_path), ()))


def _is_vague(date: Any) -> bool:
    first, last = (year_in(date.get(key, "")) for key in ("notBefore", "notAfter"))
    return bool(first and last and last - first > MAX_SPAN and not date.get("when"))


def year_of(date: Any) -> int | None:
    if date is None or _is_vague(date):
        return None
    given = [date.get(key, "") for key in ("when", "when-iso", "notAfter", "from", "notBefore")]
    return next(filter(None, map(year_in, [*given, text_of(date)])), None)


def _first_year(header: Any, *paths: str) -> int | None:
    return next(filter(None, (year_of(header.find(f".//{{*}}{path}")) for path in paths)), None)


def _work_year(header: Any, events: dict[str, int | None]) -> int | None:
    """When the work first appeared, never when it was digitised."""
    public = min(filter(None, (events.get("print"), events.get("premiere"))), default=None)
    written = events.get("written")
    if written and (not public or public - written > 10):  # DraCor's normalised year
        return written
    sent = "correspAction[@type='sent']/{*}date"
    if year := public or _first_year(header, sent, "creation/{*}date", "origDate"):
        return year
    if first := _first_year(
        header,
        "sourceDesc//{*}bibl[@type='firstEdition']//{*}date",
        "sourceDesc//{*}date[@type='firstPublication']",
    ):
        return first
    if noted := _FIRST_PRINT.search(text_of(header.find("{*}fileDesc/{*}notesStmt"))):
        return int(noted[1])
    vague = any(map(_is_vague, header.iterfind(".//{*}creation/{*}date")))
    if vague or header.find(_SENT) is not None:  # then the source is a later edition
        return None
    return _first_year(
        header,
        "sourceDesc//{*}date[@type='publication']",
        "sourceDesc//{*}bibl[@type='printSource']//{*}date",
        "sourceDesc//{*}date",
    )


def header_metadata(header: Any, events: dict[str, int | None]) -> Metadata:
    statement, date = "{*}fileDesc/{*}titleStmt", header.find(f"{_SENT}/{{*}}date")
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
        "year": _work_year(header, events),
        "genre": text_of(header.find(".//{*}term[@type='genreTitle']")) or next(genres, ""),
        "date": None if date is None else date.get("when"),
        "recipient": _people(header, f"{_RECEIVED}/{{*}}persName", f"{_RECEIVED}/{{*}}orgName"),
        "place": text_of(header.find(f"{_SENT}/{{*}}placeName")),
    }
    for fact in header.iterfind(".//{*}textDesc/*[@key]"):  # ELTeC's authorGender and more
        fields[re.sub("(?=[A-Z])", "_", local_name(fact)).lower()] = fact.get("key")
    return fields
