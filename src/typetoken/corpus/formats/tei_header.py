"""A work's metadata, by the conventions of ELTeC, DraCor, the DTA, TextGrid and letter editions.

Its year is when it was written, spoken or first printed, never when it was digitised.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from typetoken.corpus.documents import YEAR_SPAN, Metadata, year_in
from typetoken.files.xml import local_name, text_of

_SENT, _RECEIVED = (f"correspAction[@type='{act}']" for act in ("sent", "received"))
_LIFE_SPAN = re.compile(r"\s*\([^()\d]*\d[^()]*\)$|,\s*(?:[a-z]+\. )*\d{4}[^,]*$")
MAX_SPAN = 20  # years; a wider span, such as the author's life, dates nothing
FIRST_DIGITAL_YEAR = 1990
_DAY = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_FIRST_PRINT = re.compile(r"(?:Erstdruck|Erstausgabe)\b.{0,200}?\b(1\d{3})\b")
_SLOT_ENDS = {"T1": 1859, "T2": 1879, "T3": 1899, "T4": 1920}  # ELTeC's
_SOURCES = ("bibl", "biblFull", "biblStruct")
# Between a source and its own date. Others, as in an author or a title, date something else.
_IMPRINTS = ("monogr", "analytic", "imprint", "publicationStmt", "editionStmt", "edition")
_NO_PRINT = re.compile(
    "digit|electr|online|web|url|access|download|retriev|scan|birth|death", re.IGNORECASE
)


def person_name(person: Any) -> str:
    name = person.find("{*}persName")
    name = person if name is None else name
    tags = ("{*}forename", "{*}nameLink", "{*}surname")
    parts = [text_of(part) for tag in tags for part in name.iter(tag)]
    return " ".join(parts) or _LIFE_SPAN.sub("", text_of(name))


def _find(header: Any, *paths: str) -> Iterator[Any]:
    """The elements at these paths, which may start at any depth."""
    return (element for path in paths for element in header.iterfind(f".//{{*}}{path}"))


def _has(header: Any, *paths: str) -> bool:
    return next(_find(header, *paths), None) is not None


def _people(*places: Iterable[Any]) -> str:
    """The names in the first of the places that has any, joined by semicolons."""
    names = (dict.fromkeys(filter(None, map(person_name, people))) for people in places)
    return "; ".join(next(filter(None, names), ()))


def header_metadata(header: Any) -> Metadata:
    def correspondents(act: str) -> list[Iterator[Any]]:
        return [_find(header, f"{act}/{{*}}{kind}") for kind in ("persName", "orgName")]

    genres = (
        text_of(term)
        for terms in _find(header, "keywords[@scheme]")
        for term in terms
        if terms.get("scheme").endswith("#genre")
    )
    title = text_of(header.find("{*}fileDesc/{*}titleStmt/{*}title"))
    authors = header.iterfind("{*}fileDesc/{*}titleStmt/{*}author")
    fields: Metadata = {
        "title": re.sub(r"\s*: (?:\w+ )?ELTeC\b.*", "", title),
        "author": _people(authors, *correspondents(_SENT), _find(header, "sourceDesc//{*}author")),
        "genre": text_of(header.find(".//{*}term[@type='genreTitle']")) or next(genres, ""),
        "recipient": _people(*correspondents(_RECEIVED)),
        "place": text_of(header.find(f".//{{*}}{_SENT}/{{*}}placeName")),
    }
    for fact in header.iterfind(".//{*}textDesc/*[@key]"):  # ELTeC's authorGender and more
        fields[re.sub("(?=[A-Z])", "_", local_name(fact)).lower()] = fact.get("key")
    return fields


class Dated(NamedTuple):
    year: int | None
    origin: str = ""
    day: str = ""  # of a letter or a sitting


def _year_of(date: Any, max_span: int = MAX_SPAN) -> int | None:
    if exact := year_in(date.get("when") or date.get("when-iso") or date.get("value", "")):
        return exact
    first, last = (
        year_in(date.get(sure) or date.get(bound, ""))
        for sure, bound in (("from", "notBefore"), ("to", "notAfter"))
    )
    if not (first or last) and (span := YEAR_SPAN.search(text_of(date))):
        first, last = map(year_in, span.groups())
    if first and last and last - first > max_span:
        return None
    return year_in(date.get("notAfter", "")) or first or last or year_in(text_of(date))


def _source_of(date: Any) -> Any:
    """The printed source that the date is of, if there is one."""
    source = date.getparent()
    while local_name(source) in _IMPRINTS:
        source = source.getparent()
    if local_name(source) not in _SOURCES:
        return None
    if _NO_PRINT.search(f"{source.get('type')} {date.get('type')}"):
        return None
    is_recent = (_year_of(date) or 0) >= FIRST_DIGITAL_YEAR
    links = (f"{part.get('target')} {part.text}" for part in source.iter("{*}*"))
    if is_recent and not source.get("type") and any("://" in link for link in links):
        return None
    return source


def _is_first_edition(date: Any) -> bool:
    kinds = date.get("type"), _source_of(date).get("type")
    return "firstPublication" in kinds or "firstEdition" in kinds


class TextDates:
    """The dates that stand outside the header."""

    def __init__(self) -> None:
        self._events: dict[str, int | None] = {}
        self.interpreted: set[int | None] = set()
        self.title_page: int | None = None

    def add(self, element: Any) -> None:
        """Takes an `interp`, a `titlePage`, or a list of events."""
        if local_name(element) == "interp":
            is_of_division = re.match("div|body|text", local_name(element.getparent()))
            if is_of_division and element.get("type") in ("year", "date"):
                self.interpreted.add(_year_of(element))
        for date in element.iter("{*}docDate"):
            self.title_page = self.title_page or _year_of(date)
        for event in element.iter("{*}event"):
            self._events[event.get("type")] = _year_of(event)

    @property
    def of_events(self) -> Dated:
        """DraCor's normalised year."""
        public = min(filter(None, map(self._events.get, ("print", "premiere"))), default=None)
        written = self._events.get("written")
        if written and (not public or public - written > 10):
            return Dated(written, "the TEI event 'written'")
        return Dated(public, "the TEI event 'print' or 'premiere'")


