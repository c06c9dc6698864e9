"""Years in dates as catalogues write them."""

import re

# Four digits that are no part of a longer number or of a name such as DEU1850 or brief-1850.
_YEAR = re.compile(
    r"(?:(?<!\w)(?<![^\W\d][-_])|(?<=\bc)|(?<=\bca)|(?<=\d-[^\W\d]{3}-))"
    r"(\d{4})(?:s|er|ff?|(?=T\d))?(?!\w)"
)
_COMPACT = re.compile(r"(1\d{3}|20\d\d)(?:0\d|1[0-2])[0-3]\d")
_CORRECTED = re.compile(r"\[\s*(?:i\.\s?e\.|d\.\s?h\.|recte|vielmehr)\s*(\d{4})")
DATE_FIELDS = ("year", "jahr", "date", "datum", "publication year", "reference-year")


def year_in(date: object) -> int | None:
    """Of a span, the first: 1850 for `ca. 1850`, `[1850?]`, `1850/51` and `2.3.1850`."""
    text = str(date).strip()
    match = _COMPACT.fullmatch(text) or _CORRECTED.search(text) or _YEAR.search(text)
    return int(match[1]) if match else None