def _first(dates: Iterable[Any], origin: str, max_span: int, with_day: bool = False) -> Dated:
    for date in dates:
        if year := _year_of(date, max_span):
            day = _DAY.match(date.get("when") or text_of(date)) if with_day else None
            return Dated(year, origin, day[0] if day else "")
    return Dated(None)


def _origins(header: Any, max_span: int) -> Iterator[Dated]:
    """When the words themselves came about."""
    yield _first(_find(header, f"{_SENT}/{{*}}date"), "a TEI letter's sending", max_span, True)
    if _has(header, "meeting", "recordingStmt"):  # the setting of fiction is no date of its own
        spoken = _find(header, "setting/{*}date", "recording/{*}date")
        yield _first(spoken, "the TEI sitting or recording", max_span, True)
    if _has(header, "titleStmt/{*}legislativePeriod", "titleStmt/{*}sessionNo"):  # as PolMine does
        sitting = header.iterfind("{*}fileDesc/{*}publicationStmt/{*}date")
        yield _first(sitting, "the TEI sitting or recording", max_span, True)
    created = _find(header, "creation/{*}date", "origDate", "origin/{*}date")
    yield _first(created, "TEI's creation or origDate", max_span)


def _is_later_edition(header: Any) -> bool:
    """Editions of letters are, and so are those that know only the span of their author's life."""
    spans = _find(header, "creation/{*}date[@notBefore]", "creation/{*}date[@from]")
    return _has(header, _SENT) or any(_year_of(date) is None for date in spans)


def _prints(header: Any, max_span: int) -> Iterator[Dated]:
    dates = [date for date in _find(header, "sourceDesc//{*}date") if _source_of(date) is not None]
    dates.sort(key=lambda date: date.get("type") != "publication")
    first = _first(filter(_is_first_edition, dates), "the TEI header's first edition", max_span)
    source = _first(dates, "the TEI header's printed source", max_span)
    slot = next((slot.get("key") for slot in _find(header, "timeSlot")), "")
    latest = _SLOT_ENDS.get(slot, 9999)
    if first.year and first.year <= min(source.year or first.year, latest + MAX_SPAN):
        yield first
    if noted := _FIRST_PRINT.search(text_of(header.find("{*}fileDesc/{*}notesStmt"))):
        yield Dated(int(noted[1]), "the TEI header's note on the first print")
    if source.year and source.year <= latest and not _is_later_edition(header):
        yield source


def _candidates(header: Any, corpus_headers: Iterable[Any], text: TextDates) -> Iterator[Dated]:
    yield text.of_events
    if header is not None:
        yield from _origins(header, MAX_SPAN)
    if len(years := text.interpreted - {None}) == 1:  # divisions of several years date no whole
        yield Dated(years.pop(), "TEI's interp")
    if header is not None:
        yield from _prints(header, MAX_SPAN)
        if _is_later_edition(header) or _has(header, "timeSlot"):
            return
    yield Dated(text.title_page, "the TEI title page")
    for outer in corpus_headers:  # only if all its works are of one year
        for dated in (*_origins(outer, 0), *_prints(outer, 0)):
            yield Dated(dated.year, "the teiCorpus header")


def work_date(header: Any, corpus_headers: Iterable[Any], text: TextDates) -> Dated:
    """`corpus_headers` start with the innermost."""
    return next((d for d in _candidates(header, corpus_headers, text) if d.year), Dated(None))
